"""A report as one HTML page, which has no scripts and loads nothing."""

import re
from html import escape

from turnwire.clients.reports.document import Document, Note, Part, Plot, Verbatim
from turnwire.clients.reports.tables import TextTable

_STYLE = """
:root { color-scheme: light dark; --ink: #1d2430; --faint: #5d6878; --rule: #dde2ea;
  --paper: #fff; --data: #2563c9; --mark: #b3451e }
@media (prefers-color-scheme: dark) { :root { --ink: #e4e8ef; --faint: #9aa5b5; --rule: #333b48;
  --paper: #15191f; --data: #78aaf5; --mark: #f09a76 } }
body { font: 15px/1.5 system-ui, sans-serif; color: var(--ink); background: var(--paper);
  max-width: 860px; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
h1 { margin-bottom: .25rem } h2 { font-size: 1.1rem; margin: 2rem 0 .5rem }
p { margin: .35rem 0 } header p + p, .note { color: var(--faint) } .note { font-size: .9em }
pre { font-size: 12px; white-space: pre-wrap; border-left: 3px solid var(--rule);
  padding-left: .6rem }
.wide { overflow-x: auto; margin-bottom: .75rem }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .3rem .7rem; border-bottom: 1px solid var(--rule); text-align: right;
  white-space: nowrap }
th { color: var(--faint); font-weight: 600 }
.words { text-align: left; white-space: normal; min-width: 5em }
@media (max-width: 480px) { table { font-size: 13px } th, td { padding: .3rem .2rem }
  th { font-size: 10px } small { display: block } }
svg { width: 100%; max-width: 560px }
text { fill: var(--faint); font-size: 12px } circle { fill: var(--data) }
.grid { stroke: var(--rule) } .zero { stroke: var(--faint) }
.mark { stroke: var(--mark); stroke-dasharray: 6 4 }
.data { stroke: var(--data); stroke-width: 2; fill: none }
polygon { fill: var(--data); opacity: .16 }
"""


def write_page(document: Document) -> str:
    sections = {
        name: "".join(map(_html, parts)) for name, parts in document.sections.items() if parts
    }
    return whole_page(document.title, document.heading, sections)


def whole_page(title: str, heading: list[str], sections: dict[str, str]) -> str:
    """Only the values of `sections` are HTML."""
    title = escape(title)
    body = "".join(f"<h2>{escape(name)}</h2>\n{html}\n" for name, html in sections.items())
    return (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{title}</title>\n<style>{_STYLE}</style>\n"
        f"<header><h1>{title}</h1>{paragraphs(heading)}</header>\n"
        f"<main>\n{body}</main>\n</html>\n"
    )


def _html(part: Part) -> str:
    if isinstance(part, TextTable):
        return table(part)
    if isinstance(part, Plot):
        return part.svg
    if isinstance(part, Verbatim):
        return f"<pre>{escape(part)}</pre>"
    return f'<p class="note">{escape(part)}</p>' if isinstance(part, Note) else paragraphs([part])


def table(grid: TextTable) -> str:
    def row(tag: str, cells: list[str]) -> str:
        kinds = (' class="words"' if n in grid.words else "" for n in range(len(cells)))
        joined = (f"<{tag}{k}>{_cell(c)}</{tag}>" for k, c in zip(kinds, cells, strict=True))
        return f"<tr>{''.join(joined)}</tr>\n"

    rows = row("th", grid.heads) + "".join(row("td", cells) for cells in grid.rows)
    return f'<div class="wide"><table>\n{rows}</table></div>'


def _cell(text: str) -> str:
    """On a phone, an error bar goes under its figure."""
    return re.sub(r" (\+/- [\d.]+)$", r" <small>\1</small>", escape(text))


def paragraphs(lines: list[str]) -> str:
    return "".join(f"<p>{escape(line)}</p>" for line in lines)
