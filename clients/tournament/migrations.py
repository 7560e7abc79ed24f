"""The versions of an event's file, and the steps from each to the next."""

import json
import sqlite3

from turnwire.clients.tournament.results import Opening

FORMAT_VERSION = 3
VERSION_1 = """
PRAGMA user_version = 1;
CREATE TABLE event (plan TEXT NOT NULL, verdict TEXT);
CREATE TABLE pairings (
    round INTEGER NOT NULL, board INTEGER NOT NULL, seats TEXT NOT NULL,
    PRIMARY KEY (round, board));
CREATE TABLE games (
    finish INTEGER PRIMARY KEY, number INTEGER NOT NULL UNIQUE,
    round INTEGER NOT NULL, board INTEGER NOT NULL, leg INTEGER NOT NULL, seats TEXT NOT NULL,
    players TEXT NOT NULL, winner TEXT, reason TEXT NOT NULL, detail TEXT NOT NULL,
    culprit TEXT, dispute TEXT NOT NULL, plies INTEGER NOT NULL, seconds REAL NOT NULL,
    fingerprint BLOB NOT NULL, record TEXT NOT NULL,
    UNIQUE (round, board, leg));
"""
_COLUMNS = (
    (2, "event", "engines", "TEXT", "NULL"),
    (2, "games", "last_lines", "TEXT NOT NULL DEFAULT ''", "''"),
    (2, "games", "opening", "TEXT NOT NULL DEFAULT ''", "opening_of(record)"),
    (2, "games", "times", "TEXT", "NULL"),
    (3, "event", "warnings", "TEXT NOT NULL DEFAULT '[]'", "'[]'"),
    (3, "games", "machine", "TEXT NOT NULL DEFAULT ''", "''"),
    (3, "games", "versions", "TEXT NOT NULL DEFAULT '[]'", "'[]'"),
    (3, "games", "rules", "INTEGER NOT NULL DEFAULT 1", "1"),
)
"""The version that added each column, its table, its name, its type, and its value in old rows.

A game of version 1 stays without `times`, and its record without `movers`.
"""
_VERSIONS = "TABLE versions (seat INTEGER PRIMARY KEY, fingerprints TEXT NOT NULL)"


def view(sql: sqlite3.Connection) -> None:
    """Let this connection read an older file as if it were of the present format."""
    if (version := _prepare(sql)) == FORMAT_VERSION:
        return
    sql.execute(f"CREATE TEMP {_VERSIONS}")
    for table in ("event", "games"):
        added = [
            f"{value} AS {name}"
            for since, owner, name, _, value in _COLUMNS
            if owner == table and since > version
        ]
        sql.execute(f"CREATE TEMP VIEW {table} AS SELECT *, {', '.join(added)} FROM main.{table}")


def migrate(sql: sqlite3.Connection) -> None:
    """Bring a file to the present format, within the caller's transaction."""
    if (version := _prepare(sql)) == FORMAT_VERSION:
        return
    sql.execute(f"CREATE {_VERSIONS}")
    for since, table, name, kind, value in _COLUMNS:
        if since > version:
            sql.execute(f"ALTER TABLE {table} ADD {name} {kind}")
            sql.execute(f"UPDATE {table} SET {name} = {value} WHERE {name} IS NOT {value}")
    sql.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


def _prepare(sql: sqlite3.Connection) -> int:
    """Returns the file's version."""
    sql.create_function("opening_of", 1, _opening_of, deterministic=True)
    return int(sql.execute("PRAGMA user_version").fetchone()[0])


def _opening_of(record: str) -> str:
    terms = json.loads(record)
    return str(Opening(terms["start"], terms["moves"][: terms["book"]]))
