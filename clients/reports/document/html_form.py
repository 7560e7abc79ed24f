"""A report as one HTML page, which loads nothing from outside. The markup is in `templates/`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from turnwire.clients.reports.document.blocks import Block
from turnwire.clients.reports.document.plots import Scale, extremes

_ERROR_BAR = re.compile(r" (\+/- [\d.]+)$")


def _split_cells(cells: list[str]) -> Iterator[tuple[int, str, str]]:
    """Yields each cell's column, its figure, and its error bar, which a phone puts underneath."""
    for column, text in enumerate(cells):
        bar = _ERROR_BAR.search(text)
        yield (column, text[: bar.start()], bar[1]) if bar else (column, text, "")


_templates = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.globals.update(Scale=Scale, extremes=extremes, split_cells=_split_cells)
_templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}


def as_html(title: str, heading: list[str], sections: Mapping[str, Sequence[Block]]) -> str:
    page = _templates.get_template("page.html")
    return page.render(title=title, heading=heading, sections=sections)
