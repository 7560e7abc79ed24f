"""A report as text for the terminal, without its plots."""

from collections.abc import Mapping, Sequence
from itertools import count
from typing import IO

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from turnwire.clients.reports.document.blocks import Block, Note, TextTable, Verbatim
from turnwire.clients.terminal.console import console_for


def print_text(file: IO[str], heading: list[str], sections: Mapping[str, Sequence[Block]]) -> None:
    console = console_for(file)
    console.print(*heading, sep="\n")
    for title, blocks in sections.items():
        if printable := [block for block in blocks if isinstance(block, str | TextTable)]:
            console.print(f"\n{title}")
        for block in printable:
            if isinstance(block, TextTable):
                _print_table(console, block)
            elif isinstance(block, Verbatim):
                console.print(*(f"      {line}" for line in block.split("\n")), sep="\n")
            else:
                console.print(f"  {block}", style="dim" if isinstance(block, Note) else None)


def _print_table(console: Console, table: TextTable) -> None:
    """Prints a table as `rich_table` would, which is slow and so is kept for folding cells."""
    rows = [table.headings, *table.rows]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    width = sum(widths) + 2 * len(widths) - 1
    is_plain = not console.options.ascii_only and all("".join(row).isprintable() for row in rows)
    if width > console.width or not is_plain:
        return console.print(rich_table(table))

    def padded(place: int, cell: str) -> str:
        space = " " * (widths[place] - cell_len(cell))
        return cell + space if place in table.left_aligned else space + cell

    heading, *lines = (" " + "  ".join(map(padded, count(), row)) for row in rows)
    console.out(heading, style="table.header")
    console.out("─" * width, *lines, sep="\n")


def rich_table(table: TextTable) -> Table:
    columns = (
        Column(heading, overflow="fold")
        if n in table.left_aligned
        else Column(heading, justify="right", no_wrap=True)
        for n, heading in enumerate(table.headings)
    )
    drawn = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 0, 0, 1))
    for row in table.rows:
        drawn.add_row(*map(Text, row))
    return drawn
