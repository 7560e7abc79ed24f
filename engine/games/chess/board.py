# mypy: warn-return-any=False
"""The Python interface to the rules kernels. Moves are written as in UCI."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

from turnwire.engine.games.chess.armies import SQUARES
from turnwire.engine.games.chess.fen import Fields

if not cython.compiled:
    from turnwire.engine.games.chess import layout as c
    from turnwire.engine.games.chess import position
    from turnwire.engine.games.chess.attacks import army_tables
    from turnwire.engine.games.chess.moves import generate
    from turnwire.engine.support.intrinsics.bits import popcount
    from turnwire.engine.support.intrinsics.cpython import PyMem_Free, PyMem_Realloc
    from turnwire.engine.support.signal import Signal

MAX_PERFT_DEPTH = 64
_PIECES = "PpNnBbRrQqKk."
_PIECE_BYTES = cython.declare(bytes, _PIECES.encode())
_SUFFIXES = ("", "", "", "", "n", "b", "r", "q")
_SPELLINGS: list[str | None] = [None] * 0x8000
"""Each move is spelt only once, because joining strings is slow under Python's limited API."""


def spell(move: cython.int) -> str:
    spelling = _SPELLINGS[move & 0x7FFF]
    if spelling is None:
        origin, target = SQUARES[c.origin_of(move)], SQUARES[c.target_of(move)]
        spelling = _SPELLINGS[move & 0x7FFF] = origin + target + _SUFFIXES[c.type_of(move)]
    return spelling


def _read_square(move: str, at: cython.int) -> cython.int:
    """Returns the square whose name begins at this index, or -1 if there is none."""
    if len(move) < at + 2:
        return -1
    file: cython.int = ord(move[at]) - ord("a")
    rank: cython.int = ord(move[at + 1]) - ord("1")
    return file + 8 * rank if 0 <= file < 8 and 0 <= rank < 8 else -1


def _perft(pos: c.PositionP, depth: cython.int, signal: Signal) -> cython.longlong:
    moves = cython.declare(c.MoveList)
    child = cython.declare(c.Position)
    count = generate(pos, moves, c.NOISY | c.QUIET, c.EVERYWHERE)
    if depth == 1:
        return count
    leaves: cython.longlong = 0
    for index in range(count):
        if depth > 3 and signal.expired():
            break
        position.make(pos, moves[index], cython.address(child))
        leaves += _perft(cython.address(child), depth - 1, signal)
    return leaves


class Board:
    """The positions of one game. It starts empty, and has no moves while a king is missing."""

    if TYPE_CHECKING:
        line: Any
        length: int
        capacity: int
        blank: c.Position
        found_move: str | None
        found_code: int

    def __init__(
        self,
        white: str,
        black: str,
        stalemate_loses: bool,
        promotes_to_captured: bool,
        shuffled: bool = False,
    ) -> None:
        self.blank.shuffled = shuffled
        self.blank.armies[c.WHITE] = army_tables(white)
        self.blank.armies[c.BLACK] = army_tables(black)
        self.blank.stalemate_loses = stalemate_loses
        self.blank.promotes_to_captured = promotes_to_captured

    def __dealloc__(self) -> None:
        PyMem_Free(self.line)

    def present(self) -> c.PositionP:
        if not self.length:
            raise IndexError("the board has no position")
        return cython.cast(c.PositionP, self.line + self.length - 1)

    def reserve(self, length: cython.int) -> c.PositionP:
        """Makes room for `length` positions, and returns a pointer to the last."""
        if length > self.capacity:
            capacity = length + length // 4 + 4
            grown = PyMem_Realloc(self.line, capacity * cython.sizeof(c.Position))
            if not grown:
                raise MemoryError
            self.line, self.capacity = cython.cast(c.PositionP, grown), capacity
        return cython.cast(c.PositionP, self.line + length - 1)

    def copy(self) -> Board:
        twin: Board = Board.__new__(Board)
        twin.blank = self.blank
        twin.reserve(max(1, self.length))
        twin.length = self.length
        for index in range(self.length):
            twin.line[index] = self.line[index]
        return twin

    def load(self, fields: Fields) -> None:
        """Appends a position that `read_fen` has accepted."""
        pos = self.reserve(self.length + 1)
        self.line[self.length] = self.blank
        for square in range(64):
            pos.squares[square] = _PIECES.index(fields.squares[square])
        pos.turn, pos.clock, pos.number = fields.turn, fields.clock, fields.number
        pos.castling = sum([1 << "KQkq".index(right) for right in fields.castling])
        for index in range(4):
            pos.rooks[index] = fields.rooks[index] & 63
        pos.ep_square, pos.ep_pawn = fields.ep_square, fields.ep_pawn
        position.init_position(pos)
        self.length, self.found_move = self.length + 1, None

    def fields(self) -> Fields:
        pos = self.present()
        letters = cython.declare("char[64]")
        for square in range(64):
            letters[square] = _PIECE_BYTES[pos.squares[square]]
        squares = letters[:64].decode("ascii")
        castling = "".join(["KQkq"[right] for right in range(4) if pos.castling >> right & 1])
        rooks = tuple([pos.rooks[right] for right in range(4)])
        return Fields(
            squares, pos.turn, castling, pos.ep_square, pos.ep_pawn, pos.clock, pos.number, rooks
        )

    def piece_at(self, square: cython.int) -> str:
        """Returns the letter of the piece on a square, or a dot if the square is empty."""
        return _PIECES[self.present().squares[square & 63]]

    @property
    def turn(self) -> int:
        return self.present().turn

    @property
    def number(self) -> int:
        """The number of the move, as FEN counts it."""
        return self.present().number

    @property
    def promotes_to_captured(self) -> bool:
        return bool(self.blank.promotes_to_captured)

    @property
    def in_setup(self) -> bool:
        """Whether a back rank is still to be arranged."""
        return popcount(self.present().slots[c.KING]) < 2

    @property
    def checks(self) -> int:
        """The number of units that give check."""
        return popcount(self.present().checkers)

    @property
    def king_is_capturable(self) -> bool:
        pos = self.present()
        if self.in_setup:
            return False
        king = c.king_of(pos, pos.turn ^ 1)
        return bool(position.is_attacked(pos, king, pos.turn, c.occupied(pos)))

    @property
    def drawn_by_material(self) -> bool:
        """Whether the game is drawn by insufficient material."""
        return bool(position.is_material_draw(self.present()))

    def legal(self, target: cython.int = -1) -> list[str]:
        """Returns the legal moves, or only those to `target`."""
        moves = cython.declare(c.MoveList)
        if self.in_setup:
            return []
        count = generate(self.present(), moves, c.NOISY | c.QUIET, c.EVERYWHERE)
        return [spell(moves[i]) for i in range(count) if target in (-1, c.target_of(moves[i]))]

    def find(self, move: str) -> cython.int:
        """Returns the number of a legal move, or 0 if the move is illegal."""
        moves = cython.declare(c.MoveList)
        pos = self.present()
        if move is self.found_move and move is not None:  # A move is often checked twice.
            return self.found_code
        origin, target = _read_square(move, 0), _read_square(move, 2)
        if origin < 0 or popcount(pos.slots[c.KING]) < 2:
            return 0
        for index in range(generate(pos, moves, c.NOISY | c.QUIET, c.bit(origin))):
            code: cython.int = moves[index]
            if c.target_of(code) == target and spell(code) == move:
                self.found_move, self.found_code = move, code
                return code
        return 0

    def allows(self, move: str) -> bool:
        return self.find(move) != 0

    def is_en_passant(self, move: str) -> bool:
        return c.type_of(self.find(move)) == c.EN_PASSANT

    def is_castling(self, move: str) -> bool:
        return c.type_of(self.find(move)) == c.CASTLING

    def push(self, move: str) -> None:
        code = self.find(move)
        if not code:
            raise ValueError(f"{move} is not legal")
        child = self.reserve(self.length + 1)
        position.make(self.present(), code, child)
        self.length, self.found_move = self.length + 1, None

    def pop(self) -> None:
        self.length, self.found_move = max(0, self.length - 1), None

    def repetitions(self) -> cython.int:
        """Returns how often the current position has occurred. The clock must be below 100."""
        last = self.length - 1
        count: cython.int = 1
        for back in range(4, min(last, self.line[last].clock) + 1, 2):
            count += self.line[last - back].key == self.line[last].key
        return count

    def ending(self) -> str | None:
        """Returns the reason why the game is over, or None if it is not."""
        moves = cython.declare(c.MoveList)
        pos = self.present()
        if popcount(pos.slots[c.KING]) < 2:
            return None
        kinds: cython.int = c.NOISY | c.QUIET
        king = c.bit(c.king_of(pos, pos.turn))  # It can usually move, which is quicker to find.
        if not (generate(pos, moves, kinds, king) or generate(pos, moves, kinds, ~king)):
            return "checkmate" if pos.checkers else "stalemate"
        if position.is_material_draw(pos):
            return "material"
        if pos.clock >= 100:
            return "fifty-moves"
        return "repetition" if self.repetitions() >= 3 else None

    def perft(self, depth: cython.int, signal: Signal) -> int:
        pos = self.present()
        if self.in_setup or not 1 <= depth <= MAX_PERFT_DEPTH:
            raise ValueError(f"no perft to depth {depth} here")
        with cython.nogil:
            leaves = _perft(pos, depth, signal)
        return leaves
