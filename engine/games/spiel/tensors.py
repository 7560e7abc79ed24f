"""Encodes a game for a network: its observation tensor, the turn, and the cells with moves."""

from math import isqrt, prod
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from turnwire.engine.search.network.layout import BUTTONS, NO_SLOT, ON, Layout
from turnwire.protocol.errors import Code, TurnwireError

ENCODING = "spiel-1"
_MAX_MOVE_PLANES = 16
_SURVEYED_PLIES = 2000


def _shape(rules: Any) -> tuple[int, int, int]:
    """Returns the tensor's planes, rows and columns. A tensor with no board shape is one cell."""
    shape = rules.observation_tensor_shape()
    if len(shape) == 2 and isqrt(shape[1]) ** 2 == shape[1]:
        return shape[0], isqrt(shape[1]), isqrt(shape[1])
    return tuple(shape) if len(shape) == 3 else (prod(shape), 1, 1)


def _tensor(state: Any, planes: int) -> NDArray[np.float32]:
    seen = state.observation_tensor(max(state.current_player(), 0))
    return np.array(seen, np.float32).reshape(planes, -1)


def find_vocabulary(rules: Any, longest: int) -> dict[str, list[float]]:
    """Returns the greatest value of each plane in random play, since some planes hold counts."""
    planes, rng, state = _shape(rules)[0], Random(1), rules.new_initial_state()
    most = np.ones(planes, np.float32)
    for _ in range(_SURVEYED_PLIES):
        most = np.maximum(most, _tensor(state, planes).max(axis=1))
        state.apply_action(rng.choice(state.legal_actions()))
        if state.is_terminal() or state.move_number() >= longest:
            state = rules.new_initial_state()
    return {"most": most.tolist()}


class TensorEncoder:
    """A `PositionEncoder` of the library's states. Most games number their actions cell by cell."""

    def __init__(self, rules: Any, vocabulary: Any) -> None:
        self._planes, rows, columns = _shape(rules)
        try:
            most = np.array(vocabulary["most"], np.float32).reshape(self._planes, 1)
        except (TypeError, ValueError, LookupError):
            raise TurnwireError(Code.BAD_FILE, "the network was made for another game") from None
        self._scale = ON / np.fmax(most, 1)
        area, count = rows * columns, rules.num_distinct_actions()
        self._by_column = count == columns < area
        self._each = count // area if area > 1 else 0
        self._spread = self._each <= _MAX_MOVE_PLANES
        self._spare = count - self._each * area
        buttons = self._spare + (0 if self._spread else self._each)
        move_planes = max(self._each, 1) if self._spread else 1
        planes = (self._planes + 3 + 7) // 8 * 8
        self.layout = Layout(ENCODING, rows, columns, planes, move_planes, max(buttons, 1))

    def describe(self, state: Any) -> tuple[bytearray, dict[Any, tuple[int, int]]]:
        layout, own = self.layout, self._planes
        cells = np.zeros((layout.area, layout.planes), np.uint8)
        cells[:, :own] = (_tensor(state, own) * self._scale).clip(0, ON).T
        cells[:, own], cells[:, own + 1] = ON, ON * (state.current_player() == 1)
        slots = {action: self._slots(action) for action in state.legal_actions()}
        on_board = (slot - layout.moves for slot, _ in slots.values() if slot >= layout.moves)
        cells[[slot % layout.area for slot in on_board], own + 2] = ON
        return bytearray(cells.data), slots

    def _slots(self, action: int) -> tuple[int, int]:
        layout = self.layout
        if self._by_column:
            return layout.moves + layout.rows // 2 * layout.columns + action, NO_SLOT
        if action >= self._each * layout.area:
            return BUTTONS + action - self._each * layout.area, NO_SLOT
        cell, move_type = divmod(action, self._each)
        if self._spread:
            return layout.moves + move_type * layout.area + cell, NO_SLOT
        return layout.moves + cell, BUTTONS + self._spare + move_type
