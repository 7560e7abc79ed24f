"""The manager of a tuning run, which is an event between the players `plus` and `minus`."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from random import Random

from turnwire.clients.tournament.feed import Feed
from turnwire.clients.tournament.openings.book import Book
from turnwire.clients.tournament.plan import Plan
from turnwire.clients.tournament.results import Fixture, Profile, Result
from turnwire.clients.tournament.running.manager import Manager
from turnwire.clients.tournament.store.event_store import EventStore
from turnwire.clients.tuning.spsa import Parameter, Spsa
from turnwire.protocol.errors import Code, TurnwireError, shown
from turnwire.protocol.options import Option, Value, find_option

NAMES = "plus", "minus"
_SIGNS = 1, -1


def with_tuning(plan: Plan, parameters: Sequence[Parameter], stored: Plan | None) -> Plan:
    """Returns the plan with the parameters to tune added.

    A resumed run keeps the schedules of its `stored` plan, even if it is given more games.
    """
    if len(plan.rules.players) != 2:
        raise TurnwireError(Code.UNSUPPORTED, "tune is for games of two players")
    names = [name for name, *_ in parameters]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise TurnwireError(Code.BAD_ARGUMENT, f"--param {shown(twice)} is given twice")
    pairs = stored.tuning["pairs"] if stored and stored.tuning else math.ceil(plan.games / 2)
    return replace(plan, tuning={"pairs": pairs, "parameters": list(map(list, parameters))})


class Tuning:
    """The state of a tuning run, which is rebuilt from its results."""

    def __init__(self, plan: Plan) -> None:
        assert plan.tuning
        self.parameters = [Parameter(*terms) for terms in plan.tuning["parameters"]]
        self.spsa = Spsa(self.parameters, plan.tuning["pairs"], plan.seed)
        self.games = 0
        self._integers: set[str] = set()

    def match_options(self, engine: Profile) -> None:
        """Finds each parameter's option in the engine, and refuses any that cannot be tuned."""
        options: list[Option] = []
        for name, _, least, most, *_ in self.parameters:
            try:
                options.append(option := find_option(engine.numbers, name))
            except TurnwireError as error:
                raise TurnwireError(error.code, f"only numbers can be tuned: {error}") from None
            if options.count(option) > 1:
                raise TurnwireError(Code.BAD_ARGUMENT, f"--param {shown(name)} is given twice")
            for bound in (least, most):
                option.read(bound)  # this refuses a bound outside the option's range
            if option.kind == "int":
                self._integers.add(name)

    def add(self, result: Result) -> None:
        self.games += 1
        if result.winner:
            seat = result.fixture.seats[list(result.players).index(result.winner)]
            self.spsa.learn(result.fixture.leg // 2, _SIGNS[seat])

    def settings(self, values: Sequence[float], rng: Random | None = None) -> dict[str, Value]:
        """Rounds the values for the engine.

        With `rng`, an integer is rounded up or down at random, so that its fraction still counts.
        """
        settings: dict[str, Value] = {}
        for parameter, value in zip(self.parameters, values, strict=True):
            if parameter.name in self._integers:
                settings[parameter.name] = math.floor(value + (rng.random() if rng else 0.5))
            else:
                places = 4 - math.floor(math.log10(parameter.maximum - parameter.minimum))
                settings[parameter.name] = parameter.clip(round(value, places))
        return settings

    @property
    def values(self) -> dict[str, Value]:
        return self.settings(self.spsa.values)


class Tuner(Manager):
    """A manager that perturbs the options for each pair of games, and learns from each result."""

    def __init__(
        self, store: EventStore, plan: Plan, book: Book, feed: Feed, *, accept_changes: bool = False
    ) -> None:
        super().__init__(store, plan, book, feed, accept_changes=accept_changes)
        self.tuning = Tuning(plan)
        self._open_pairs: dict[int, list[dict[str, Value]]] = {}
        """The settings of each pair whose second game is still to begin."""
        for result in store.results() if store.begun else ():
            self.tuning.add(result)

    def admit(self, engines: list[Profile]) -> None:
        self.tuning.match_options(engines[0])

    def options(self, fixture: Fixture) -> Sequence[Mapping[str, Value]]:
        if (pair := fixture.leg // 2) in self._open_pairs:
            return self._open_pairs.pop(pair)
        rng, tuning = Random(f"{self._plan.seed} rounding {pair}"), self.tuning
        sides = [tuning.settings(tuning.spsa.perturb(pair, sign), rng) for sign in _SIGNS]
        self._open_pairs[pair] = sides
        return sides

    def count(self, result: Result) -> None:
        super().count(result)
        self.tuning.add(result)
