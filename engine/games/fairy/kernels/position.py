# mypy: warn-return-any=False
"""The Python interface to the kernels: a position, which never changes, and its legal moves."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

from turnwire.engine.games.fairy.kernels.spelling import CELL_NAMES, LONGEST_MOVE, parse
from turnwire.engine.games.fairy.kernels.values import MoveFacts, Setup
from turnwire.protocol.errors import Code, TurnwireError

if not cython.compiled:
    from turnwire.engine.games.fairy.kernels import attacks, endings, legality, making
    from turnwire.engine.games.fairy.kernels import layout as v
    from turnwire.engine.games.fairy.kernels.spelling import spell
    from turnwire.engine.games.fairy.kernels.tables import VariantTables
    from turnwire.engine.support.intrinsics.libc import free, malloc, memset


class VariantPosition:
    """Makruk's count belongs to it too, but is set by `HistoryRules` when the position is made."""

    if TYPE_CHECKING:
        now: v.Position
        count_limit: int
        count_plies: int

    def __init__(self, tables: VariantTables, setup: Setup) -> None:
        """Sets up a position that the FEN reader has checked."""
        self.tables, self.rules = tables, cython.address(tables.rules)
        rules, pos = self.rules, cython.address(self.now)
        memset(pos.at.board, v.WALL, v.CELLS)
        for index in range(rules.square_count):
            pos.at.board[rules.squares[index]] = v.EMPTY
        for side in range(2):
            pos.kings[side], pos.castlers[side] = v.NOWHERE, v.NOWHERE
            pos.gates[side], pos.at.checks[side] = setup.gates[side], setup.checks[side]
            pos.at.rooks[side][0], pos.at.rooks[side][1] = v.NOWHERE, v.NOWHERE
        for square, piece in setup.pieces.items():
            pos.at.board[square] = piece
            if piece != v.WALL:
                making.put(rules, pos, square, piece)
        for piece, count in setup.hands.items():
            pos.at.hands[piece] = count
        for rook, king in setup.castlings.items():
            side = pos.at.board[king] & 1
            pos.castlers[side], pos.at.rooks[side][rook < king] = king, rook
        pos.at.side, pos.clock, pos.ply = setup.side, setup.clock, setup.ply
        pos.passed, pos.passer, pos.last_move = v.NOWHERE, v.NOWHERE, v.NO_MOVE
        if setup.en_passant:
            making.offer_en_passant(rules, pos, setup.en_passant[0], setup.en_passant[1])
        pos.is_shuffled = setup.is_shuffled
        self.count_limit, self.count_plies = setup.counting
        making.note_checks(rules, pos)
        self.take_key()

    def setup(self) -> Setup:
        pos, pieces, hands, castlings = cython.address(self.now), {}, {}, {}
        for index in range(self.rules.square_count):
            if pos.at.board[self.rules.squares[index]]:
                pieces[self.rules.squares[index]] = pos.at.board[self.rules.squares[index]]
        for piece in range(v.PIECES):
            if pos.at.hands[piece]:
                hands[piece] = pos.at.hands[piece]
        for side in range(2):
            for wing in range(2):
                if pos.at.rooks[side][wing] != v.NOWHERE:
                    castlings[pos.at.rooks[side][wing]] = pos.castlers[side]
        return Setup(
            pieces,
            hands,
            pos.at.side,
            castlings,
            (pos.gates[0], pos.gates[1]),
            None if pos.passed == v.NOWHERE else (pos.passed, pos.passer),
            (pos.at.checks[0], pos.at.checks[1]),
            (self.count_limit, self.count_plies),
            pos.clock,
            pos.ply,
            pos.is_shuffled,
        )

    def after(self, move: cython.int) -> VariantPosition:
        child: VariantPosition = VariantPosition.__new__(VariantPosition)
        child.tables, child.rules = self.tables, self.rules
        making.play(self.rules, cython.address(self.now), move, cython.address(child.now))
        child.count_limit = self.count_limit
        child.count_plies = self.count_plies + (self.count_limit > 0)
        child.take_key()
        return child

    def take_key(self) -> None:
        """Sets the `key`, which is the same for two positions if one repeats the other."""
        start = cython.cast(cython.p_char, cython.address(self.now.at))
        self.key: bytes = start[: cython.sizeof(v.Arrangement)]

    @property
    def side(self) -> int:
        return self.now.at.side

    @property
    def clock(self) -> int:
        return self.now.clock

    @property
    def quiet(self) -> int:
        """The plies since a piece was last taken, dropped or changed, or since the start."""
        return self.now.quiet

    @property
    def captured(self) -> int:
        """The piece that the last move took, or 0."""
        return self.now.captured

    @property
    def last_move(self) -> str:
        return "" if self.now.last_move == v.NO_MOVE else spell(self.now.last_move)

    @property
    def in_check(self) -> bool:
        """Whether the mover has a king that is attacked."""
        return self.now.in_check

    def is_threatened(self, side: cython.int) -> bool:
        """Tells whether a side is in check, also by an attack on a piece that is only royal."""
        rules, pos = self.rules, cython.address(self.now)
        return attacks.is_checked(rules, pos, side & 1) or attacks.is_endangered(
            rules, pos, side & 1
        )

    def checkers(self) -> list[int]:
        """Returns the pieces that give check."""
        rules, pos, pieces = self.rules, cython.address(self.now), []
        for index in range(rules.square_count if pos.in_check else 0):
            origin = rules.squares[index]
            if attacks.attacks(rules, pos, origin, pos.kings[pos.at.side], pos.at.side):
                pieces.append(pos.at.board[origin])
        return pieces

    def count(self, piece: cython.uint) -> int:
        """Returns how many of a piece are on the board."""
        return self.now.counts[piece] if piece < v.PIECES else 0

    def total(self, side: cython.int) -> int:
        return self.now.totals[side & 1]

    def goal_value(self) -> int | None:
        """Returns the value of an ending by a rule of the variant's own, if there is one."""
        value = endings.goal_value(self.rules, cython.address(self.now))
        return None if value == v.ONGOING else value

    def lacks_material(self, side: cython.int) -> bool:
        return endings.lacks_material(self.rules, cython.address(self.now), side & 1)


class LegalMoves:
    """The `texts` of a position's legal moves, and the `mating_drops` that shogi forbids."""

    def __init__(self, position: VariantPosition) -> None:
        rules, pos, found = position.rules, cython.address(position.now), cython.declare(v.MoveList)
        found.count, found.is_full = 0, False
        if endings.goal_value(rules, pos) == v.ONGOING:
            legality.generate(rules, pos, cython.address(found))
        if found.is_full:
            raise TurnwireError(Code.LIMIT, f"a position has at most {v.MOST_MOVES} moves")
        self.position, self.moves = position, cython.cast(cython.p_int, malloc(4 * found.count + 4))
        if not self.moves:
            raise MemoryError
        self.texts: list[str] = []
        self.mating_drops: list[str] = []
        self.count = found.count
        for index in range(found.count):
            move = self.moves[index] = found.moves[index]
            is_barred: cython.bint = v.is_drop(move) and _is_mate_by_drop(rules, pos, move)
            (self.mating_drops if is_barred else self.texts).append(spell(move))

    def __dealloc__(self) -> None:
        free(self.moves)

    def find(self, text: str) -> cython.int:
        wanted: cython.int = parse(text) if len(text) <= LONGEST_MOVE else v.NO_MOVE
        for index in range(self.count):
            if self.moves[index] & v.SPELT == wanted:
                return self.moves[index]
        return v.NO_MOVE

    def require(self, text: str) -> cython.int:
        move = self.find(text)
        if move == v.NO_MOVE:
            raise ValueError(f"{text} has not been checked")
        return move

    def allows(self, text: str) -> bool:
        return self.find(text) != v.NO_MOVE and text not in self.mating_drops

    def play(self, text: str) -> VariantPosition:
        return self.position.after(self.require(text))

    def facts(self, text: str) -> MoveFacts:
        move, pos = self.require(text), cython.address(self.position.now)
        if move & v.CASTLING:
            return MoveFacts(v.KING, False, making.wing_of(pos, move), {})
        if v.is_drop(move):
            return MoveFacts(v.dropped_piece(move), False, None, {})
        rivals = {}
        for index in range(self.count):
            other = self.moves[index]
            if other != move and other | v.ORIGIN == move | v.ORIGIN and not v.is_drop(other):
                rivals[CELL_NAMES[v.origin_of(other)]] = pos.at.board[v.origin_of(other)] & ~1
        piece = pos.at.board[v.origin_of(move)] & ~1
        return MoveFacts(piece, legality.is_capture(pos, move), None, rivals)

    def onto_rook(self, text: str) -> str:
        """Respells a castling that names the king's target. Any other move is returned as it is."""
        rules, pos = self.position.rules, cython.address(self.position.now)
        for index in range(self.count):
            move = self.moves[index]
            if move & v.CASTLING and v.origin_of(move) == pos.castlers[pos.at.side]:
                target = making.castled_king(rules, pos.at.side, making.wing_of(pos, move))
                if text == spell(v.new_move(v.origin_of(move), target, v.letter_of(move))):
                    return spell(move)
        return text


def _is_mate_by_drop(rules: v.RulesP, pos: v.PositionP, move: cython.int) -> bool:
    """Tells whether a drop is one that may not give mate, and does."""
    if not rules.pieces[2 * v.letter_of(move)].may_not_mate_by_drop:
        return False
    if v.target_of(move) + (-v.STRIDE if pos.at.side else v.STRIDE) != pos.kings[1 - pos.at.side]:
        return False
    child, replies = cython.declare(v.Position), cython.declare(v.MoveList)
    making.play(rules, pos, move, cython.address(child))
    legality.generate(rules, cython.address(child), cython.address(replies))
    return not replies.count and endings.goal_value(rules, cython.address(child)) == v.ONGOING
