"""A report as text for the terminal, without its plots."""

from collections.abc import Mapping, Sequence
from typing import IO

from rich import box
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
                console.print(rich_table(block))
            elif isinstance(block, Verbatim):
                console.print(*(f"      {line}" for line in block.split("\n")), sep="\n")
            else:
                console.print(f"  {block}", style="dim" if isinstance(block, Note) else None)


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
