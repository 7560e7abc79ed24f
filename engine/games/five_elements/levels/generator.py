"""New levels, by hill-climbing: keep each random change that leaves a level solvable and no
easier, until it is hard enough and passes the filters."""

from random import Random
from typing import NamedTuple

from turnwire.engine.games.five_elements.levels import quality
from turnwire.engine.games.five_elements.levels.sketch import GOAL_FORMS, Sketch, pick_goal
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
    """The positions that a proof may take. Counting these, not time, makes a seed repeatable."""
    ideas: tuple[str, ...] = quality.IDEAS
    """The solution must use one of these, if there are any."""


DIFFICULTIES = {
    "easy": Difficulty(range(3, 7), range(2, 4), 20_000, ideas=()),
    "medium": Difficulty(range(7, 11), range(4, 6), 60_000),
    "hard": Difficulty(range(11, 25), range(6, 11), 250_000),
}
MIN_SIDE = 3
_DRAFTS = 10
"""How many are tried for one goal and kind, or those that come easily would crowd out the rest."""
_CROWD = 9
"""With more pieces than this, those that do not matter are dropped along the way."""
_CHANGES = 300
"""How many are tried on one draft before another is begun."""


class Recipe(NamedTuple):
    width: int = 6
    height: int = 6
    goal: str | None = None
    """A goal, such as `make:F2`, or one of `GOAL_FORMS`. None is any."""
    keeper: bool | None = None
    """False for a level with a hand. None is either."""
    difficulty: str = "medium"
    idea: str | None = None
    """One of `quality.IDEAS` that the solution must use."""


class Generator:
    """Makes different levels with proved pars: for one recipe and seed, always the same ones."""

    def __init__(self, recipe: Recipe, seed: int) -> None:
        self._recipe = recipe
        self._seed = seed
        self._random = Random(seed)
        self._made: set[str] = set()
        self._goal = (recipe.goal or "").lower()
        if self._goal and self._goal not in GOAL_FORMS:
            read_goal(self._goal)

    def next(self, signal: Signal) -> Level:
        """Raises `limit` if the signal expires first."""
        recipe, random = self._recipe, self._random
        while True:
            form = self._goal or random.choice(GOAL_FORMS)
            keeper = random.random() < 0.5 if recipe.keeper is None else recipe.keeper
            for _ in range(_DRAFTS):
                goal = pick_goal(form, random) if form in GOAL_FORMS else read_goal(form)
                sketch = Sketch.draft(recipe.width, recipe.height, goal, keeper, random)
                level = _Climb(recipe, keeper, signal).run(sketch)
                if level and level.position not in self._made:
                    self._made.add(level.position)
                    name = f"Seed {self._seed}, {recipe.difficulty} {len(self._made)}"
                    return level._replace(name=name)


class _Climb:
    def __init__(self, recipe: Recipe, keeper: bool, signal: Signal) -> None:
        difficulty = DIFFICULTIES[recipe.difficulty]
        self._ideas = {recipe.idea} if recipe.idea else set(difficulty.ideas)
        self._pars = difficulty.keeper_par if keeper else difficulty.hand_par
        self._limit = Limit(nodes=difficulty.nodes, depth=self._pars[-1])
        self._signal = signal

    def run(self, sketch: Sketch) -> Level | None:
        """Until a draft is solvable, its pieces move about but stay the same."""
        height, had_idea = 0, False
        for _ in range(_CHANGES):
            trial = sketch.varied()
            try:
                moves = self._solve(trial.position)
            except PositionError:
                continue
            if not moves and trial.stock != sketch.stock:
                continue
            if had_idea and _height(moves) < height:
                continue
            uses_idea = bool(moves) and self._uses_idea(trial.position, moves)
            if (uses_idea, _height(moves)) < (had_idea, height):
                continue
            sketch, height, had_idea = trial, _height(moves), uses_idea
            if height >= self._pars[0] or (moves and len(sketch.stock) > _CROWD):
                sketch.position = self._trim(sketch.position, len(moves))
            if height >= self._pars[0] and self._is_worthy(sketch.position, len(moves)):
                return Level("", str(sketch.position), len(moves))
        return None

    def _solve(self, position: LevelPosition) -> tuple[str, ...]:
        """The moves of a proved solution, if any."""
        solution = quality.solve(position, self._limit, self._signal)
        self._mind_the_time()
        return solution.moves if solution.status == "optimal" else ()

    def _uses_idea(self, position: LevelPosition, moves: tuple[str, ...]) -> bool:
        return not self._ideas or not self._ideas.isdisjoint(quality.ideas(position, moves))

    def _trim(self, position: LevelPosition, par: int) -> LevelPosition:
        """The level without the pieces that do not matter."""
        for _, rest in quality.without_each_piece(position):
            if (rest.keeper or rest.hand) and len(self._solve(rest)) == par:
                return self._trim(rest, par)
        return position

    def _is_worthy(self, position: LevelPosition, par: int) -> bool:
        moves = self._solve(position)
        if _height(moves) < self._pars[0] or not self._uses_idea(position, moves):
            return False
        # Half the luck allowed, so that other random tries would pass it too.
        if quality.luck(position, par) > quality.LUCK / 2:
            return False
        flaws = quality.flaws(position, par, self._signal)
        self._mind_the_time()
        return not flaws

    def _mind_the_time(self) -> None:
        if self._signal.expired():
            advice = "allow more time, or try a larger board, a lower difficulty or another goal"
            raise TurnwireError(Code.LIMIT, f"no level was found in time; {advice}")


def _height(moves: tuple[str, ...]) -> int:
    """The par, but waiting counts for half of it at most."""
    return min(len(moves), 2 * (len(moves) - moves.count(PASS)))
