"""The table `steps`, which is a log of the changes to all the games in progress.

It has no index by game, so that the steps of one commit share a page, whichever games they are
of. The steps of a game that has ended are therefore not looked up, but swept away in passing.
"""

import json
from collections.abc import Callable, Sequence
from functools import partial
from sqlite3 import Connection

_SWEPT_FOR_A_STEP = 3
"""The rows that are looked at for each dead step. So about a third of the rows at most are dead."""
_LONGEST_SWEEP = 2000
"""In rows. Moves wait for a sweep."""


def add(sql: Connection, steps: str) -> None:
    """Appends a JSON object of steps by game. One statement wins back the GIL only once."""
    sql.execute("INSERT INTO steps SELECT key, NULL, value FROM json_each(?)", [steps])


def read(sql: Connection, games: Sequence[str]) -> dict[str, list[str]]:
    """Returns the steps of these games, in order. This scans the whole table."""
    steps: dict[str, list[str]] = {game: [] for game in games}
    is_wanted = "game IN (SELECT value FROM json_each(?))"
    query = f"SELECT game, step FROM steps WHERE {is_wanted} ORDER BY number"
    for game, step in sql.execute(query, [json.dumps(games)]):
        steps[game].append(step)
    return steps


class Sweeper:
    """Goes round and round the table, at the pace at which steps die, and deletes the dead ones."""

    def __init__(self) -> None:
        self._owed = 0
        self._swept = 0
        """The number of the last row that was looked at."""

    def owe(self, dead_steps: int) -> None:
        self._owed += _SWEPT_FOR_A_STEP * dead_steps

    def take(self) -> Callable[[Connection], None] | None:
        """Returns the next sweep, if one is owed."""
        rows = min(self._owed, _LONGEST_SWEEP)
        self._owed -= rows
        return partial(self._sweep, rows) if rows else None

    def _sweep(self, rows: int, sql: Connection) -> None:
        next_rows = "SELECT number FROM steps WHERE number > ? ORDER BY number LIMIT ?"
        query = f"SELECT coalesce(max(number), 0), count(*) FROM ({next_rows})"
        [(last, found)] = sql.execute(query, [self._swept, rows])
        is_dead = "game NOT IN (SELECT id FROM live)"
        sql.execute(
            f"DELETE FROM steps WHERE number > ? AND number <= ? AND {is_dead}", [self._swept, last]
        )
        self._swept = last if found == rows else 0
