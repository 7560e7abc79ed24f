"""The versions of an event's file, and the steps from each to the next."""

import json
import sqlite3
from dataclasses import replace

from turnwire.clients.tournament.plan import Plan, distinct
from turnwire.clients.tournament.results import Opening
from turnwire.engine.support.redaction import conceal, conceal_traffic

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
_CLEANED = {
    "event": {"plan": "concealed_plan(plan)", "engines": "concealed_engines(engines)"},
    "games": {
        "players": "concealed_players(players)",
        **{column: f"concealed({column})" for column in ("detail", "dispute", "last_lines")},
    },
}
"""Before version 3, these columns held `env.` values, and options that may be secrets."""


def view(sql: sqlite3.Connection) -> None:
    """Let this connection read an older file as if it were of the present format."""
    if (version := _prepare(sql)) == FORMAT_VERSION:
        return
    sql.execute(f"CREATE TEMP {_VERSIONS}")
    for table, cleaned in _CLEANED.items():
        stored = [row[1] for row in sql.execute(f"PRAGMA main.table_info({table})")]
        columns = {name: cleaned.get(name, name) for name in stored}
        for since, owner, name, _, value in _COLUMNS:
            if owner == table and since > version:
                columns[name] = value
        listed = ", ".join(f"{value} AS {name}" for name, value in columns.items())
        sql.execute(f"CREATE TEMP VIEW {table} AS SELECT {listed} FROM main.{table}")


def migrate(sql: sqlite3.Connection) -> None:
    """Bring a file to the present format, wholly or not at all."""
    if (version := _prepare(sql)) == FORMAT_VERSION:
        return
    sql.execute("PRAGMA secure_delete = ON")
    with sql:
        sql.execute("BEGIN IMMEDIATE")
        sql.execute(f"CREATE {_VERSIONS}")
        for since, table, name, kind, value in _COLUMNS:
            if since > version:
                sql.execute(f"ALTER TABLE {table} ADD {name} {kind}")
                sql.execute(f"UPDATE {table} SET {name} = {value} WHERE {name} IS NOT {value}")
        for table, cleaned in _CLEANED.items():
            for name, value in cleaned.items():
                sql.execute(f"UPDATE {table} SET {name} = {value} WHERE {name} IS NOT {value}")
        sql.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
    sql.execute("VACUUM")  # unused pages may hold a plan that was replaced long ago
    sql.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def _prepare(sql: sqlite3.Connection) -> int:
    """Returns the file's version. For an older one, it defines the functions that are needed."""
    version = int(sql.execute("PRAGMA user_version").fetchone()[0])
    if version < FORMAT_VERSION:
        secrets = _OldSecrets(Plan.loads(sql.execute("SELECT plan FROM main.event").fetchone()[0]))
        sql.create_function("opening_of", 1, _opening_of)
        sql.create_function("concealed", 1, secrets.text)
        sql.create_function("concealed_plan", 1, secrets.plan)
        sql.create_function("concealed_players", 1, secrets.players)
        sql.create_function("concealed_engines", 1, secrets.engines)
    return version


class _OldSecrets:
    """Rewrites the values of an older file as they would be stored today."""

    def __init__(self, plan: Plan) -> None:
        for player in plan.players:
            player.learn_secrets()
        names = distinct(list(map(conceal, plan.names)))
        self._names = dict(zip(plan.names, names, strict=True))
        players = tuple(replace(p, name=self._names[p.name]) for p in plan.players)
        self._plan = replace(plan, players=players).dumps()

    def text(self, text: str) -> str:
        return text and conceal_traffic(text)

    def plan(self, _: str) -> str:
        return self._plan

    def players(self, text: str) -> str:
        return json.dumps({colour: self._names[name] for colour, name in json.loads(text).items()})

    def engines(self, text: str | None) -> str | None:
        return text and json.dumps([[self.text(name), own] for name, own in json.loads(text)])


def _opening_of(record: str) -> str:
    terms = json.loads(record)
    return str(Opening(terms["start"], terms["moves"][: terms["book"]]))
