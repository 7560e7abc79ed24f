# cython: annotation_typing=False
# mypy: warn-return-any=False
"""A position at checkers, which the search can play from without calling the library."""

from typing import Any

import cython

if not cython.compiled:
    KING = NOWHERE = MAX_SIZE = QUIET_PLIES = 0

_DOWN: list[int] = cython.declare("int[4]", [-1, -1, 1, 1])
_RIGHT: list[int] = cython.declare("int[4]", [-1, 1, 1, -1])
"""The library's four directions. The first player's men take the first two."""
_PIECES = {".": 0, "o": 1, "+": 2, "8": 1 + KING, "*": 2 + KING}


class CheckersState:
    """Stands in for the library's state, which lists no move after 40 plies with no capture.

    An action is `8 * cell + 2 * direction`, plus 1 for a jump. Cells count along rows from the top.
    The library's state still names actions and draws the board, and catches up only when asked.
    """

    if not cython.compiled:
        now: Any

    def __init__(self, first_state: Any, size: int) -> None:
        if not 0 < size <= MAX_SIZE:
            raise ValueError(f"a board of checkers has at most {MAX_SIZE} rows")
        self.earlier = first_state
        """A state of the library that never changes, since clones share it."""
        self.since: list[int] = []
        self.now.size, self.now.jumper = size, NOWHERE
        rows = str(first_state).splitlines()
        for cell in range(size * size):
            row = rows[cell // size]
            self.now.cells[cell] = _PIECES[row[len(row) - size + cell % size]]

    def __getattr__(self, name: str) -> Any:
        return getattr(self._library_state(), name)

    def __str__(self) -> str:
        return str(self._library_state())

    def clone(self) -> "CheckersState":
        twin = cython.cast(CheckersState, CheckersState.__new__(CheckersState))
        twin.now, twin.earlier, twin.since = self.now, self.earlier, self.since.copy()
        return twin

    def child(self, action: int) -> "CheckersState":
        twin = self.clone()
        twin.apply_action(action)
        return twin

    def apply_action(self, action: int) -> None:
        now, origin, is_jump = cython.address(self.now), action >> 3, action & 1
        is_on_board = 0 <= origin < now.size * now.size
        target = self._target(origin, action >> 1 & 3, is_jump) if is_on_board else NOWHERE
        if target == NOWHERE:
            raise ValueError(f"the action {action} is no move in this position")
        self.since.append(action)
        piece = now.cells[origin]
        is_crowned = not piece & KING and target // now.size in (0, now.size - 1)
        now.cells[origin], now.cells[target] = 0, piece | KING if is_crowned else piece
        now.quiet = now.quiet + 1 if piece & KING and not is_jump else 0
        if is_jump:
            now.cells[(origin + target) // 2] = 0
        if is_jump and not is_crowned and self._actions(target, target + 1, True):
            now.jumper = target
        else:
            now.jumper, now.side = NOWHERE, 1 - now.side

    def legal_actions(self) -> list[int]:
        return [] if self.now.quiet >= QUIET_PLIES else self._moves()

    def is_terminal(self) -> bool:
        return not self.legal_actions()

    def current_player(self) -> int:
        return self.now.side

    def move_number(self) -> int:
        return self.earlier.move_number() + len(self.since)

    def player_return(self, player: int) -> float:
        return 0.0 if self._moves() else -1.0 if player == self.now.side else 1.0

    def returns(self) -> list[float]:
        return [self.player_return(0), self.player_return(1)]

    def _library_state(self) -> Any:
        if self.since:
            state = self.earlier.clone()
            for action in self.since:
                state.apply_action(action)
            self.earlier, self.since = state, []
        return self.earlier

    def _moves(self) -> list[int]:
        if self.now.jumper != NOWHERE:
            return self._actions(self.now.jumper, self.now.jumper + 1, True)
        area = self.now.size * self.now.size
        return self._actions(0, area, True) or self._actions(0, area, False)

    def _actions(self, first: int, end: int, is_jump: int) -> list[int]:
        """Returns the jumps, or the steps, of the mover's pieces on this range of cells."""
        actions = []
        for origin in range(first, end):
            for direction in range(4 if self.now.cells[origin] >> self.now.side & 1 else 0):
                if self._target(origin, direction, is_jump) != NOWHERE:
                    actions.append(8 * origin + 2 * direction + is_jump)
        return actions

    def _target(self, origin: int, direction: int, is_jump: int) -> int:
        """Returns where the mover's piece would land, or NOWHERE if it cannot go that way."""
        now, piece = cython.address(self.now), self.now.cells[origin]
        if not piece >> now.side & 1 or not (piece & KING or direction >> 1 == now.side):
            return NOWHERE
        row = origin // now.size + _DOWN[direction] * (1 + is_jump)
        column = origin % now.size + _RIGHT[direction] * (1 + is_jump)
        target: int = cython.declare(cython.int, row * now.size + column)
        if not (0 <= row < now.size and 0 <= column < now.size) or now.cells[target]:
            return NOWHERE
        if is_jump and not now.cells[(origin + target) // 2] >> (1 - now.side) & 1:
            return NOWHERE
        return target
