"""The columns of the standings, in the terminal, on the page and in CSV.

To add a column, add a line to `PLAYER_COLUMNS`, or for puzzles to `SOLVER_COLUMNS`:

    StandingsColumn("decisive", "Decisive", compute=lambda row: row["wins"] + row["losses"]),

A row has the figures of the `table` that `turnwire report --json` prints. A figure that cannot be
computed from those must first be added to the rows, in `tournament/running/summary.py`.
The live page in the browser has its own columns, in `web/assets/pages/match/standings.js`.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from turnwire.clients.reports.document.blocks import TextTable
from turnwire.clients.reports.formatting import interval
from turnwire.clients.tournament.running.summary import Row
from turnwire.protocol.words import write_word


class StandingsColumn(NamedTuple):
    key: str
    """The figure's name in a row, and its heading in CSV. If rows lack it, the column is hidden."""
    heading: str
    """The heading in the terminal and on the page."""
    text: Callable[[Row], str] | None = None
    """Writes the cell, if the bare figure will not do. CSV always has the bare figure."""
    compute: Callable[[Row], Any] | None = None
    """Computes a figure that is not in the rows."""

    def cell(self, row: Row) -> str:
        return self.text(row) if self.text else write_word(row[self.key])


PLAYER_COLUMNS = [
    StandingsColumn("elo", "Elo", text=lambda row: interval(row["elo"], row["elo_error95"])),
    StandingsColumn("games", "Games"),
    StandingsColumn("points", "Points"),
    StandingsColumn("wins", "W"),
    StandingsColumn("draws", "D"),
    StandingsColumn("losses", "L"),
    StandingsColumn("forfeits", "Forfeits"),
]
SOLVER_COLUMNS = [
    StandingsColumn("games", "Levels"),
    StandingsColumn("solved", "Solved"),
    StandingsColumn("turns", "Turns"),
    StandingsColumn("seconds", "Seconds", text=lambda row: f"{row['seconds']:.2f}"),
    StandingsColumn("forfeits", "Forfeits"),
]


def standings_table(table: list[Row]) -> TextTable:
    """Returns the table for the terminal and the page: the rank, the name, and the columns."""
    rows = standings_rows(table)
    columns = [column for column in _columns(table) if column.key in rows[0]]
    cells = [[str(row["rank"]), row["name"], *(c.cell(row) for c in columns)] for row in rows]
    return TextTable(["#", "Player", *(c.heading for c in columns)], cells, left_aligned=(1,))


def standings_rows(table: list[Row]) -> list[Row]:
    """Returns the rows for CSV: the rank, the name, all other figures, and the computed ones."""
    computed = {column.key: column.compute for column in _columns(table) if column.compute}
    return [
        {"rank": row["rank"], "name": row["name"], **row}
        | {key: compute(row) for key, compute in computed.items()}
        for row in table
    ]


def _columns(table: list[Row]) -> list[StandingsColumn]:
    return SOLVER_COLUMNS if "solved" in table[0] else PLAYER_COLUMNS
