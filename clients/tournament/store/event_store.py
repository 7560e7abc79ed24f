"""An event's one SQLite file: its plan, its pairings, and each game once."""

import json
import os
import sqlite3
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any, Self

from turnwire.clients.tournament.fingerprint import Fingerprint, Part, as_stored
from turnwire.clients.tournament.plan import Plan
from turnwire.clients.tournament.results import (
    Contestant,
    FinishedGame,
    Fixture,
    Opening,
    PackedResult,
    Pairing,
    Profile,
    Result,
    set_up,
)
from turnwire.clients.tournament.standings import SprtDecision, Standings
from turnwire.clients.tournament.store.migrations import FORMAT_VERSION, VERSION_1, migrate, view
from turnwire.engine.records.record import Evaluation, Record, RecordedPly
from turnwire.engine.support.file_lock import try_lock
from turnwire.protocol.errors import Code, TurnwireError
from turnwire.protocol.options import Option
from turnwire.protocol.values import Outcome

_APPLICATION_ID = int.from_bytes(b"TnWr")
_RESULT = (
    "number, round, board, leg, seats, players, winner, reason, detail, culprit, dispute, "
    "plies, seconds, last_lines, opening, fingerprint, machine, versions, rules"
)
_INSERT = (
    f"INSERT INTO games ({_RESULT}, record, times) VALUES (?, ?, ?{', ?' * _RESULT.count(',')})"
)
_PACE_GAMES = 200
_BUSY_SECONDS = 30
_CACHE_KIB = 512


def is_database(path: Path) -> bool:
    return _header(path).startswith(b"SQLite format 3\0")


def is_event(path: Path) -> bool:
    return is_database(path) and int.from_bytes(_header(path)[68:72]) == _APPLICATION_ID


def _header(path: Path) -> bytes:
    """Empty for a pipe, which must be left unread."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(100)
    return b""


class EventStore:
    """A game is one transaction, so a kill or a full disk loses only unfinished games."""

    is_shared = False
    """Whether it leaves out what is not for strangers."""

    def __init__(self, path: Path, connection: sqlite3.Connection) -> None:
        self.path = path
        self.is_running = False
        """Whether `begin` has been called, before which nothing is written."""
        self._names: dict[Contestant, str] | None = None
        self._sql = connection
        self._writing = threading.Lock()

    @classmethod
    @contextmanager
    def read(cls, path: str | os.PathLike[str]) -> Iterator[Self]:
        """The event as it stands at this moment, even while a manager adds to it."""
        path = Path(path)
        if not path.is_file():
            cause = "a folder, not a file" if path.is_dir() else "no such file"
            raise TurnwireError(Code.BAD_FILE, f"{path}: {cause}")
        # A log needs an index beside the file. With no log, a read-only folder can do without.
        frozen = not os.access(path.parent, os.W_OK) and not Path(f"{path}-wal").exists()
        access = "immutable=1" if frozen else "mode=rw"
        with _explained(path), closing(_connect(path, access)) as sql:
            sql.execute("BEGIN")
            store = cls(path, sql)
            if not store.begun:
                raise TurnwireError(Code.BAD_FILE, f"{path}: it is empty")
            with store._decoding():
                view(sql)
            yield store

    @classmethod
    @contextmanager
    def manage(cls, path: Path) -> Iterator[Self]:
        """The file for its one writer. A new one appears only at `begin`."""
        if path.exists() and not path.is_file():
            raise TurnwireError(Code.BAD_FILE, f"{path}: not a plain file")
        with _explained(path), _locked(path):
            store = cls(path, _connect(path) if path.exists() else sqlite3.connect(":memory:"))
            try:
                if store.begun:
                    with store._decoding():
                        view(store._sql)
                yield store
            finally:
                with store._writing:
                    store._sql.close()

    @property
    def begun(self) -> bool:
        """Whether it holds an event. Raises `bad-file` if it holds anything else."""
        application, version = self._one("PRAGMA application_id"), self._one("PRAGMA user_version")
        if application != _APPLICATION_ID:
            if application or self._one("SELECT count(*) FROM sqlite_master"):
                raise TurnwireError(Code.BAD_FILE, f"{self.path}: not a Turnwire event")
            return False
        if version > FORMAT_VERSION:
            cause = f"its format is version {version}, and this Turnwire reads {FORMAT_VERSION}"
            raise TurnwireError(Code.BAD_FILE, f"{self.path}: {cause}")
        return True

    @property
    def plan(self) -> Plan:
        with self._decoding():
            return Plan.loads(self._one("SELECT plan FROM event"))

    @property
    def engines(self) -> list[Profile]:
        """By seat. Empty for an event that was played before these were kept."""
        with self._decoding():
            engines = json.loads(self._one("SELECT engines FROM event") or "[]")
            return [Profile(name, tuple(Option(*o) for o in own)) for name, own in engines]

    @property
    def warnings(self) -> list[str]:
        with self._decoding():
            return list(map(str, json.loads(self._one("SELECT warnings FROM event"))))

    def versions(self) -> dict[int, list[Fingerprint]]:
        """By seat, or for the `RULES`: the fingerprint of each version, from the first."""
        with self._decoding():
            return {
                seat: [{k: Part(*part) for k, part in own.items()} for own in json.loads(text)]
                for seat, text in self._sql.execute("SELECT seat, fingerprints FROM versions")
            }

    def standings(self, plan: Plan | None = None) -> Standings:
        standings = Standings(plan or self.plan)
        if not self.begun:
            return standings
        with self._decoding():
            for round_, board, seats in self._sql.execute("SELECT * FROM pairings ORDER BY 1, 2"):
                standings.pairings.append(Pairing(round_, board, tuple(json.loads(seats))))
            for row in self._sql.execute(f"SELECT {_RESULT} FROM games ORDER BY finish"):
                standings.add(_result(row))
            if verdict := self._one("SELECT verdict FROM event"):
                standings.verdict = SprtDecision(*json.loads(verdict))
        return standings

    def results(self, offset: int = 0, limit: int = -1) -> Iterator[Result]:
        """In the order in which they finished. A player's versions have names of their own."""
        query = f"SELECT {_RESULT} FROM games WHERE finish > ? ORDER BY finish LIMIT ?"
        with self._decoding():
            yield from map(self._reader(), self._sql.execute(query, (offset, limit)))

    def games(self) -> Iterator[FinishedGame]:
        """In the order of their numbers."""
        return self._finished("ORDER BY number")

    def game(self, number: int) -> FinishedGame | None:
        return (
            next(self._finished("WHERE number = ?", number), None) if 0 < number < 2**63 else None
        )

    def times(self) -> Iterator[tuple[Result, dict[str, tuple[int, float, float]]]]:
        """Each game with its `FinishedGame.times`."""
        with self._decoding():
            read = self._reader()
            for *row, times in self._sql.execute(f"SELECT {_RESULT}, times FROM games"):
                result = read(row)
                game = None if times else self.game(result.number)
                yield result, game.times() if game else json.loads(times)

    def began(self, place: int) -> datetime | None:
        """When a game began, by its place in the order of finishing, from 1."""
        row = self._sql.execute("SELECT record FROM games WHERE finish = ?", (place,)).fetchone()
        with self._decoding():
            return datetime.fromisoformat(json.loads(row[0])["began"]) if row else None

    def pace(self, played: int) -> float | None:
        """The seconds from one game to the next, of late."""
        first = max(played - _PACE_GAMES, 1)
        since, until = self.began(first), self.began(played)
        return (
            (until - since).total_seconds() / (played - first)
            if since and until and since < until
            else None
        )

    def begin(self, plan: Plan, engines: Sequence[Profile], warnings: Sequence[str] = ()) -> None:
        """Store the plan, or the longer one that replaces it, in the present format."""
        is_new = not self.begun
        self._sql.close()
        if is_new:
            _create(Path(os.path.realpath(self.path)), plan)
        self._sql = _connect(self.path)
        self._sql.execute("PRAGMA synchronous = NORMAL")
        migrate(self._sql)
        self.is_running = True
        with self._transaction():
            described = json.dumps([engine[:2] for engine in engines]) if engines else None
            warned = json.dumps(list(dict.fromkeys([*self.warnings, *warnings])))
            query = "UPDATE event SET plan = ?, engines = coalesce(?, engines), warnings = ?"
            self._sql.execute(query, (plan.dumps(), described, warned))

    def set_versions(self, seat: int, fingerprints: list[Fingerprint]) -> None:
        with self._transaction():
            query = "INSERT OR REPLACE INTO versions VALUES (?, ?)"
            self._sql.execute(query, (seat, json.dumps(list(map(as_stored, fingerprints)))))

    def add_round(self, pairings: list[Pairing]) -> None:
        rows = ((*pairing[:2], json.dumps(pairing.seats)) for pairing in pairings)
        with self._transaction():
            self._sql.executemany("INSERT INTO pairings VALUES (?, ?, ?)", rows)

    def add_games(self, games: Sequence[PackedResult], verdict: SprtDecision | None) -> None:
        """May be called from another thread."""
        rows = [(*_row(game.result), game.record, game.times) for game in games]
        with self._transaction():
            self._names = None
            self._sql.executemany(_INSERT, rows)
            if verdict:
                self._sql.execute("UPDATE event SET verdict = ?", (json.dumps(verdict),))

    def _finished(self, clause: str, *values: int) -> Iterator[FinishedGame]:
        with self._decoding():
            read = self._reader()
            for *row, text in self._sql.execute(
                f"SELECT {_RESULT}, record FROM games {clause}", values
            ):
                result = read(row)
                yield FinishedGame(result, _record(result, json.loads(text)))

    def _reader(self) -> Callable[[Any], Result]:
        if self._names is None:
            is_split = any(len(known) > 1 for known in self.versions().values())
            self._names = self.standings().names if is_split or self.is_shared else {}
        names = self._names

        def read(row: Any) -> Result:
            result = _result(row)
            return self._presented(result, [names[side] for side in result.contestants])

        return read if names else _result

    def _presented(self, result: Result, names: list[str]) -> Result:
        """`names` are in the order of the colours."""
        return result._replace(players=dict(zip(result.players, names, strict=True)))

    def _one(self, query: str) -> Any:
        return self._sql.execute(query).fetchone()[0]

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with self._writing, self._sql:
            self._sql.execute("BEGIN IMMEDIATE")
            yield

    @contextmanager
    def _decoding(self) -> Iterator[None]:
        try:
            yield
        except (ValueError, TypeError, LookupError, AttributeError) as error:
            raise TurnwireError(Code.BAD_FILE, f"{self.path}: it is damaged: {error}") from None


def _row(result: Result) -> tuple[object, ...]:
    number, (*place, seats), players, *ending, versions, rules = result
    return (
        number,
        *place,
        json.dumps(seats),
        json.dumps(players),
        *ending,
        json.dumps(versions),
        rules,
    )


def _result(row: Any) -> Result:
    number, round_, board, leg, seats, players, *ending, versions, rules = row
    fixture = Fixture(round_, board, leg, tuple(json.loads(seats)))
    return Result(number, fixture, json.loads(players), *ending)._replace(
        versions=tuple(json.loads(versions)), rules=rules
    )


def _movers(result: Result, terms: dict[str, Any]) -> list[str]:
    """Version 1 does not say who moved. Only the rules can, and without them nobody is named."""
    if "movers" in terms:
        colours = list(result.players)
        return [colours[int(place)] for place in terms["movers"]]
    try:
        game = set_up(terms["ruleset"], Opening(terms["start"], terms["moves"]))
    except TurnwireError:
        return [""] * len(terms["moves"])
    return [ply.player for ply in game.history]


def _record(result: Result, terms: dict[str, Any]) -> Record:
    ruleset, start, book = terms["ruleset"], terms["start"], terms["book"]
    notes = [[None, None]] * book + terms["notes"]
    plies = [
        RecordedPly(mover, move, clock, seconds, Evaluation(*seen) if set(seen) - {None} else None)
        for mover, move, (seconds, clock, *seen) in zip(
            _movers(result, terms), terms["moves"], notes, strict=True
        )
    ]
    known = {"book": book, "began": terms["began"], "claims": terms["claims"]}
    record = Record(ruleset, start, tuple(plies), result.players, **known)
    return record.counted(Outcome(result.winner, result.reason), terms["score"])


def _create(path: Path, plan: Plan) -> None:
    """Whole or not at all. A log left by a deleted event would be taken for this one's."""
    draft = path.with_name(f".{path.name}.turnwire-draft")
    for stale in (draft, f"{draft}-journal", f"{draft}-wal", f"{path}-wal", f"{path}-shm"):
        Path(stale).unlink(missing_ok=True)
    with closing(_connect(draft, "mode=rwc")) as sql:
        sql.executescript(f"BEGIN; PRAGMA application_id = {_APPLICATION_ID}; {VERSION_1}")
        sql.execute("INSERT INTO event (plan) VALUES (?)", (plan.dumps(),))
        sql.execute("COMMIT")
        migrate(sql)
        sql.execute("PRAGMA journal_mode = WAL")
    draft.replace(path)


def _connect(path: Path, query: str = "mode=rw") -> sqlite3.Connection:
    address = f"{path.absolute().as_uri()}?{query}"
    sql = sqlite3.connect(
        address, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False, uri=True
    )
    try:
        sql.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")
    except sqlite3.Error:
        sql.close()
        raise
    return sql


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        name, cause = getattr(error, "sqlite_errorname", ""), str(error)
        if name == "SQLITE_NOTADB":
            cause = "not a Turnwire event"
        elif name.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
            cause += ". The stored games are safe: make room, and run the same command again"
        raise TurnwireError(Code.BAD_FILE, f"{path}: {cause}") from None


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """The lock is on a file beside it, since on some systems it would hinder SQLite's own."""
    lock = Path(f"{os.path.realpath(path)}-lock")
    with try_lock(lock, path) as held:
        if not held:
            raise TurnwireError(Code.FORBIDDEN, f"{path}: another manager is running it")
        try:
            yield
        finally:
            with suppress(OSError):
                lock.unlink()
