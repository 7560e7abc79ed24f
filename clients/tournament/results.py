"""A game on its way through an event: paired, planned, assigned, finished."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

from turnwire.clients.tournament.fingerprint import Fingerprint
from turnwire.engine.players.interface import Engine
from turnwire.engine.records.record import Evaluation, Record, RecordedPly
from turnwire.engine.rules.game import Game
from turnwire.engine.rules.registry import new_game
from turnwire.engine.support.redaction import conceal_traffic
from turnwire.protocol.options import Option, Value

VOID = "refused"
RULES = -1
"""Stands in place of a seat, where the rules have versions as a player does."""

_NOTE = ("seconds", "clock", *Evaluation._fields)
"""What the feed and the event's file say of each move."""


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


class Contestant(NamedTuple):
    """What the standings rate: one version of a player, under one version of the rules."""

    seat: int
    version: int = 1
    rules: int = 1


class Opening(NamedTuple):
    start: str | None = None
    moves: tuple[str, ...] = ()

    def __str__(self) -> str:
        """As a line of a book; empty for the ruleset's own start."""
        return " moves ".join(filter(None, [self.start, " ".join(self.moves)]))


def set_up(ruleset: str, opening: Opening) -> Game:
    game = new_game(ruleset, position=opening.start)
    for move in opening.moves:
        game.play(move)
    return game


class Profile(NamedTuple):
    """What a player's engine says of itself."""

    name: str
    """With its version."""
    numbers: tuple[Option, ...] = ()
    """Its numeric options."""
    fingerprint: Fingerprint | None = None
    """None once it is stored, since the file keeps fingerprints by version."""

    @classmethod
    def of(cls, engine: Engine, fingerprint: Fingerprint) -> Self:
        numbers = (option for option in engine.options if option.kind in ("int", "float"))
        numbers = (option._replace(help="") for option in numbers)
        return cls(conceal_traffic(full_name(engine)), tuple(numbers), fingerprint)


def full_name(engine: Engine) -> str:
    version = engine.identity.version if engine.identity else ""
    return engine.name if version in engine.name else f"{engine.name} {version}"


class Assignment(NamedTuple):
    number: int
    fixture: Fixture
    opening: Opening
    options: Sequence[Mapping[str, Value]] = ()
    """By seat, those that are set for this game."""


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
    """The colour that forfeited."""
    dispute: str = ""
    """How an engine's own count contradicts the referee's."""
    plies: int = 0
    seconds: float = 0.0
    """The players' thinking time together."""
    last_lines: str = ""
    """The culprit's, to and from its program."""
    opening: str = ""
    moves_hash: bytes = b""
    """The same for two games if their seats, start and moves are."""
    machine: str = ""
    """Empty for a game that is older than fingerprints."""
    versions: tuple[int, ...] = ()
    """Of the players, in the order of the colours. Empty stands for the first of each."""
    rules: int = 1
    """The version of the rules."""

    @property
    def contestants(self) -> list[Contestant]:
        """In the order of the colours."""
        seats = self.fixture.seats
        versions = zip(seats, self.versions or (1,) * len(seats), strict=True)
        return [Contestant(seat, version, self.rules) for seat, version in versions]

    def as_json(self) -> dict[str, Any]:
        terms = self._asdict()
        del terms["opening"], terms["moves_hash"], terms["machine"]
        versions = (side.version for side in self.contestants)
        terms["versions"] = dict(zip(self.players, versions, strict=True))
        return {"game": terms.pop("number"), "round": terms.pop("fixture").round, **terms}


class PackedResult(NamedTuple):
    """A game as it is stored. Its venue packs it, which leaves the manager no work for a move."""

    result: Result
    record: str
    times: str
    fingerprints: tuple[Fingerprint, ...] = ()
    """That of the rules, and then the players' in the order of the colours."""


class FinishedGame(NamedTuple):
    """A game's place in the event, and its record."""

    result: Result
    record: Record

    @property
    def _played(self) -> Sequence[RecordedPly]:
        return self.record.plies[self.record.book :]

    def _terms(self, notes: Sequence[object]) -> dict[str, Any]:
        """What the event's file and its page have of the record, beyond the result."""
        record = self.record
        terms = {"ruleset": record.ruleset, "start": record.start, "moves": record.moves}
        rest = {"began": record.began, "score": record.score, "claims": record.claims}
        return {**terms, "book": record.book, "notes": notes, **rest}

    def as_json(self) -> dict[str, Any]:
        return self.result.as_json() | self._terms(list(map(note_json, self._played)))

    def packed(self) -> PackedResult:
        seats = {colour: str(seat) for seat, colour in enumerate(self.result.players)}
        movers = "".join([seats[ply.player] for ply in self.record.plies])
        terms = self._terms(_note_rows(self._played)) | {"movers": movers}
        return PackedResult(self.result, _compact(terms), _compact(self.times()))

    def times(self) -> dict[str, tuple[int, float, float]]:
        """For each colour that moved: how often, the seconds in all, and the longest."""
        times = {}
        for colour in self.result.players:
            if taken := [ply.seconds or 0.0 for ply in self._played if ply.player == colour]:
                times[colour] = len(taken), round(sum(taken), 4), max(taken)
        return times


_compact = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def hash_moves(fixture: Fixture, record: Record) -> bytes:
    course = f"{fixture.seats} {record.start} {' '.join(record.moves)}"
    return hashlib.blake2b(course.encode(), digest_size=8).digest()


def _note_rows(plies: Sequence[RecordedPly]) -> list[tuple[float | None, ...]]:
    """In the order of `_NOTE`. That of a ply with no evaluation is short."""
    return [(ply.seconds, ply.clock, *(ply.evaluation or ())) for ply in plies]


def note_json(ply: RecordedPly) -> dict[str, Any]:
    notes = zip(_NOTE, *_note_rows([ply]), strict=False)
    return {key: value for key, value in notes if value is not None}
