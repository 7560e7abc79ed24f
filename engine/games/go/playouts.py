# cython: annotation_typing=False
"""Simulates Go for the search, with area scoring, simple ko and no suicide under any rules."""

import cython

if not cython.compiled:
    from turnwire.engine.games.goban import board, tactics
    from turnwire.engine.games.goban import layout as g
    from turnwire.engine.games.goban.state import GobanState
    from turnwire.engine.search.simulation import Simulation


class GoSimulation(Simulation):
    """`komi` is all that White adds to an area count. If `judged`, dead stones are played out."""

    if not cython.compiled:
        root: g.Board
        now: g.Board
        owners: list[int]

    def __init__(self, state: GobanState, komi: float, judged: bool, seed: int) -> None:
        super().__init__(seed)
        g.copy_board(cython.address(self.root), cython.cast(GobanState, state).board)
        self.komi, self.judged = komi, judged
        self.cells, self.exact = self.root.size * self.root.size, not judged
        self.position = cython.address(self.now)
        self.position_size = g.board_bytes(cython.address(self.root))
        self.with_priors = True
        """A network has priors of its own, and so turns these off."""
        self.keys = self.root.span
        self.exploration, self.rave_fade, self.score_weight = 0.0, 1 / 3000.0, 0.04
        self.expand_after = 3 if self.root.size <= 11 else 8

    def rewind(self) -> int:
        g.copy_board(cython.address(self.now), cython.address(self.root))
        return 0

    def mover(self) -> int:
        return self.now.turn - g.BLACK

    def list_moves(self, root: bool) -> int:
        prior: g.Prior = cython.declare(g.Prior)
        b = cython.address(self.now)
        if b.passes >= 2:
            return 0
        prior.wins = prior.losses = 0
        for slot in range(b.empties):
            point = b.points[slot].empty_point
            if tactics.is_sensible(b, point):
                if self.with_priors:
                    tactics.move_prior(b, point, cython.address(prior))
                self.add_move(point, point, prior.wins, prior.losses, 0)
        return self.add_move(g.PASS, 0, 2, 8, 0)

    def advance(self, move: int) -> int:
        board.play(cython.address(self.now), move)
        return 0

    def playout(self) -> float:
        if self.judged or self.now.passes < 2:
            self.now.passes = 0
        return self.reward_for(self._play_out() - self.komi, 2 * self.now.size)

    def record_owners(self) -> None:
        g.add_owners(cython.address(self.now), self.owners, self.owned)
        self.owned_samples += 1

    def _play_out(self) -> int:
        """Plays until both sides pass, and returns Black's lead in area."""
        b, rng = cython.address(self.now), cython.address(self.rng)
        for _ in range(3 * b.span):
            if b.passes >= 2:
                break
            point = (
                tactics.urgent_move(b, rng)
                or tactics.shape_move(b, rng)
                or tactics.random_move(b, rng, 0)
            )
            if not self.amaf[point]:
                self.amaf[point] = b.turn
            board.play(b, point)
        lead: int = cython.declare(cython.int, board.find_territory(b, self.owners))
        for point in range(b.span):
            lead += (b.points[point].colour == g.BLACK) - (b.points[point].colour == g.WHITE)
        return lead
