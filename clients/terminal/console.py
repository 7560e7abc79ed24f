"""The console that every command prints on."""

from io import TextIOWrapper
from typing import IO

from rich.console import Console

_UNBOUNDED = 100_000


def console_for(file: IO[str]) -> Console:
    """Any name can be printed, and none is markup. Off a terminal no line is wrapped."""
    if isinstance(file, TextIOWrapper):
        file.reconfigure(errors="backslashreplace")
    width = None if file.isatty() else _UNBOUNDED
    return Console(file=file, width=width, markup=False, emoji=False, highlight=False)
