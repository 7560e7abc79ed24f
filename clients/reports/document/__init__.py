"""A report as data, and its three forms: text, CSV and HTML."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import IO, Any, NamedTuple, Protocol

from turnwire.clients.reports.document.blocks import Block, Section
from turnwire.clients.reports.document.csv_form import as_csv


class Document(NamedTuple):
    title: str
    heading: list[str]
    """The sentences at the top."""
    sections: Callable[[], Iterable[Section]]
    """Builds the sections, which can be slow and which the CSV form does not need."""
    rows: Sequence[Mapping[str, object]] = ()
    """The figures of the main table, for the CSV form."""

    def print(self, file: IO[str]) -> None:
        from turnwire.clients.reports.document.text_form import (
            print_text,  # rich is slow to import.
        )

        print_text(file, self.heading, self._filled_sections())

    def as_csv(self) -> str:
        keys = list(self.rows[0]) if self.rows else []
        return as_csv([keys, *([row[key] for key in keys] for row in self.rows)])

    def as_html(self, *, is_hosted: bool = False) -> str:
        """Returns a page. A hosted one has a blank icon, so that no browser asks for one."""
        from turnwire.clients.reports.document.html_form import as_html  # Jinja2 is slow to import.

        return as_html(self.title, self.heading, self._filled_sections(), is_hosted)

    def _filled_sections(self) -> dict[str, Sequence[Block]]:
        return {title: blocks for title, blocks in self.sections() if blocks}


class Report(Protocol):
    """What `turnwire report` needs from each kind of report."""

    summary: dict[str, Any]
    """What `--json` prints."""

    def document(self) -> Document:
        """Returns the document for the terminal and for CSV."""

    def page(self, *, details: bool) -> Document:
        """Returns the document for a page. Without `details`, it has no stderr or local paths."""
