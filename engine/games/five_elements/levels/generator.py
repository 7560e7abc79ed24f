"""Generates levels by hill climbing.

A random change is kept if it leaves the level solvable and no easier, until the level is hard
enough and passes the quality checks.
"""

from random import Random
from typing import NamedTuple

from turnwire.engine.games.five_elements.levels import quality
from turnwire.engine.games.five_elements.levels.draft import GOAL_FORMS, LevelDraft, pick_goal
from turnwire.engine.games.five_elements.rules.position import (
    LevelPosition,
    PositionError,
    read_goal,
)
from turnwire.engine.rules.families import Level
from turnwire.engine.support.signal import Signal
from turnwire.protocol.errors import Code, TurnwireError
from turnwire.protocol.values import PASS, Limit


class Difficulty(NamedTuple):
    keeper_par: range
    hand_par: range
    nodes: int
    """The most positions that a proof may search. A limit in nodes makes a seed repeatable."""
    ideas: tuple[str, ...] = quality.IDEAS
    """The solution must use one of these, if there are any."""


DIFFICULTIES = {
    "easy": Difficulty(range(3, 7), range(2, 4), 20_000, ideas=()),
    "medium": Difficulty(range(7, 11), range(4, 6), 60_000),
    "hard": Difficulty(range(11, 25), range(6, 11), 250_000),
}
MIN_SIDE = 3
_DRAFTS = 10
"""The drafts tried for one goal and kind. With fewer, easy goals would crowd out the rest."""
_CROWD = 9
"""A draft with more pieces than this has its irrelevant pieces dropped along the way."""
_CHANGES = 300
"""The changes that are tried on one draft before another draft is begun."""


class Recipe(NamedTuple):
    width: int = 6
    height: int = 6
    goal: str | None = None
    """A goal such as `make:F2`, one of `GOAL_FORMS`, or None for any."""
    keeper: bool | None = None
    """True for a level with a keeper, False for one with a hand, or None for either."""
    difficulty: str = "medium"
    idea: str | None = None
    """One of `quality.IDEAS` that the solution must use."""


class Generator:
    """Makes distinct levels with proved pars. One recipe and seed always give the same levels."""

    def __init__(self, recipe: Recipe, seed: int) -> None:
        self._recipe = recipe
        self._seed = seed
        self._random = Random(seed)
        self._made: set[str] = set()
        self._goal = (recipe.goal or "").lower()
        if self._goal and self._goal not in GOAL_FORMS:
            read_goal(self._goal)

    def next(self, signal: Signal) -> Level:
        """Returns a new level, or raises `limit` if the signal expires first."""
        recipe, random = self._recipe, self._random
        while True:
            form = self._goal or random.choice(GOAL_FORMS)
            keeper = random.random() < 0.5 if recipe.keeper is None else recipe.keeper
            for _ in range(_DRAFTS):
                goal = pick_goal(form, random) if form in GOAL_FORMS else read_goal(form)
                draft = LevelDraft.create(recipe.width, recipe.height, goal, keeper, random)
                level = _HillClimb(recipe, keeper, signal).run(draft)
                if level and level.position not in self._made:
                    self._made.add(level.position)
                    name = f"Seed {self._seed}, {recipe.difficulty} {len(self._made)}"
                    return level._replace(name=name)


class _HillClimb:
    def __init__(self, recipe: Recipe, keeper: bool, signal: Signal) -> None:
        difficulty = DIFFICULTIES[recipe.difficulty]
        self._ideas = {recipe.idea} if recipe.idea else set(difficulty.ideas)
        self._pars = difficulty.keeper_par if keeper else difficulty.hand_par
        self._limit = Limit(nodes=difficulty.nodes, depth=self._pars[-1])
        self._signal = signal

    def run(self, draft: LevelDraft) -> Level | None:
        """Improves a draft into a level, or gives up. Its pieces vary only once it is solvable."""
        hardness, had_idea = 0, False
        for _ in range(_CHANGES):
            trial = draft.varied()
            try:
                moves = self._solve(trial.position)
            except PositionError:
                continue
            if not moves and trial.all_pieces != draft.all_pieces:
                continue
            if had_idea and _hardness(moves) < hardness:
                continue
            uses_idea = bool(moves) and self._uses_idea(trial.position, moves)
            if (uses_idea, _hardness(moves)) < (had_idea, hardness):
                continue
            draft, hardness, had_idea = trial, _hardness(moves), uses_idea
            if hardness >= self._pars[0] or (moves and len(draft.all_pieces) > _CROWD):
                draft.position = self._trim(draft.position, len(moves))
            if hardness >= self._pars[0] and self._is_good(draft.position, len(moves)):
                return Level("", str(draft.position), len(moves))
        return None

    def _solve(self, position: LevelPosition) -> tuple[str, ...]:
        """Returns the moves of a proved shortest solution, or an empty tuple."""
        solution = quality.solve(position, self._limit, self._signal)
        self._check_time()
        return solution.moves if solution.status == "optimal" else ()

    def _uses_idea(self, position: LevelPosition, moves: tuple[str, ...]) -> bool:
        return not self._ideas or not self._ideas.isdisjoint(quality.ideas(position, moves))

    def _trim(self, position: LevelPosition, par: int) -> LevelPosition:
        """Returns the level without the pieces that do not affect its par."""
        for _, rest in quality.without_each_piece(position):
            if (rest.keeper or rest.hand) and len(self._solve(rest)) == par:
                return self._trim(rest, par)
        return position

    def _is_good(self, position: LevelPosition, par: int) -> bool:
        moves = self._solve(position)
        if _hardness(moves) < self._pars[0] or not self._uses_idea(position, moves):
            return False
        # Only half the luck is allowed, so that the level would pass with other random tries too.
        if quality.luck(position, par) > quality.LUCK / 2:
            return False
        flaws = quality.flaws(position, par, self._signal)
        self._check_time()
        return not flaws

    def _check_time(self) -> None:
        if self._signal.expired():
            advice = "allow more time, or try a larger board, a lower difficulty or another goal"
            raise TurnwireError(Code.LIMIT, f"no level was found in time; {advice}")


def _hardness(moves: tuple[str, ...]) -> int:
    """Returns the length of a solution, of which passes count for at most half."""
    return min(len(moves), 2 * (len(moves) - moves.count(PASS)))
