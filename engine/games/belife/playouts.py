# cython: infer_types=True, annotation_typing=False
"""Belife for the Monte Carlo search, where only a simple ko stands in for the repetition rules."""

import cython

if not cython.compiled:
    from turnwire.engine.games.belife import pieces
    from turnwire.engine.games.belife.rules import BelifeReferee
    from turnwire.engine.games.belife.state import (
        ALL_KINDS,
        EQUIPMENT,
        GOODS,
        HIRE,
        MANAGER,
        MONEY,
        WORKER,
        Hunt,
        State,
        copy_state,
        kind_of,
        new_move,
        origin_of,
        target_of,
    )
    from turnwire.engine.games.goban import board, tactics
    from turnwire.engine.games.goban.layout import (
        BLACK,
        EDGE,
        EMPTY,
        PASS,
        WHITE,
        Board,
        Prior,
        is_playable,
        sides_of,
    )
    from turnwire.engine.search.bits import popcount
    from turnwire.engine.search.dice import roll
    from turnwire.engine.search.simulation import Simulation


class UniformSimulation(Simulation):
    """The rules alone: plain UCT, with every move as likely as any other in a playout."""

    if not cython.compiled:
        root: State
        now: State

    def __init__(self, referee: BelifeReferee, komi: float, seed: int) -> None:
        super().__init__(seed)
        copy_state(
            cython.address(self.root), cython.address(cython.cast(BelifeReferee, referee).now)
        )
        self.komi, self.max_plies = komi, referee.max_plies

    def rewind(self) -> int:
        copy_state(cython.address(self.now), cython.address(self.root))
        return 0

    def mover(self) -> int:
        return self.now.board.turn - BLACK

    def list_moves(self, root: bool) -> int:
        shifts: list[int] = cython.declare("int[40]")
        s, b = cython.address(self.now), cython.address(self.now.board)
        if self._over():
            return 0
        start = roll(cython.address(self.dice), b.span)  # untried moves are taken as they come
        for offset in range(b.span):
            cell = (start + offset) % b.span
            if b.points[cell].colour == EMPTY:
                if cell != b.ko and is_playable(b, cell, b.turn):
                    self.offer_placements(cell, root)
            elif b.points[cell].colour == b.turn:
                for index in range(pieces.list_shifts(s, cell, shifts) if s.partner[cell] else 0):
                    if self._is_safe(shifts[index]):
                        self.offer_other(shifts[index], root)
            elif pieces.can_hire(s, cell, b.turn) and self._is_safe(new_move(HIRE, 0, cell)):
                self.offer_other(new_move(HIRE, 0, cell), root)
        return self.offer_other(PASS, root)

    def advance(self, move: int) -> int:
        pieces.apply(cython.address(self.now), move)
        return 0

    def finish(self) -> float:
        owners: list[int] = cython.declare("unsigned char[421]")
        s, b = cython.address(self.now), cython.address(self.now.board)
        for _ in range(6 * b.span):
            if self._over():
                break
            pieces.apply(s, self.choose())
        lead: int = cython.declare(cython.int, board.enclose(b, owners))
        lead += 3 * (s.enterprises[BLACK] - s.enterprises[WHITE]) + b.lost[WHITE] - b.lost[BLACK]
        return self.settle(lead - self.komi, 2 * b.size)

    def offer_placements(self, cell: int, root: bool) -> int:
        for kind in range(5):
            self.offer(new_move(1 << kind, 0, cell), 0, 0, 0, 0)
        return 0

    def offer_other(self, move: int, root: bool) -> int:
        return self.offer(move, 0, 0, 0, 0)

    def choose(self) -> int:
        """A playout's next move: draw from a list with room for every move, until one is sound."""
        members: list[int] = cython.declare("short[421]")
        hirelings: list[int] = cython.declare("short[421]")
        s, b = cython.address(self.now), cython.address(self.now.board)
        movers = hires = 0
        for cell in range(b.span):
            if s.partner[cell] and b.points[cell].colour == b.turn and s.kinds[cell] != EQUIPMENT:
                members[movers] = cell
                movers += 1
            elif s.free[WHITE - b.turn][cell] & (WORKER | MANAGER):
                hirelings[hires] = cell
                hires += 1
        while True:
            draw = roll(cython.address(self.dice), 5 * b.empties + hires + 40 * movers + 1) - 1
            if draw < 0:
                return PASS
            if draw < 5 * b.empties:
                cell = b.points[draw // 5].vacancy
                if cell != b.ko and is_playable(b, cell, b.turn):
                    return new_move(1 << draw % 5, 0, cell)
                continue
            draw -= 5 * b.empties
            if draw < hires:
                move = new_move(HIRE, 0, hirelings[draw])
            else:
                move = self._guess_shift(members[(draw - hires) // 40], (draw - hires) % 40)
            if move and not pieces.flaw(s, move) and self._is_safe(move):
                return move

    def _guess_shift(self, cell: int, guess: int) -> int:
        """One of 40 ways in which a member might shift, or 0."""
        target = cell
        if self.now.kinds[cell] == MONEY:
            for _ in range(guess + 1 if guess < 4 else 0):
                target = self.now.partner[target]
            return new_move(0, cell, target) if guess < 4 else 0
        for _ in range(guess // 8 + 1):
            target += self.now.board.around[guess % 8]
            if self.now.board.points[target].colour == EDGE:
                return 0
        return new_move(0, cell, target) if self.now.board.points[target].colour == EMPTY else 0

    def _over(self) -> bool:
        return self.now.board.passes >= 2 or 0 < self.max_plies <= self.now.plies

    def _is_safe(self, move: int) -> bool:
        """Whether a flawless shift or hire is no suicide."""
        after: State = cython.declare(State)
        if sides_of(cython.address(self.now.board), target_of(move), EMPTY):
            return True
        if self.now.kinds[origin_of(move)] == MONEY:
            return True
        copy_state(cython.address(after), cython.address(self.now))
        return pieces.apply(cython.address(after), move)


class InformedSimulation(UniformSimulation):
    """Go's tactics choose the cell, and the free pieces around it choose the kind.

    All moves to a cell share their RAVE statistics. The likeliest kind is tried first, and the
    other kinds and most shifts only as the visits grow.
    """

    if not cython.compiled:
        plans: list[int]
        """By colour: its latest piece that left a set one short of an enterprise, or 0."""

    def __init__(self, referee: BelifeReferee, komi: float, seed: int) -> None:
        super().__init__(referee, komi, seed)
        self.keys = 2 * self.root.board.span
        self.exploration, self.rave_fade, self.greed, self.ripe = 0.0, 1 / 1000.0, 0.2, 8

    def rewind(self) -> int:
        self.plans[BLACK] = self.plans[WHITE] = 0
        return UniformSimulation.rewind(self)

    def offer_placements(self, cell: int, root: bool) -> int:
        prior: Prior = cython.declare(Prior)
        found: Hunt = cython.declare(Hunt)
        b = cython.address(self.now.board)
        best = self._best_kind(cell, cython.address(found))
        size = _largest(cython.address(found))
        if size < 5 and not tactics.is_sensible(b, cell):
            return 0
        tactics.appraise(b, cell, cython.address(prior))
        prior.good += 25 if size == 5 else 3 * (size - 1)
        self.offer(new_move(best, 0, cell), cell, prior.good, prior.bad, 0)
        others = (
            ALL_KINDS ^ best
            if root
            else 0
            if size == 1
            else self._one_of(found.lacking[size] & ~best)
        )
        for shift in range(5):
            if others & 1 << shift:
                gate = 400 if found.lacking[size] & 1 << shift and size > 1 else 5000
                self.offer(
                    new_move(1 << shift, 0, cell),
                    cell,
                    prior.good,
                    prior.bad + 10,
                    cython.cast(cython.int, gate * 1),
                )
        return 0

    def offer_other(self, move: int, root: bool) -> int:
        prior: Prior = cython.declare(Prior)
        b, origin, target = cython.address(self.now.board), origin_of(move), target_of(move)
        if move == PASS:
            return self.offer(PASS, 0, 3, 7, 0)
        if not origin:
            return self.offer(move, b.span + target, 45, 5, 0)
        if self.now.kinds[origin] == MONEY:
            return self.offer(move, 0, 3, 7, 1000)
        tactics.appraise(b, target, cython.address(prior))
        if _is_inside(b, origin, b.turn) and not _is_inside(b, target, b.turn):  # it leaves an eye
            return self.offer(move, target, prior.good + 5, prior.bad, cython.cast(cython.int, 0))
        return self.offer(move, target, prior.good, prior.bad + 15, cython.cast(cython.int, 300))

    def choose(self) -> int:
        b, dice = cython.address(self.now.board), cython.address(self.dice)
        plan = self.plans[b.turn]
        cell: int = cython.declare(cython.int, tactics.urgent_move(b, dice))
        move = 0
        if not cell and 1:
            move = self._hire_near(plan)
        if not cell and not move and plan and roll(dice, 100) < 50:
            cell = self._completion_near(plan)
        if not cell and not move and roll(dice, 100) < 100:
            cell = tactics.shape_move(b, dice)
        if not move:
            cell = cell or tactics.any_move(b, dice, 1 > 0)
            move = self._placement(cell) if cell else self._last_gain() if 1 else PASS
        key = target_of(move) + (b.span if kind_of(move) == HIRE else 0)
        if not self.first[key]:
            self.first[key] = b.turn
        return move

    def _placement(self, cell: int) -> int:
        found: Hunt = cython.declare(Hunt)
        kind = self._best_kind(cell, cython.address(found))
        size = _largest(cython.address(found))
        if size == 4:
            self.plans[self.now.board.turn] = cell
        elif size < 0:
            shift = self._eye_shift(cell)
            if shift:
                return shift
        return new_move(kind, 0, cell)

    def _best_kind(self, cell: int, found: Hunt) -> int:
        """One that the largest set nearby lacks. Those that can be hired come last."""
        s, turn = cython.address(self.now), self.now.board.turn
        theirs: Hunt = cython.declare(Hunt)
        pieces.hunt(s, cell, turn, 0, found)
        kinds = found.lacking[_largest(found)]
        if not 1:
            return self._one_of(kinds)
        if kinds & (MONEY | EQUIPMENT | GOODS) or found.lacking[5]:
            return self._one_of(kinds & (MONEY | EQUIPMENT | GOODS) or kinds)
        pieces.hunt(s, cell, turn ^ EDGE, 0, cython.address(theirs))
        return self._one_of(kinds & ~theirs.lacking[5] or MONEY | EQUIPMENT | GOODS)

    def _one_of(self, kinds: int) -> int:
        for _ in range(roll(cython.address(self.dice), popcount(kinds))):
            kinds &= kinds - 1
        return kinds & -kinds

    def _hire_near(self, centre: int) -> int:
        """Hire the piece just played, or one beside a cell."""
        s, b = cython.address(self.now), cython.address(self.now.board)
        for step in range(9 if centre else 1):
            cell = centre + b.around[step - 1] if step else b.last
            move = new_move(HIRE, 0, cell)
            if (
                s.free[WHITE - b.turn][cell] & (WORKER | MANAGER)
                and pieces.can_hire(s, cell, b.turn)
                and self._is_safe(move)
            ):
                return move
        return 0

    def _completion_near(self, centre: int) -> int:
        """A safe cell beside a set of four, which any neighbour of its members completes."""
        b = cython.address(self.now.board)
        self.plans[b.turn] = 0
        if not self.now.free[b.turn - BLACK][centre]:
            return 0
        start = roll(cython.address(self.dice), 8)
        for step in range(8):
            cell: int = centre + b.around[(start + step) % 8]
            if (
                b.points[cell].colour == EMPTY
                and cell != b.ko
                and not _is_inside(b, cell, b.turn)
                and tactics.room_after(b, cell, b.turn) > 1
            ):
                return cell
        return 0

    def _last_gain(self) -> int:
        """A hire anywhere, or else a pass."""
        s, b = cython.address(self.now), cython.address(self.now.board)
        for cell in range(b.span):
            move = new_move(HIRE, 0, cell)
            if (
                s.free[WHITE - b.turn][cell] & (WORKER | MANAGER)
                and pieces.can_hire(s, cell, b.turn)
                and self._is_safe(move)
            ):
                return move
        return PASS

    def _eye_shift(self, target: int) -> int:
        """A member's move to this cell that leaves an eye behind, or 0."""
        s, b = cython.address(self.now), cython.address(self.now.board)
        if _is_inside(b, target, b.turn):
            return 0
        for step in range(8):
            origin = target + b.around[step]
            if s.partner[origin] and b.points[origin].colour == b.turn:
                for _ in range(5):
                    origin = s.partner[origin]
                    move = new_move(0, origin, target)
                    if (
                        s.kinds[origin] & (WORKER | MANAGER | GOODS)
                        and tactics.is_eye(b, origin, b.turn)
                        and not pieces.flaw(s, move)
                        and self._is_safe(move)
                    ):
                        return move
                break
        return 0


def _largest(found: Hunt) -> int:
    size = 5
    while not found.lacking[size]:
        size -= 1
    return size


def _is_inside(b: Board, cell: int, colour: int) -> bool:
    return sides_of(b, cell, colour) + sides_of(b, cell, EDGE) == 4
