"""What holds for stdout and stderr, whichever command writes to them."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import click

from turnwire.protocol.sanitize import without_bidi


@contextmanager
def inert(stream: Any) -> Iterator[None]:
    """No name can reorder a line that is printed or logged while the block lasts."""
    with suppress(AttributeError):  # a closed stream is None
        write = stream.write
        stream.write = lambda text: write(without_bidi(text) if isinstance(text, str) else text)
    try:
        yield
    finally:
        with suppress(AttributeError):
            del stream.write


@contextmanager
def minding_the_disk() -> Iterator[None]:
    """Output that finds no room ends the command with one sentence."""
    try:
        try:
            yield
        finally:
            if sys.stdout:
                with suppress(BrokenPipeError):
                    sys.stdout.flush()
    except OSError as error:
        from turnwire.engine.support.text import is_full  # `--version` needs no engine

        if not is_full(error):
            raise
        what = error.filename or "the output"
        click.echo(f"Error: cannot write {what}: {error.strerror}", err=True)
        with suppress(OSError):  # or Python would try the rest again as it exits
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
