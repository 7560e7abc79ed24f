"""The tables of an arena's file, and the migrations from each version to the next.

- A game in progress is a row of `live`, and its changes are rows of `steps`. When it ends, one
  transaction moves it to `games` and rates it, and its steps are left for `steps.py` to sweep. The
  column `heading` holds its `GameHeader`.
- `seats` finds the games of an account. A game that was arranged by a link is not `listed`. An
  aborted game is not listed and has no seats, and is kept only so that its address still works.
  A guest's games, aborted or not, have seats under the guest's key until an account takes them.
- Each rated game that has not been voided has two `results`, with the ratings after it. A row of
  `stale` says that a ladder's results must be computed again, from that game on.
- `bots` are the players that have been uploaded. Each has an `owner`, which may be itself, and the
  `version` that plays now. Version 0 stands for any player that is not an upload. A result names
  the version that earned it, and `ratings` are those of the version that plays now.
- Each of the `uploads` has a folder of its `id` for as long as its `size` is not 0. `bot_logs` has
  what a bot printed in its latest games.
- `orders` are the operator's commands to a running arena.
- `seeks` are those that outlive a restart, each with the seconds for which its maker has been away.

Clients read finished games with `engine/records/arena_reader.py`, since they may not import the
server. A new version must also be stated there, in `ARENA_FORMAT`.
"""

import sqlite3
from pathlib import Path

from turnwire.engine.records.arena_reader import ARENA_FORMAT, open_arena

_VERSION_1 = """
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
_VERSION_2 = """
CREATE TABLE results (
    ladder TEXT NOT NULL, finish INTEGER NOT NULL, player TEXT NOT NULL COLLATE NOCASE,
    score REAL NOT NULL, ended REAL NOT NULL, version INTEGER NOT NULL,
    rating REAL NOT NULL, deviation REAL NOT NULL, volatility REAL NOT NULL, change REAL NOT NULL,
    PRIMARY KEY (ladder, finish, player)) WITHOUT ROWID;
INSERT INTO results
    SELECT seats.ladder, finish, player,
        coalesce(player = json_extract(heading, '$.players."' || winner || '".name'), 0.5),
        ended, 0, seats.rating, deviation, volatility, change
    FROM seats JOIN ratings USING (player, ladder) JOIN games USING (finish)
    WHERE change IS NOT NULL ORDER BY 1, 2, 3;
CREATE INDEX results_by_player ON results (player, ladder, version, finish);
CREATE TABLE stale (ladder TEXT PRIMARY KEY, finish INTEGER NOT NULL);
INSERT INTO stale SELECT DISTINCT ladder, 0 FROM results;
UPDATE ratings SET rating = 1500, deviation = 350, volatility = 0.06 WHERE NOT (games OR anchor);
ALTER TABLE seats RENAME TO old_seats;
CREATE TABLE seats (
    player TEXT NOT NULL COLLATE NOCASE, finish INTEGER NOT NULL, ladder TEXT,
    PRIMARY KEY (player, finish)) WITHOUT ROWID;
INSERT INTO seats SELECT player, finish, ladder FROM old_seats;
INSERT INTO seats SELECT value, finish, ladder FROM games, json_each(heading, '$.holders')
    WHERE value LIKE '~%';
DROP TABLE old_seats;
CREATE INDEX seats_by_ladder ON seats (player, ladder, finish);
CREATE INDEX anchors ON ratings (ladder) WHERE anchor;
CREATE INDEX players_banned ON players (name) WHERE banned;
CREATE TABLE seeks (id TEXT PRIMARY KEY, seek TEXT NOT NULL, absence REAL NOT NULL);
CREATE TABLE bots (
    name TEXT PRIMARY KEY COLLATE NOCASE, owner TEXT NOT NULL COLLATE NOCASE,
    version INTEGER NOT NULL DEFAULT 0, last_version INTEGER NOT NULL DEFAULT 0, fingerprint TEXT);
CREATE INDEX bots_by_owner ON bots (owner);
CREATE TABLE uploads (
    id TEXT NOT NULL UNIQUE, bot TEXT NOT NULL COLLATE NOCASE, file TEXT NOT NULL,
    received REAL NOT NULL, state TEXT NOT NULL, size INTEGER NOT NULL,
    version INTEGER, build TEXT, cause TEXT, log TEXT);
CREATE INDEX uploads_by_bot ON uploads (bot);
CREATE INDEX uploads_on_disk ON uploads (bot, size) WHERE size;
CREATE TABLE bot_logs (
    bot TEXT NOT NULL COLLATE NOCASE, game TEXT NOT NULL, version INTEGER NOT NULL,
    result TEXT NOT NULL, cause TEXT, log TEXT NOT NULL);
CREATE INDEX bot_logs_by_bot ON bot_logs (bot);
"""
_VERSION_3 = """
ALTER TABLE steps RENAME TO old_steps;
CREATE TABLE steps (game TEXT NOT NULL, number INTEGER PRIMARY KEY, step TEXT NOT NULL);
INSERT INTO steps SELECT game, NULL, step FROM old_steps ORDER BY game, number;
DROP TABLE old_steps;
"""
MIGRATIONS = _VERSION_1, _VERSION_2, _VERSION_3


def create_or_migrate(path: Path | None) -> sqlite3.Connection:
    """Opens an arena's file in the present format. The caller must hold the arena's lock.

    Without a path, the database is a new one in memory.
    """
    sql = open_arena(path, create=True)
    try:
        with ARENA_FORMAT.explaining_errors(path):
            ARENA_FORMAT.migrate(sql, MIGRATIONS)
            sql.execute("PRAGMA journal_mode = WAL")
    except BaseException:
        sql.close()
        raise
    return sql
