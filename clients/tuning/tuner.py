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
    """A run that is given more games goes on down the schedules that it began with."""
    if len(plan.rules.players) != 2:
        raise TurnwireError(Code.UNSUPPORTED, "tune is for games of two players")
    names = [name for name, *_ in parameters]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise TurnwireError(Code.BAD_ARGUMENT, f"--param {shown(twice)} is given twice")
    pairs = stored.tuning["pairs"] if stored and stored.tuning else math.ceil(plan.games / 2)
    return replace(plan, tuning={"pairs": pairs, "parameters": list(map(list, parameters))})


class Tuning:
    """Where the values stand."""

    def __init__(self, plan: Plan) -> None:
        assert plan.tuning
        self.parameters = [Parameter(*terms) for terms in plan.tuning["parameters"]]
        self.spsa = Spsa(self.parameters, plan.tuning["pairs"], plan.seed)
        self.games = 0
        self._whole: set[str] = set()

    def fit_to(self, engine: Profile) -> None:
        """Learn which are whole numbers, and refuse any that the engine would."""
        options: list[Option] = []
        for name, _, least, most, *_ in self.parameters:
            try:
                options.append(option := find_option(engine.numbers, name))
            except TurnwireError as error:
                raise TurnwireError(error.code, f"only numbers can be tuned: {error}") from None
            if options.count(option) > 1:
                raise TurnwireError(Code.BAD_ARGUMENT, f"--param {shown(name)} is given twice")
            option.read(least), option.read(most)
            self._whole |= {name} if option.kind == "int" else set()

    def add(self, result: Result) -> None:
        self.games += 1
        if result.winner:
            seat = result.fixture.seats[list(result.players).index(result.winner)]
            self.spsa.learn(result.fixture.leg // 2, _SIGNS[seat])

    def settings(self, values: Sequence[float], dice: Random | None = None) -> dict[str, Value]:
        """With `dice`, a whole number is rounded by lot, so that a fraction still tells."""
        settings: dict[str, Value] = {}
        for parameter, value in zip(self.parameters, values, strict=True):
            if parameter.name in self._whole:
                settings[parameter.name] = math.floor(value + (dice.random() if dice else 0.5))
            else:
                places = 4 - math.floor(math.log10(parameter.maximum - parameter.minimum))
                settings[parameter.name] = parameter.clipped(round(value, places))
        return settings

    @property
    def values(self) -> dict[str, Value]:
        return self.settings(self.spsa.values)


class Tuner(Manager):
    def __init__(
        self, store: EventStore, plan: Plan, book: Book, feed: Feed, *, accept_changes: bool = False
    ) -> None:
        super().__init__(store, plan, book, feed, accept_changes=accept_changes)
        self.tuning = Tuning(plan)
        self._begun: dict[int, list[dict[str, Value]]] = {}
        """The settings of each pair whose second game is still to begin."""
        for result in store.results() if store.begun else ():
            self.tuning.add(result)

    def admit(self, engines: list[Profile]) -> None:
        self.tuning.fit_to(engines[0])

    def options(self, fixture: Fixture) -> Sequence[Mapping[str, Value]]:
        if (pair := fixture.leg // 2) in self._begun:
            return self._begun.pop(pair)
        dice, tuning = Random(f"{self._plan.seed} rounding {pair}"), self.tuning
        self._begun[pair] = [tuning.settings(tuning.spsa.probe(pair, s), dice) for s in _SIGNS]
        return self._begun[pair]

    def count(self, result: Result) -> None:
        super().count(result)
        self.tuning.add(result)
