"""The flags, and the types of flags, that several commands share."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

from turnwire.engine.support.sandbox import DEFAULT_MEMORY, MEMORY_RANGE
from turnwire.protocol.options import Option

FILE = click.Path(dir_okay=False, path_type=Path)
EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
PORT = click.IntRange(0, 65535)
_PLAYER_HELP = (
    "A name, a limit and options for the Nth player, or for all: "
    '--player 2 "name=SF time=1+0.01 hash=16".'
)


def _read_pairs(_: click.Context, __: click.Parameter, pairs: Sequence[str]) -> dict[str, str]:
    for pair in pairs:
        if "=" not in pair:
            raise click.BadParameter(f"{pair!r} is not NAME=VALUE")
    return dict(pair.split("=", 1) for pair in pairs)


def seconds(flag: str, default: float | None, about: str, least: float = 0) -> Callable[[Any], Any]:
    """Returns a flag that sets the parameter `seconds`. Click's own ranges would accept `nan`."""
    bounds = Option(flag, "float", minimum=least, maximum=1_000_000)
    return click.option(
        flag,
        "seconds",
        type=str,
        default=default,
        show_default=True,
        metavar="SECONDS",
        callback=lambda _context, _parameter, raw: None if raw is None else bounds.read(raw),
        help=about,
    )


def player(who: str = "N", about: str = _PLAYER_HELP) -> Callable[[Any], Any]:
    """Returns the flag `--player`, whose pairs of values go to the parameter `descriptions`."""
    return click.option(
        "--player", "descriptions", nargs=2, multiple=True, metavar=f"{who} WORDS", help=about
    )


def _open_log(context: click.Context, _: click.Parameter, path: str | None) -> None:
    if path is not None and not context.resilient_parsing:
        from turnwire.engine.players.foreign.log_file import logging_to

        context.with_resource(logging_to(path))


log = click.option(
    "--log",
    metavar="FILE",
    expose_value=False,
    callback=_open_log,
    help="Append every line to and from each engine program, and its stderr.",
)
ruleset = click.option(
    "--ruleset",
    metavar='"NAME|FILE.py [key=value ...]"',
    help="The ruleset that a session starts with.  [default: go; chess in the chess dialects]",
)
engine = click.option(
    "--engine",
    "spec",
    metavar="SPEC",
    default="builtin",
    show_default=True,
    help="builtin, random, uci:CMD, gtp:CMD, cecp:CMD, ugi:CMD, usi:CMD, ucci:CMD, simple:CMD, "
    "katago:CMD, turnwire:CMD, tcp://HOST:PORT, mqtt://HOST:PORT/BOT, python:MODULE:NAME or "
    "git:REPO@REF.",
)
sandbox = click.option(
    "--sandbox", is_flag=True, help="Confine the program: no network, and no files but its own."
)
memory_limit = click.option(
    "--memory-limit",
    type=click.IntRange(*MEMORY_RANGE),
    metavar="MIB",
    help=f"For each confined program, with its children.  [default: {DEFAULT_MEMORY}]",
)
engine_option = click.option(
    "--option",
    "settings",
    metavar="NAME=VALUE",
    multiple=True,
    callback=_read_pairs,
    help="Set an option of the engine. May be repeated.",
)
