"""A game on its way through an event: paired, planned, assigned, played."""

from typing import Any, NamedTuple

from turnwire.protocol.values import Info, Line

TIME, ILLEGAL, CRASH = "time", "illegal", "crash"
VOID = "refused"

_NO_LINE = Line(())


def _rounded(value: float) -> float:
    """To four places, several times faster than `round`: the next engine is waiting."""
    return (value * 10_000 + 0.5) // 1 / 10_000


class Pairing(NamedTuple):
    round: int
    board: int
    seats: tuple[int, ...]
    """Places in the plan's players, as they sit in the first game. One alone has a bye."""


class Fixture(NamedTuple):
    """A planned game."""

    round: int
    board: int
    leg: int
    """Which game of its pairing, from 0. Legs 2n and 2n + 1 are a pair, from one opening."""
    seats: tuple[int, ...]
    """Places in the plan's players, in the order of the ruleset's colours."""


class Opening(NamedTuple):
    start: str | None = None
    moves: tuple[str, ...] = ()


class Assignment(NamedTuple):
    number: int
    fixture: Fixture
    opening: Opening


class Note(NamedTuple):
    """What a move cost, and what its engine thought, from the mover's side."""

    seconds: float
    clock: float | None
    score: int | None
    mate: int | None
    winrate: float | None
    depth: int | None
    nodes: int | None

    @classmethod
    def of(cls, seconds: float, clock: float | None, info: Info) -> "Note":
        _, score, mate, winrate, _ = info.lines[0] if info.lines else _NO_LINE
        clock, winrate = clock and _rounded(clock), winrate and _rounded(winrate)
        return cls(_rounded(seconds), clock, score, mate, winrate, info.depth, info.nodes or None)

    def as_json(self) -> dict[str, Any]:
        return {k: v for k, v in zip(self._fields, self, strict=True) if v is not None}


class Result(NamedTuple):
    """All that the standings need of a game."""

    number: int
    fixture: Fixture
    players: dict[str, str]
    """Names, by colour."""
    winner: str | None
    reason: str
    detail: str = ""
    culprit: str | None = None
    """The colour that forfeited, or made the game void."""
    dispute: str = ""
    """How an engine's own count contradicts the referee's."""
    plies: int = 0
    seconds: float = 0.0
    """The players' thinking time together."""

    def as_json(self) -> dict[str, Any]:
        terms = self._asdict()
        return {"game": terms.pop("number"), "round": terms.pop("fixture").round, **terms}


class Played(NamedTuple):
    result: Result
    ruleset: str
    start: str | None
    moves: list[str]
    book: int
    """How many of the moves are the opening's."""
    notes: list[Note]
    """One for each of the other moves."""
    began: str
    """In ISO 8601, UTC."""
    score: dict[str, float]
    """The referee's count, where one ended the game."""
    claims: dict[str, str]
    """Each engine's own count, by colour, where it gave one."""

    def as_json(self) -> dict[str, Any]:
        terms = self._asdict() | {"notes": [note.as_json() for note in self.notes]}
        del terms["result"]
        return self.result.as_json() | terms
