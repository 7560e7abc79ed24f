"""An arena's SQLite file: its tables, and its finished games for whoever reads them."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from turnwire.engine.records.record import VOID, Entry, Record
from turnwire.protocol.errors import Code, TurnwireError
from turnwire.protocol.values import Outcome

FORMAT_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"TnWa")
_BUSY_SECONDS = 10
_PLAYED = "reason != 'aborted'"
_TABLES = f"""
BEGIN;
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE arena (sign_up INTEGER NOT NULL, last_alive REAL NOT NULL);
INSERT INTO arena VALUES (1, 0);
CREATE TABLE orders (number INTEGER PRIMARY KEY, kind TEXT NOT NULL, subject TEXT NOT NULL);
CREATE TABLE ladders (name TEXT PRIMARY KEY, ruleset TEXT NOT NULL);
CREATE TABLE players (
    name TEXT PRIMARY KEY COLLATE NOCASE, kind TEXT NOT NULL, password TEXT,
    banned INTEGER NOT NULL DEFAULT 0, games INTEGER NOT NULL DEFAULT 0);
CREATE TABLE logins (digest TEXT NOT NULL UNIQUE, player TEXT NOT NULL COLLATE NOCASE);
CREATE INDEX logins_by_player ON logins (player);
CREATE TABLE ratings (
    player TEXT NOT NULL COLLATE NOCASE, ladder TEXT NOT NULL,
    rating REAL NOT NULL, deviation REAL NOT NULL, volatility REAL NOT NULL,
    games INTEGER NOT NULL DEFAULT 0, played REAL NOT NULL, anchor INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (player, ladder));
CREATE INDEX ratings_by_rank ON ratings (ladder, rating DESC);
CREATE TABLE live (id TEXT PRIMARY KEY, heading TEXT NOT NULL, record TEXT NOT NULL);
CREATE TABLE steps (
    game TEXT NOT NULL, number INTEGER NOT NULL, step TEXT NOT NULL,
    PRIMARY KEY (game, number)) WITHOUT ROWID;
CREATE TABLE games (
    finish INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, ladder TEXT, winner TEXT,
    reason TEXT NOT NULL, plies INTEGER NOT NULL, ended REAL NOT NULL,
    listed INTEGER NOT NULL, heading TEXT NOT NULL, record TEXT NOT NULL);
CREATE INDEX games_listed ON games (finish) WHERE listed;
CREATE INDEX games_by_ladder ON games (ladder, finish) WHERE listed;
CREATE TABLE seats (
    player TEXT NOT NULL COLLATE NOCASE, finish INTEGER NOT NULL, ladder TEXT,
    rating REAL, change REAL, PRIMARY KEY (player, finish)) WITHOUT ROWID;
CREATE INDEX seats_by_ladder ON seats (player, ladder, finish);
COMMIT;
"""
"""A game in progress is a row of `live` and its `steps`. One transaction moves it to `games`, and
rates it. `orders` are the operator's word to a running arena. A game by link is not `listed`. Nor
is an aborted one, which has no `seats` either, and is kept only for its address."""


def is_arena(path: Path) -> bool:
    """By the header alone, so that another kind of database is left untouched."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(72)[68:] == _APPLICATION_ID.to_bytes(4)
    return False


def open_arena(path: Path | None, *, create: bool = False) -> sqlite3.Connection:
    """With no path, a new one in memory. Rows are read by name, and no transaction is implied."""
    with explained(path):
        sql = _connect(path, "rwc" if create else "rw")
        try:
            if create and not sql.execute("SELECT 1 FROM sqlite_master").fetchone():
                sql.executescript(_TABLES)
            _check_format(sql, path)
            if create:
                sql.execute("PRAGMA journal_mode = WAL")
        except BaseException:
            sql.close()
            raise
    sql.row_factory = sqlite3.Row
    return sql


@contextmanager
def explained(path: Path | None) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        raise TurnwireError(Code.BAD_FILE, f"{path}: {error}") from None


def finished_games(path: Path) -> Iterator[Record]:
    """In the order of their ending, as they stood when the first was read. It needs no rules."""
    with closing(open_arena(path)) as sql, explained(path):
        query = f"SELECT winner, reason, record FROM games WHERE {_PLAYED} ORDER BY finish"
        yield from map(finished_record, sql.execute(query))


def rulesets_played(path: Path) -> list[str]:
    with closing(open_arena(path)) as sql, explained(path):
        query = "SELECT DISTINCT json_extract(heading, '$.ruleset') FROM games WHERE " + _PLAYED
        return [ruleset for [ruleset] in sql.execute(query)]


def finished_record(row: sqlite3.Row) -> Record:
    """The row has the last word on the result, since a game may be voided."""
    record, outcome = unpack(row["record"]), Outcome(row["winner"], row["reason"])
    return replace(record, outcome=outcome, margin=None if outcome == VOID else record.margin)


def pack(record: Record) -> str:
    kept = ("ruleset", "start", "players", "margin", "tags", "dead", "book", "began", "score")
    fields = {key: getattr(record, key) for key in kept}
    return json.dumps(fields | {"plies": [ply[:4] for ply in record.plies]}, separators=(",", ":"))


def unpack(text: str) -> Record:
    try:
        fields = json.loads(text)
        dead, plies = fields.pop("dead"), tuple(Entry(*ply) for ply in fields.pop("plies"))
        return Record(**fields, plies=plies, dead=None if dead is None else tuple(dead))
    except (ValueError, TypeError, LookupError, AttributeError):
        raise TurnwireError(Code.BAD_FILE, "a game in the arena's file is damaged") from None


def _connect(path: Path | None, mode: str) -> sqlite3.Connection:
    address = f"{path.absolute().as_uri()}?mode={mode}" if path else ":memory:"
    return sqlite3.connect(
        address, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False, uri=True
    )


def _check_format(sql: sqlite3.Connection, path: Path | None) -> None:
    if _pragma(sql, "application_id") != _APPLICATION_ID:
        raise TurnwireError(Code.BAD_FILE, f"{path}: not a Turnwire arena")
    if (version := _pragma(sql, "user_version")) > FORMAT_VERSION:
        cause = f"its format is version {version}, and this Turnwire reads {FORMAT_VERSION}"
        raise TurnwireError(Code.BAD_FILE, f"{path}: {cause}")


def _pragma(sql: sqlite3.Connection, name: str) -> int:
    return int(sql.execute(f"PRAGMA {name}").fetchone()[0])
