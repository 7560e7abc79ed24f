# cython: annotation_typing=False
# mypy: warn-return-any=False
"""Playouts through the library's Python API, which learn as they go because they know no game.

A playout plays the reply that last won against the previous move (Baier and Drake's last good reply
with forgetting), or else the best of a few by average result (Finnsson and Björnsson's MAST).
"""

from types import SimpleNamespace
from typing import Any

import cython

if not cython.compiled:
    from turnwire.engine.search.simulation import Simulation
    from turnwire.engine.support.intrinsics.rng import random_below
    from turnwire.engine.support.signal import Signal

    KEYS = LONGEST = FEW = MEMORY = RIVALS = REPLY_PERCENT = 0

_NARROW = 12
"""A node with at most this many moves is checked for a win in one."""


class SpielSimulation(Simulation):
    """Simulates an OpenSpiel game. A move's number is its action, and `game` is the state."""

    if not cython.compiled:
        root_times: list[int]
        times: list[int]
        replies: list[list[int]]
        """By side and by the previous move's key: 1 + the last good reply, or 0."""
        values: list[list[float]]
        weights: list[list[float]]
        made: list[int]
        made_keys: list[int]
        made_by: list[int]
        last: int
        plies: int

    def __init__(self, state: Any, leader: int, longest: int, seed: int, signal: "Signal") -> None:
        """Takes the library's number for player 0 as `leader`. `longest` plies make a draw."""
        super().__init__(seed)
        self.longest = longest
        self.most_plies = min(LONGEST, longest - state.move_number())
        self.root, self.game, self.leader, self.signal = state, state.clone(), leader, signal
        self.exploration, self.rave_fade = 0.3, 0.003
        self.keys, count = KEYS, state.num_distinct_actions()
        self.names = SimpleNamespace(moves=range(count))
        self.few = count if count <= FEW else 0
        for action in state.history() if self.few else ():
            self.root_times[action] += 1

    def rewind(self) -> int:
        with cython.gil:
            self.game = self.root.clone()
        self.plies = self.last = 0
        for action in range(self.few):
            self.times[action] = self.root_times[action]
        return 0

    def mover(self) -> int:
        with cython.gil:
            return int(self.game.current_player() != self.leader)

    def list_moves(self, root: bool) -> int:
        with cython.gil:
            return self._add_all(root)

    def advance(self, move: int) -> int:
        with cython.gil:
            self._record_move(self.game.current_player() != self.leader, move)
            self.game.apply_action(move)
        return 0

    def playout(self) -> float:
        with cython.gil:
            self.won = self._play_out()
        self._learn()
        return self.won

    def _key(self, action: int) -> int:
        """Returns a RAVE key. If actions are few, such as columns, each use of one has its own."""
        if self.few:
            action += self.few * self.times[action]
        return 1 + action % (KEYS - 1)

    def _record_move(self, side: int, action: int) -> None:
        self.last = self._key(action)
        if self.few:
            self.times[action] += 1
        if self.plies < LONGEST:
            self.made[self.plies], self.made_keys[self.plies] = action, self.last
            self.made_by[self.plies] = side
            self.plies += 1

    def _add_all(self, root: bool) -> int:
        if self.game.move_number() >= self.longest:
            return 0
        legal, player = self.game.legal_actions(), self.game.current_player()
        if root or len(legal) <= _NARROW:
            for action in legal:
                child = self.game.child(action)
                if child.is_terminal() and child.player_return(player) > 0:
                    return self.add_move(action, self._key(action), 1, 0, 0)
        while legal:  # in random order, since ties go to the first
            index = random_below(cython.address(self.rng), len(legal))
            legal[index], legal[len(legal) - 1] = legal[len(legal) - 1], legal[index]
            action = legal.pop()
            self.add_move(action, self._key(action), 1, 1, 0)
        return 0

    def _choose(self, side: int, legal: list[int]) -> int:
        rng, reply = cython.address(self.rng), self.replies[side][self.last]
        if reply and random_below(rng, 100) < REPLY_PERCENT and reply - 1 in legal:
            return reply - 1
        best = cython.declare(cython.int, legal[random_below(rng, len(legal))])
        for _ in range(RIVALS - 1):
            rival = cython.declare(cython.int, legal[random_below(rng, len(legal))])
            if self.values[side][self._key(rival)] > self.values[side][self._key(best)]:
                best = rival
        return best

    def _play_out(self) -> float:
        state = self.game
        list_legal, player, apply = state.legal_actions, state.current_player, state.apply_action
        while legal := list_legal():
            if self.plies >= self.most_plies or (self.plies % 32 == 31 and self.signal.expired()):
                return 0.5
            side = cython.declare(cython.int, player() != self.leader)
            action = self._choose(side, legal)
            self._record_move(side, action)
            if not self.amaf[self.last]:
                self.amaf[self.last] = side + 1
            apply(action)
        result = state.player_return(self.leader)
        return 1.0 if result > 0 else 0.0 if result < 0 else 0.5

    def _learn(self) -> None:
        """Updates the moves' averages and the good replies from the last playout."""
        for ply in range(self.plies):
            side, key = self.made_by[ply], self.made_keys[ply]
            result = 0.5 - self.won if side else self.won - 0.5
            self.weights[side][key] += self.weights[side][key] < MEMORY
            error = result - self.values[side][key]
            self.values[side][key] += error / (self.weights[side][key] + 2)
            before = self.made_keys[ply - 1] if ply else 0
            if result > 0:
                self.replies[side][before] = self.made[ply] + 1
            elif self.replies[side][before] == self.made[ply] + 1:
                self.replies[side][before] = 0
