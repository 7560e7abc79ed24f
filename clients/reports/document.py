"""A report before it has a form: the terminal, the page and CSV each render it."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import IO, NamedTuple

from turnwire.clients.reports.progress import table_of
from turnwire.clients.reports.tables import TextTable
from turnwire.clients.terminal.console import console_for
from turnwire.protocol.sanitize import without_bidi

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")


class Note(str):
    """A sentence that explains the figures beside it."""


class Verbatim(str):
    """Lines that are shown as they are."""


class Plot(NamedTuple):
    svg: str


Part = str | TextTable | Plot


class Document(NamedTuple):
    title: str
    heading: list[str]
    sections: dict[str, list[Part]]
    """By title. One with nothing to show is left out."""

    def print(self, file: IO[str]) -> None:
        console = console_for(file)
        console.print(*self.heading, sep="\n")
        for title, parts in self.sections.items():
            if shown := [part for part in parts if not isinstance(part, Plot)]:
                console.print(f"\n{title}")
            for part in shown:
                if isinstance(part, TextTable):
                    console.print(table_of(part))
                elif isinstance(part, Verbatim):
                    console.print(*(f"      {line}" for line in part.split("\n")), sep="\n")
                else:
                    console.print(f"  {part}", style="dim" if isinstance(part, Note) else None)


def as_csv(rows: Iterable[Sequence[object]]) -> str:
    """Text that a spreadsheet would take for a formula gets an apostrophe. Numbers stay numbers."""

    def cell(value: object) -> object:
        if not isinstance(value, str):
            return round(value, 4) + 0.0 if isinstance(value, float) else value
        text = without_bidi(value)
        text = re.sub(rf"(?<=[;\t\n])(?={_FORMULA.pattern})", "'", text)  # where ; parts the cells
        return f"'{text}" if _FORMULA.match(text) else text

    csv.writer(file := io.StringIO()).writerows(map(cell, row) for row in rows)
    return file.getvalue()
