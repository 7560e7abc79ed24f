# cython: annotation_typing=False
"""The compiled rules of Belife. Outside the kernels, a kind of piece is its letter."""

from typing import Any

import cython

if not cython.compiled:
    from turnwire.engine.games.belife import layout as be
    from turnwire.engine.games.belife import pieces, shifts
    from turnwire.engine.games.goban import layout as g
    from turnwire.engine.games.goban.state import Fault, GobanState, board_key

_PIECES = {"C": be.MONEY, "W": be.WORKER, "E": be.EQUIPMENT, "M": be.MANAGER, "G": be.GOODS}
_KINDS = {**_PIECES, "H": be.HIRE, "": 0}
_LETTERS = {kind: letter for letter, kind in _KINDS.items()}


def join_move(letter: str, origin: int, target: int) -> int:
    """Returns a move's number. A shift has an origin, and a placement or a hire has a letter."""
    return be.new_move(_KINDS[letter], origin, target)


def split_move(move: int) -> tuple[str, int, int]:
    return _LETTERS[be.kind_of(move)], be.origin_of(move), be.target_of(move)


class BelifeState(GobanState):
    if not cython.compiled:
        now: be.Position

    def __init__(self, size: int, max_plies: int) -> None:
        self.max_plies = max_plies
        pieces.clear(cython.address(self.now), size)
        self.board = cython.address(self.now.board)
        self.raw = cython.cast(cython.p_char, cython.address(self.now))
        self.raw_size = be.position_bytes(cython.address(self.now))

    def blank(self) -> "BelifeState":
        return BelifeState(self.board.size, self.max_plies)

    # These set up a position, between `arrange` and `begin`.

    def name_kinds(self, letters: dict[int, str], plies: int) -> None:
        self.now.plies = plies
        for cell, letter in letters.items():
            pieces.set_free(cython.address(self.now), cell, _KINDS[letter])

    def unite(self, cells: list[int]) -> bool:
        """Makes five cells an enterprise if they qualify, and returns whether they do."""
        members: list[int] = cython.declare("int[5]")
        if len(cells) != 5:
            return False
        kinds = [0, 0]
        for index in range(5):
            members[index] = cells[index]
            for side in range(2):
                kinds[side] |= self.now.free[side][members[index]]
        if be.ALL_KINDS not in kinds or not pieces.are_connected(cython.address(self.now), members):
            return False
        pieces.unite(cython.address(self.now), members)
        return True

    def form_all(self) -> None:
        """Forms all enterprises. Going cell by cell finds the sets in reading order."""
        cell: list[int] = cython.declare("short[1]")
        for point in range(self.board.span):
            cell[0] = point
            pieces.form(cython.address(self.now), cell, 1)

    def set_ko(self, move: int, colour: int) -> bool:
        """Forbids a move as the retake of a ko. Returns False if the move captures nothing."""
        after: be.Position = cython.declare(be.Position)
        self.board.turn = colour
        if pieces.flaw(cython.address(self.now), move):
            return False
        if not self._try(move, cython.address(after)) or not after.board.taken:
            return False
        self.now.earlier[self.board.turn ^ g.EDGE] = board_key(
            cython.address(after.board), cython.NULL
        )
        return True

    # Queries.

    @property
    def plies(self) -> int:
        return self.now.plies

    @property
    def ko(self) -> int:
        """A move that the ko forbids, or 0."""
        moves: list[int] = cython.declare("int[10000]")
        after: be.Position = cython.declare(be.Position)
        for index in range(self.pseudo_legal(moves)):
            if self._try(moves[index], cython.address(after)) and self._retakes(
                cython.address(after)
            ):
                return int(moves[index])
        return g.PASS

    def letters(self) -> dict[int, str]:
        return {cell: _LETTERS[self.now.kinds[cell]] for cell in self.colours()}

    def for_pieces(self, table: Any) -> list[Any]:
        """Returns `table[colour][letter][cell]` for each piece, in reading order."""
        found = []
        for cell in range(self.board.span):
            colour = self.board.points[cell].colour
            if g.is_stone(colour):
                found.append(table[colour][_LETTERS[self.now.kinds[cell]]][cell])
        return found

    def enterprises(self) -> list[list[int]]:
        """Returns the cells of each enterprise, all in reading order."""
        found = []
        for cell in range(self.board.span):
            if self.now.partner[cell]:
                members = [cell]
                for index in range(4):
                    members.append(self.now.partner[members[index]])
                if cell == min(members):
                    found.append(sorted(members))
        return found

    # The rules.

    def pseudo_legal(self, moves: list[int]) -> int:
        pos = cython.address(self.now)
        count: int = cython.declare(cython.int, 0)
        for cell in range(self.board.span):
            if self.board.points[cell].colour == g.EMPTY:
                for kind in range(5):
                    moves[count + kind] = be.new_move(1 << kind, 0, cell)
                count += 5
            elif self.board.points[cell].colour == self.board.turn:
                if pos.partner[cell]:
                    count += shifts.list_shifts(pos, cell, cython.address(moves[count]))
            elif pieces.can_hire(pos, cell, self.board.turn):
                moves[count] = be.new_move(be.HIRE, 0, cell)
                count += 1
        moves[count] = g.PASS
        return count + 1

    def fault(self, move: int) -> int:
        after: be.Position = cython.declare(be.Position)
        flaw: int = cython.declare(cython.int, pieces.flaw(cython.address(self.now), move))
        if flaw or move == g.PASS:
            return flaw
        if not self._try(move, cython.address(after)):
            return Fault.SUICIDE
        if self.has_occurred(board_key(cython.address(after.board), after.kinds)):
            return Fault.REPETITION
        return Fault.KO if self._retakes(cython.address(after)) else Fault.LEGAL

    def apply(self, move: int) -> None:
        self.now.earlier[self.board.turn] = board_key(self.board, cython.NULL)
        pieces.apply(cython.address(self.now), move)

    def key(self) -> int:
        return board_key(self.board, self.now.kinds)

    def finished(self) -> bool:
        return self.board.passes >= 2 or 0 < self.max_plies <= self.now.plies

    def _try(self, move: int, after: be.Position) -> bool:
        be.copy_position(after, cython.address(self.now))
        return pieces.apply(after, move)

    def _retakes(self, after: be.Position) -> bool:
        if not after.board.taken:
            return False
        return (
            board_key(cython.address(after.board), cython.NULL) == after.earlier[after.board.turn]
        )
