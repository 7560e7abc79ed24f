"""Guards for stdout and stderr, which apply to every command."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import TextIOWrapper
from typing import Any

import click

from turnwire.protocol.sanitize import without_bidi


def prepare_streams() -> None:
    """Makes stdout and stderr able to print any text, and gives stderr to a program without one."""
    if sys.stderr is None:  # A GUI on Windows may connect only stdin and stdout.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
        sys.stderr = open(2, "w", closefd=False)  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            # Windows would write a pipe or a file in a code page that lacks most characters.
            is_chosen = stream.isatty() or "PYTHONIOENCODING" in os.environ
            stream.reconfigure(encoding=None if is_chosen else "utf-8", errors="backslashreplace")


@contextmanager
def sanitizing(stream: Any) -> Iterator[None]:
    """Strips bidirectional controls from what is written, so that no name can reorder a line."""
    with suppress(AttributeError):  # A closed stream is None.
        write = stream.write
        stream.write = lambda text: write(without_bidi(text) if isinstance(text, str) else text)
    try:
        yield
    finally:
        with suppress(AttributeError):
            del stream.write


@contextmanager
def reporting_a_full_disk() -> Iterator[None]:
    """Ends the command with one sentence, instead of a traceback, if the disk is full."""
    try:
        try:
            yield
        finally:
            if sys.stdout:
                with suppress(BrokenPipeError):
                    sys.stdout.flush()
    except OSError as error:
        from turnwire.engine.support.text import is_full  # `--version` must not import it.

        if not is_full(error):
            raise
        what = error.filename or "the output"
        click.echo(f"Error: cannot write {what}: {error.strerror}", err=True)
        with suppress(OSError):  # Python would otherwise retry the write as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
