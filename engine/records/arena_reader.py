"""Opens an arena's SQLite file, and reads its finished games for exports and rating lists.

The tables are defined in `server/arena/store/schema.py`. Finished games are stored alike in every
version, and reading them needs no rules.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from turnwire.engine.records.codec import decode_from_arena
from turnwire.engine.records.record import VOID, Record
from turnwire.engine.support.sqlite import DatabaseFormat, fetch_value
from turnwire.protocol.values import Outcome

ARENA_FORMAT = DatabaseFormat("arena", b"TnWa", version=3, timeout=10)
is_arena = ARENA_FORMAT.recognises

_PLAYED = "reason != 'aborted'"
_BATCH_GAMES = 200


class ArenaGame(NamedTuple):
    record: Record
    ladder: str | None
    """None for a game that was on no ladder."""
    rated: bool
    """Whether it was played for rating. If it has been voided since, its outcome says so."""


def open_arena(path: Path | None, *, create: bool = False) -> sqlite3.Connection:
    """Opens an arena's file, with rows read by name. `create` accepts a missing or empty file."""
    sql = ARENA_FORMAT.open(path, "mode=rwc" if create else "mode=rw", may_be_empty=create)
    sql.row_factory = sqlite3.Row
    return sql


def read_finished(path: Path) -> Iterator[ArenaGame]:
    """Yields the games that had ended when reading began, in the order in which they ended.

    They are fetched in batches, because a running arena's log grows while a cursor is open.
    """
    query = (
        "SELECT finish, winner, reason, record, ladder, json_extract(heading, '$.rated') AS rated "
        f"FROM games WHERE {_PLAYED} AND finish > ? AND finish <= ? ORDER BY finish LIMIT ?"
    )
    with closing(open_arena(path)) as sql, ARENA_FORMAT.explaining_errors(path):
        done, last = 0, fetch_value(sql, "SELECT max(finish) FROM games")
        while rows := sql.execute(query, [done, last, _BATCH_GAMES]).fetchall():
            done = rows[-1]["finish"]
            for row in rows:
                yield ArenaGame(finished_record(row), row["ladder"], bool(row["rated"]))


def finished_games(path: Path) -> Iterator[Record]:
    return (game.record for game in read_finished(path))


def rulesets_played(path: Path) -> list[str]:
    query = f"SELECT DISTINCT json_extract(heading, '$.ruleset') FROM games WHERE {_PLAYED}"
    with closing(open_arena(path)) as sql, ARENA_FORMAT.explaining_errors(path):
        return [ruleset for [ruleset] in sql.execute(query)]


def finished_record(row: sqlite3.Row) -> Record:
    """Returns the record in a row of `games`. Voiding a game changes only the row's outcome."""
    record, outcome = decode_from_arena(row["record"]), Outcome(row["winner"], row["reason"])
    return replace(record, outcome=outcome, margin=None if outcome == VOID else record.margin)
