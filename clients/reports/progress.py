"""An event's progress: a live table on a terminal, and plain lines elsewhere."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from time import monotonic
from typing import IO

from rich import box
from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.progress import (
    BarColumn,
    MofNCompleteColumn,
    Progress,
    TimeElapsedColumn,
    TimeRemainingColumn,
)
from rich.table import Column, Table
from rich.text import Text

from turnwire.clients.reports.tables import TextTable, match_lines, result_line, standings_grid
from turnwire.clients.terminal.console import console_for
from turnwire.clients.tournament.feed import Event, Listener

_PLAIN_STANDINGS_SECONDS = 30.0


def table_of(grid: TextTable) -> Table:
    columns = (
        Column(head, overflow="fold")
        if n in grid.words
        else Column(head, justify="right", no_wrap=True)
        for n, head in enumerate(grid.heads)
    )
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 0, 0, 1))
    for row in grid.rows:
        table.add_row(*map(Text, row))
    return table


@contextmanager
def progress(file: IO[str], first: str) -> Iterator[Listener]:
    """A listener that shows the event. A match is told from the side of the player `first`."""
    console = console_for(file)
    if not file.isatty() or console.is_dumb_terminal:
        yield _Lines(file, first)
        return
    screen = _Screen(console, first)
    with Live(get_renderable=screen.draw, console=console, transient=True, refresh_per_second=2):
        yield screen


class _Lines:
    def __init__(self, file: IO[str], first: str) -> None:
        self._file = file
        self._first = first
        self._due = monotonic() + _PLAIN_STANDINGS_SECONDS

    def __call__(self, event: Event) -> None:
        if event["event"] == "result":
            self._write(result_line(event))
        elif event["event"] == "standings" and monotonic() > self._due and not event["finished"]:
            self._due = monotonic() + _PLAIN_STANDINGS_SECONDS
            count = f"{event['played']} of {event['planned']} games"
            self._write("; ".join([count, *match_lines(event, self._first)]))

    def _write(self, line: str) -> None:
        with suppress(OSError):  # the games matter more than a reader who has left
            print(line, file=self._file, flush=True)


class _Screen:
    """Only keeps the events: rich draws them on a thread of its own, off the clocks."""

    def __init__(self, console: Console, first: str) -> None:
        self._console = console
        self._first = first
        self._standings: Event | None = None
        self._latest = ""
        self._bar = Progress()

    def __call__(self, event: Event) -> None:
        if event["event"] == "result":
            self._latest = result_line(event)
            if event["culprit"] or event["dispute"]:
                self._console.print(self._latest)
        elif event["event"] == "standings":
            if not self._standings:
                # An SPRT ends when it decides, and its own line says when that should be.
                time = TimeElapsedColumn() if event["sprt"] else TimeRemainingColumn()
                self._bar = Progress(BarColumn(), MofNCompleteColumn(), "games", time)
                self._task = self._bar.add_task("", completed=event["played"])
            self._bar.update(self._task, total=event["planned"], completed=event["played"])
            self._standings = event

    def draw(self) -> RenderableType:
        if not self._standings:
            return Text("Starting the engines")
        lines = map(Text, [*match_lines(self._standings, self._first), self._latest])
        return Group(self._bar, table_of(standings_grid(self._standings)), *lines)
