"""Games in the arena's file: storing their start and end, and restoring them after a kill."""

import json
import sqlite3
import time
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, Self

from turnwire.engine.contest.contest import ABORTED
from turnwire.engine.contest.terms import Phase, State
from turnwire.engine.records.arena_reader import finished_record
from turnwire.engine.records.codec import decode_from_arena, decode_plies, encode_for_arena
from turnwire.engine.records.record import VOID, Record, versioned
from turnwire.engine.support.sqlite import fetch_value
from turnwire.protocol.native.fields import Fields
from turnwire.protocol.values import Outcome
from turnwire.server.arena.accounts.players import require_player
from turnwire.server.arena.members import GUEST, Member
from turnwire.server.arena.plan import Timing
from turnwire.server.arena.store import ratings, steps
from turnwire.server.arena.store.arena_store import Sql

_ADD_SEAT = "INSERT INTO seats VALUES (?, ?, ?)"


class GameHeader(NamedTuple):
    """What is fixed when a game begins. The arena's file stores it as a JSON object."""

    id: str
    ruleset: str
    ladder: str | None
    rated: bool
    timing: Timing
    players: dict[str, Fields]
    """Each player's public profile (name, kind, rating and any version), by colour."""
    holders: dict[str, str]
    """The key of the member who holds each seat, by colour."""
    private: bool = False
    """Whether only those who have its link can find it."""

    @classmethod
    def from_json(cls, text: str) -> Self:
        fields = json.loads(text)
        return cls(timing=Timing(*fields.pop("pace")), **fields)

    def to_json(self) -> str:
        fields = self._asdict()
        fields["pace"] = fields.pop("timing")  # the key that arena files use
        return json.dumps(fields)

    def public(self) -> Fields:
        """Returns the fields that anyone may see."""
        keys = "id", "ruleset", "ladder", "rated", "players"
        return {key: getattr(self, key) for key in keys} | self.timing._asdict()

    @property
    def recorded_names(self) -> dict[str, str]:
        """The names in the game's record. No rating list should pool the versions of a bot."""
        return {
            colour: versioned(one["name"], one["version"]) if "version" in one else one["name"]
            for colour, one in self.players.items()
        }

    def with_player(self, colour: str, key: str, profile: Fields) -> Self:
        """Returns the header with someone else in one of its seats."""
        players, holders = self.players | {colour: profile}, self.holders | {colour: key}
        return self._replace(players=players, holders=holders)

    def version_of(self, colour: str) -> int:
        """Returns the version of the uploaded bot that has this seat, or 0 for any other player."""
        return int(self.players[colour].get("version", 0))

    def colour_of(self, key: str | None) -> str | None:
        for colour, holder in self.holders.items():
            if holder == key:
                return colour
        return None


class GameChange(NamedTuple):
    """One change to a game in progress. It is stored in the table `steps`, as a JSON list."""

    kept: int
    """How many of the earlier plies remain."""
    added: Sequence[Sequence[object]]
    """The new plies, as `encode_plies` gives them."""
    state: State
    dead: Sequence[str] | None
    running_since: float | None
    """The Unix time of the change, or None if the clocks were stopped."""


def begin(sql: Sql, header: GameHeader, record: Record) -> None:
    row = [header.id, header.to_json(), encode_for_arena(record)]
    sql.execute("INSERT INTO live VALUES (?, ?, ?)", row)
    sql.execute("DELETE FROM seeks WHERE id = ?", [header.id])


def note_alive(sql: Sql) -> None:
    """Stores the time, so that no player is charged for what passes after a kill."""
    sql.execute("UPDATE arena SET last_alive = ?", [time.time()])


def unfinished(sql: Sql) -> list[tuple[GameHeader, Record, State, int]]:
    """Returns the games in progress, each with its count of steps."""
    rows = sql.execute("SELECT * FROM live").fetchall()
    steps_of = steps.read(sql, [row["id"] for row in rows])
    return [_apply_steps(sql, row, steps_of[row["id"]]) for row in rows]


def unfinished_of(sql: Sql, name: str) -> list[str]:
    """Returns the ids of an account's games in progress, including any that cannot be restored."""
    query = "SELECT live.id FROM live, json_each(heading, '$.holders') WHERE value = ?"
    return [game for [game] in sql.execute(query, [name.lower()])]


def _apply_steps(
    sql: Sql, row: sqlite3.Row, texts: Sequence[str]
) -> tuple[GameHeader, Record, State, int]:
    """Applies a live game's steps. The player on turn is charged until the arena was last alive."""
    alive = fetch_value(sql, "SELECT last_alive FROM arena")
    record, state = decode_from_arena(row["record"]), State(Phase.PLAYING, 0.0, (), ())
    plies, dead = list(record.plies), None
    for text in texts:
        kept, added, (phase, used, *rest), dead, since = json.loads(text)
        plies[kept:] = decode_plies(added)
        state = State(Phase(phase), used + (max(alive - since, 0) if since else 0), *rest)
    record = replace(record, plies=tuple(plies), dead=None if dead is None else tuple(dead))
    return GameHeader.from_json(row["heading"]), record, state, len(texts)


def finish(
    sql: Sql, header: GameHeader, record: Record, outcome: Outcome
) -> tuple[dict[str, int], ratings.Rated]:
    """Stores a finished game and rates it. Returns each player's count of games and new rating."""
    ended, rated, totals = time.time(), {}, {}
    row = [header.id, header.ladder, outcome.winner, outcome.reason, len(record.plies), ended]
    row.append(outcome != ABORTED and not header.private)
    number = sql.execute(
        "INSERT INTO games VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [*row, header.to_json(), encode_for_arena(record)],
    ).lastrowid
    assert number
    if header.rated and header.ladder and outcome not in (ABORTED, VOID):
        scores = {
            (profile["name"], header.version_of(colour)): (
                float(colour == outcome.winner) if outcome.winner else 0.5
            )
            for colour, profile in header.players.items()
        }
        rated = ratings.rate(sql, header.ladder, number, ended, scores)
    for colour, profile in header.players.items():
        if profile["kind"] == GUEST:
            sql.execute(_ADD_SEAT, [header.holders[colour], number, header.ladder])
        elif outcome != ABORTED:
            totals[profile["name"]] = _credit(sql, profile["name"], number, header.ladder)
    sql.execute("DELETE FROM live WHERE id = ?", [header.id])
    return totals, rated


def _credit(sql: Sql, name: str, number: int, ladder: str | None) -> int:
    """Lists a finished game under an account, and returns how many games the account has."""
    sql.execute(_ADD_SEAT, [name, number, ladder])
    sql.execute("UPDATE players SET games = games + 1 WHERE name = ?", [name])
    return int(require_player(sql, name)["games"])


def hand_over(sql: Sql, guest: Member, account: Member, live: Sequence[GameHeader]) -> int:
    """Gives an account a guest's finished games, and stores the new headers of its `live` ones.

    A game between the two stays the guest's. Returns how many games the account has now.
    """
    for header in live:
        _store_players(sql, "live", header)
    query = "SELECT finish, reason, heading FROM seats JOIN games USING (finish) WHERE player = ?"
    for number, reason, text in sql.execute(query, [guest.key]).fetchall():
        header = GameHeader.from_json(text)
        if (colour := header.colour_of(guest.key)) and not header.colour_of(account.key):
            _store_players(sql, "games", header.with_player(colour, account.key, account.profile()))
            sql.execute("DELETE FROM seats WHERE player = ? AND finish = ?", [guest.key, number])
            if reason != ABORTED.reason:
                _credit(sql, account.name, number, header.ladder)
    return int(require_player(sql, account.name)["games"])


def _store_players(sql: Sql, table: str, header: GameHeader) -> None:
    """Replaces a stored game's header, and the names in its record."""
    text = fetch_value(sql, f"SELECT record FROM {table} WHERE id = ?", header.id)
    record = replace(decode_from_arena(text), players=header.recorded_names)
    row = [header.to_json(), encode_for_arena(record), header.id]
    sql.execute(f"UPDATE {table} SET heading = ?, record = ? WHERE id = ?", row)


def finished(sql: Sql, game: str) -> tuple[GameHeader, Record, dict[str, float]] | None:
    """Returns a finished game, with the changes of rating that it made, by colour."""
    row = sql.execute("SELECT * FROM games WHERE id = ?", [game]).fetchone()
    if row is None:
        return None
    header = GameHeader.from_json(row["heading"])
    query = "SELECT player, change FROM results WHERE ladder = ? AND finish = ?"
    moved = dict(sql.execute(query, [row["ladder"], row["finish"]]).fetchall())
    changes = {colour: moved[one["name"]] for colour, one in header.players.items() if moved}
    return header, finished_record(row), changes


def void(sql: Sql, game: str) -> None:
    """Makes a game count for nobody, without its rules. The caller must then call `rate_again`.

    If a running arena is playing the game, the game must be ended there first.
    """
    if row := sql.execute("SELECT * FROM live WHERE id = ?", [game]).fetchone():
        header, record, *_ = _apply_steps(sql, row, steps.read(sql, [game])[game])
        finish(sql, header, replace(record, dead=None), VOID)
    query = "SELECT ladder, finish FROM games WHERE id = ? AND reason != ?"
    if row := sql.execute(query, [game, ABORTED.reason]).fetchone():
        sql.execute("UPDATE games SET winner = NULL, reason = ? WHERE id = ?", [VOID.reason, game])
        ratings.remove_game(sql, row["ladder"], row["finish"])


def forget_all_but(sql: Sql, latest: int) -> None:
    """Deletes the finished games, except for that many of the latest."""
    old = "WHERE finish <= (SELECT max(finish) FROM games) - ?"
    for table in ("seats", "games"):
        sql.execute(f"DELETE FROM {table} {old}", [latest])
