"""An arena's SQLite file: its tables, and its finished games for whoever reads them."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from turnwire.engine.records.record import VOID, Record, RecordedPly
from turnwire.protocol.errors import Code, TurnwireError
from turnwire.protocol.values import Outcome

FORMAT_VERSION = 2
_APPLICATION_ID = int.from_bytes(b"TnWa")
_BUSY_SECONDS = 10
_PLAYED = "reason != 'aborted'"
_GAMES_A_READ = 200
_VERSION_1 = f"""
PRAGMA application_id = {_APPLICATION_ID};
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
"""
"""A game in progress is a row of `live` and its `steps`. One transaction moves it to `games`, and
rates it. `orders` are the operator's word to a running arena. A game by link is not `listed`. Nor
is an aborted one, which has no `seats` either, and is kept only for its address."""
_VERSION_2 = """
CREATE TABLE results (
    ladder TEXT NOT NULL, finish INTEGER NOT NULL, player TEXT NOT NULL COLLATE NOCASE,
    score REAL NOT NULL, ended REAL NOT NULL,
    rating REAL NOT NULL, deviation REAL NOT NULL, volatility REAL NOT NULL, change REAL NOT NULL,
    PRIMARY KEY (ladder, finish, player)) WITHOUT ROWID;
INSERT INTO results
    SELECT seats.ladder, finish, player,
        coalesce(player = json_extract(heading, '$.players."' || winner || '".name'), 0.5),
        ended, seats.rating, deviation, volatility, change
    FROM seats JOIN ratings USING (player, ladder) JOIN games USING (finish)
    WHERE change IS NOT NULL ORDER BY 1, 2, 3;
CREATE INDEX results_by_player ON results (player, ladder, finish);
CREATE TABLE stale (ladder TEXT PRIMARY KEY, finish INTEGER NOT NULL);
INSERT INTO stale SELECT DISTINCT ladder, 0 FROM results;
UPDATE ratings SET rating = 1500, deviation = 350, volatility = 0.06 WHERE NOT (games OR anchor);
ALTER TABLE seats RENAME TO old_seats;
CREATE TABLE seats (
    player TEXT NOT NULL COLLATE NOCASE, finish INTEGER NOT NULL, ladder TEXT,
    PRIMARY KEY (player, finish)) WITHOUT ROWID;
INSERT INTO seats SELECT player, finish, ladder FROM old_seats;
DROP TABLE old_seats;
CREATE INDEX seats_by_ladder ON seats (player, ladder, finish);
CREATE INDEX anchors ON ratings (ladder) WHERE anchor;
CREATE INDEX players_banned ON players (name) WHERE banned;
CREATE TABLE seeks (id TEXT PRIMARY KEY, seek TEXT NOT NULL, absence REAL NOT NULL);
"""
"""Each rated game that stands has two `results`, with the ratings after it. Those of a ladder
that is `stale` have to be computed again from that game on. `seeks` are those that outlive a
restart, each with the seconds for which its maker has been away."""
_VERSIONS = _VERSION_1, _VERSION_2
"""What makes each version of the one before it. A new file goes through them all."""


class ArenaGame(NamedTuple):
    record: Record
    ladder: str | None
    """None for a game that was on no ladder."""
    rated: bool
    """Whether it was played for rating. If it has been voided, its record's outcome says so."""


def is_arena(path: Path) -> bool:
    """By the header alone, so that another kind of database is left untouched."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(72)[68:] == _APPLICATION_ID.to_bytes(4)
    return False


def open_arena(path: Path | None, *, create: bool = False) -> sqlite3.Connection:
    """With no path, a new one in memory. Rows are read by name, and no transaction is implied.

    `create` is for the holder of the arena's lock. It makes a new file, or upgrades an old one.
    """
    with explained(path):
        sql = _connect(path, "rwc" if create else "rw")
        try:
            if create and not sql.execute("SELECT 1 FROM sqlite_master").fetchone():
                _upgrade(sql)
            _check_format(sql, path)
            if create:
                _upgrade(sql)
                sql.execute("PRAGMA journal_mode = WAL")
        except BaseException:
            sql.close()
            raise
    sql.row_factory = sqlite3.Row
    return sql


def is_current(sql: sqlite3.Connection) -> bool:
    """Whether it has today's format. The finished games of an older one can still be read."""
    return _pragma(sql, "user_version") == FORMAT_VERSION


@contextmanager
def explained(path: Path | None) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        raise TurnwireError(Code.BAD_FILE, f"{path}: {error}") from None


def read_finished(path: Path) -> Iterator[ArenaGame]:
    """The games that had ended when the first was read, in that order. It needs no rules.

    A few are read at a time, since an open cursor would make a running arena's log grow for as
    long as the reader dawdled.
    """
    query = (
        "SELECT finish, winner, reason, record, ladder, json_extract(heading, '$.rated') AS rated "
        f"FROM games WHERE {_PLAYED} AND finish > ? AND finish <= ? ORDER BY finish LIMIT ?"
    )
    with closing(open_arena(path)) as sql, explained(path):
        done, [[last]] = 0, sql.execute("SELECT max(finish) FROM games")
        while rows := sql.execute(query, [done, last, _GAMES_A_READ]).fetchall():
            done = rows[-1]["finish"]
            for row in rows:
                yield ArenaGame(finished_record(row), row["ladder"], bool(row["rated"]))


def finished_games(path: Path) -> Iterator[Record]:
    return (game.record for game in read_finished(path))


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
        dead, plies = fields.pop("dead"), tuple(RecordedPly(*ply) for ply in fields.pop("plies"))
        return Record(**fields, plies=plies, dead=None if dead is None else tuple(dead))
    except (ValueError, TypeError, LookupError, AttributeError):
        raise TurnwireError(Code.BAD_FILE, "a game in the arena's file is damaged") from None


def _connect(path: Path | None, mode: str) -> sqlite3.Connection:
    address = f"{path.absolute().as_uri()}?mode={mode}" if path else ":memory:"
    return sqlite3.connect(
        address, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False, uri=True
    )


def _upgrade(sql: sqlite3.Connection) -> None:
    """It is one transaction, so a failure leaves the file as it was."""
    if steps := "".join(_VERSIONS[_pragma(sql, "user_version") :]):
        sql.executescript(f"BEGIN; {steps} PRAGMA user_version = {FORMAT_VERSION}; COMMIT;")


def _check_format(sql: sqlite3.Connection, path: Path | None) -> None:
    if _pragma(sql, "application_id") != _APPLICATION_ID:
        raise TurnwireError(Code.BAD_FILE, f"{path}: not a Turnwire arena")
    if (version := _pragma(sql, "user_version")) > FORMAT_VERSION:
        cause = f"its format is version {version}, and this Turnwire reads {FORMAT_VERSION}"
        raise TurnwireError(Code.BAD_FILE, f"{path}: {cause}")


def _pragma(sql: sqlite3.Connection, name: str) -> int:
    return int(sql.execute(f"PRAGMA {name}").fetchone()[0])
