# cython: annotation_typing=False
"""The playout policy and the priors of Belife's search."""

import cython

if not cython.compiled:
    from turnwire.engine.games.belife import layout as be
    from turnwire.engine.games.belife import pieces
    from turnwire.engine.games.belife.rules import BelifeState
    from turnwire.engine.games.belife.uniform import UniformSimulation
    from turnwire.engine.games.goban import layout as g
    from turnwire.engine.games.goban import tactics
    from turnwire.engine.support.intrinsics.bits import popcount
    from turnwire.engine.support.intrinsics.rng import random_below

# The visits that a position needs before these moves are tried.
_OTHER_SHIFT: int = cython.declare(cython.int, 300)
_USEFUL_KIND: int = cython.declare(cython.int, 400)
_ANY_KIND: int = cython.declare(cython.int, 5000)

_CAUTION: int = cython.declare(cython.int, 90)
"""The percentage of throw-ins that are put off, since a captured piece costs a point."""


class InformedSimulation(UniformSimulation):
    """A simulation in which Go's tactics choose the cell, and nearby free pieces choose the kind.

    All moves to a cell share their RAVE statistics. The likeliest kind is tried first, and the
    other kinds and most shifts are tried only as the visits grow.
    """

    if not cython.compiled:
        plans: list[int]
        """By colour: the cell of its latest piece that left a set one short of five, or 0."""

    def __init__(self, state: "BelifeState", komi: float, seed: int) -> None:
        super().__init__(state, komi, seed)
        self.keys = 2 * self.root.board.span
        self.exploration, self.rave_fade = 0.0, 1 / 1000.0
        self.score_weight, self.expand_after = 0.6, 8

    def rewind(self) -> int:
        self.plans[g.BLACK] = self.plans[g.WHITE] = 0
        return UniformSimulation.rewind(self)

    def add_placements(self, cell: int, root: bool) -> int:
        prior: g.Prior = cython.declare(g.Prior)
        found: be.SetSearch = cython.declare(be.SetSearch)
        b = cython.address(self.now.board)
        best = self._best_kind(cell, cython.address(found))
        size = be.largest_set(cython.address(found))
        if size < 5 and not tactics.is_sensible(b, cell):
            return 0
        tactics.move_prior(b, cell, cython.address(prior))
        prior.wins += 25 if size == 5 else 3 * (size - 1)
        self.add_move(be.new_move(best, 0, cell), cell, prior.wins, prior.losses, 0)
        useful = found.lacking[size] & ~best if size > 1 else 0
        others = be.ALL_KINDS ^ best if root else self._one_of(useful)
        while others:
            kind = others & -others
            others ^= kind
            min_visits = _USEFUL_KIND if kind & useful else _ANY_KIND
            move = be.new_move(kind, 0, cell)
            self.add_move(move, cell, prior.wins, prior.losses + 10, min_visits)
        return 0

    def add_other(self, move: int) -> int:
        prior: g.Prior = cython.declare(g.Prior)
        b, origin, target = cython.address(self.now.board), be.origin_of(move), be.target_of(move)
        if move == g.PASS:
            return self.add_move(g.PASS, 0, 3, 7, 0)
        if be.kind_of(move) == be.HIRE:
            return self.add_move(move, b.span + target, 45, 5, 0)
        # A piece that moves out from among its own leaves an eye, and a swap can prepare that.
        leaves_eye = _is_inside(b, origin, b.turn) and not _is_inside(b, target, b.turn)
        min_visits = 0 if leaves_eye else _OTHER_SHIFT
        if self.now.kinds[origin] == be.MONEY:
            return self.add_move(move, 0, 3 if min_visits else 6, 5, min_visits)
        tactics.move_prior(b, target, cython.address(prior))
        if min_visits:
            return self.add_move(move, target, prior.wins, prior.losses + 15, min_visits)
        return self.add_move(move, target, prior.wins + 5, prior.losses, 0)

    def choose(self) -> int:
        move = self._pick()
        key = be.target_of(move) + (self.now.board.span if be.kind_of(move) == be.HIRE else 0)
        if not self.amaf[key]:
            self.amaf[key] = self.now.board.turn
        return move

    def _pick(self) -> int:
        b, rng = cython.address(self.now.board), cython.address(self.rng)
        cell: int = cython.declare(cython.int, tactics.urgent_move(b, rng))
        if not cell and (hire := self._hire_nearby()):
            return hire
        cell = cell or tactics.shape_move(b, rng) or tactics.random_move(b, rng, _CAUTION)
        return self._placement(cell) if cell else self._hire_anywhere()

    def _placement(self, cell: int) -> int:
        found: be.SetSearch = cython.declare(be.SetSearch)
        kind = self._best_kind(cell, cython.address(found))
        if be.largest_set(cython.address(found)) == 4:
            self.plans[self.now.board.turn] = cell
        return be.new_move(kind, 0, cell)

    def _best_kind(self, cell: int, found: be.SetSearch) -> int:
        """Picks a kind that the largest nearby set lacks, avoiding kinds that could be hired."""
        theirs: be.SetSearch = cython.declare(be.SetSearch)
        pos, turn = cython.address(self.now), self.now.board.turn
        loyal = be.MONEY | be.EQUIPMENT | be.GOODS
        pieces.find_sets(pos, cell, turn, 0, found)
        kinds = found.lacking[be.largest_set(found)]
        if kinds & loyal or found.lacking[5]:
            return self._one_of(kinds & loyal or kinds)
        pieces.find_sets(pos, cell, turn ^ g.EDGE, 0, cython.address(theirs))
        return self._one_of(kinds & ~theirs.lacking[5] or loyal)

    def _one_of(self, kinds: int) -> int:
        for _ in range(random_below(cython.address(self.rng), popcount(kinds))):
            kinds &= kinds - 1
        return kinds & -kinds

    def _hire(self, cell: int) -> int:
        """Returns the move that hires the piece on a cell, or PASS if there is none."""
        pos, move = cython.address(self.now), be.new_move(be.HIRE, 0, cell)
        if not pos.free[g.WHITE - pos.board.turn][cell] & (be.WORKER | be.MANAGER):
            return g.PASS
        return move if pieces.can_hire(pos, cell, pos.board.turn) and self.is_safe(move) else g.PASS

    def _hire_nearby(self) -> int:
        """Returns a hire of the piece just played or of one beside the mover's plan, or PASS."""
        b = cython.address(self.now.board)
        move = self._hire(b.last)
        for step in range(8 if self.plans[b.turn] else 0):
            move = move or self._hire(self.plans[b.turn] + b.around[step])
        return move

    def _hire_anywhere(self) -> int:
        for cell in range(self.now.board.span):
            if move := self._hire(cell):
                return move
        return g.PASS


def _is_inside(b: g.Board, cell: int, colour: int) -> bool:
    return g.sides_of(b, cell, colour) + g.sides_of(b, cell, g.EDGE) == 4
