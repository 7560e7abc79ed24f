# cython: annotation_typing=False
"""The interface that the Monte Carlo search needs from a game."""

from typing import Any

import cython

if not cython.compiled:
    from turnwire.engine.search.nodes import Node, NodePointer, blend
    from turnwire.engine.support.intrinsics.libc import free, memset, realloc
    from turnwire.engine.support.intrinsics.rng import Rng


class Simulation:
    """One thread's copy of the position being searched. Players are 0 and 1; moves are numbers.

    It may simplify the rules for speed, because the root moves come from the `Game` itself.
    """

    if not cython.compiled:
        rng: Rng
        amaf: list[int]
        """By RAVE key: 1 + the player who first made such a move in this playout, or 0."""
        moves: Any
        move_count: int
        capacity: int
        owned: list[float]
        """By cell, in reading order: the sum of samples from -1 (player 1's) to 1 (player 0's)."""
        owned_samples: int
        position: Any
        position_size: int
        """If it is not 0, so many bytes at `position` are all that `advance` reads and changes."""

    def __init__(self, seed: int) -> None:
        self.rng.state = (seed + 1) * 0x9E3779B97F4A7C15 % (1 << 64)
        self.exploration = 0.7
        """The exploration constant of UCB1."""
        self.rave_fade = 0.0
        """The reciprocal of the visits at which a move's own results count as much as RAVE's."""
        self.keys = 0
        """The number of RAVE keys in use; 0 turns RAVE off."""
        self.expand_after = 1
        """The number of visits after which a leaf is expanded."""
        self.score_weight = 0.0
        """The share of the reward that depends on the margin."""
        self.cells = 0
        """The number of cells that can have an owner when the game ends."""
        self.exact = True
        """Whether `playout` gives the true result of a position in which no move is listed."""
        self.won = 0.0
        """Player 0's result in the last playout: 1, 0.5 or 0."""
        self.lead = 0.0
        """Player 0's margin in the last playout, in points."""

    def __dealloc__(self) -> None:
        free(self.moves)

    # A game overrides these.

    def rewind(self) -> int:
        """Goes back to the root position."""
        raise NotImplementedError

    def mover(self) -> int:
        raise NotImplementedError

    def list_moves(self, root: bool) -> int:
        """Calls `add_move` for each move worth trying, and for none if the game is over."""
        raise NotImplementedError

    def advance(self, move: int) -> int:
        """Makes a move that was listed in this position."""
        raise NotImplementedError

    def playout(self) -> float:
        """Plays to the end, sets `amaf`, `won` and `lead`, and returns player 0's reward."""
        raise NotImplementedError

    def record_owners(self) -> None:
        """Adds the last playout's owners to `owned`, and increments `owned_samples`."""

    # A game calls these.

    def add_move(self, move: int, key: int, wins: float, losses: float, min_visits: int) -> int:
        """Lists a move, with a prior of `wins` playouts won and `losses` lost."""
        node = Simulation.add_blank_moves(self, 1)
        node.move, node.key, node.min_visits = move, key, min_visits
        node.weight = wins + losses
        node.value = wins / node.weight if node.weight else 0
        return 0

    def add_blank_moves(self, count: int) -> Any:
        """Lists so many moves with no prior, and returns their nodes. Set the `move` of each."""
        if self.move_count + count >= self.capacity:
            capacity = 2 * self.capacity + count + 64
            moves = realloc(self.moves, capacity * cython.sizeof(Node))
            if not moves:
                raise MemoryError
            self.moves, self.capacity = cython.cast(NodePointer, moves), capacity
        nodes = self.moves + self.move_count
        self.move_count += count
        for index in range(count):
            memset(nodes + index, 0, cython.sizeof(Node))
        return nodes

    def reward_for(self, lead: float, scale: float) -> float:
        """Records a playout's margin and returns its reward. `scale` points is a clear lead."""
        self.lead = lead
        self.won = 1.0 if lead > 0 else 0.0 if lead < 0 else 0.5
        return blend(self.won, lead, self.score_weight, scale)

    # The search calls these.

    def root_moves(self) -> set[int]:
        """Returns the moves that are listed at the root."""
        self.rewind()
        self.generate(True)
        return {self.moves[index].move for index in range(self.move_count)}

    def generate(self, root: bool) -> int:
        """Lists the current position's moves in `moves`, and returns their count."""
        self.move_count = 0
        self.list_moves(root)
        return self.move_count

    def ownership(self) -> list[float]:
        """Returns the mean ownership of each cell, or nothing if there are no samples."""
        cells = self.cells if self.owned_samples else 0
        return [self.owned[cell] / self.owned_samples for cell in range(cells)]

    def final_ownership(self) -> list[float]:
        """Returns the owner of each cell, for a game that is over at the root."""
        self.rewind()
        self.playout()
        self.record_owners()
        return self.ownership()
