"""Decides which of an engine's options and commands a remote client may use by default."""

import re

from turnwire.engine.players.foreign import gtp_extensions
from turnwire.protocol.errors import Code, TurnwireError, shown
from turnwire.protocol.options import Option

WITHHELD = frozenset(["uci_chess960", "uci_variant", "protocol", "ponder", "usi_ponder"])
"""The options of a wrapped engine that would change how it speaks to us."""
LONGEST_LINE = 900
"""In bytes. GNU Go reads 1,000 bytes at a time, and takes any more for another command."""

_SAFE_COMMANDS = gtp_extensions.READ_ONLY | gtp_extensions.SETTERS | gtp_extensions.SEARCHES.keys()
_HARMLESS_OPTIONS = frozenset(
    re.split(
        r",\s+",
        """allowresignation, analysisignorepreroothistory, clear hash, clearhash,
        cleartree, ownbook, resign, syzygy50moverule, syzygyfastplay, tsumemode,
        uci_analysemode, uci_limitstrength, uci_showcurrline, uci_showmovesleft,
        uci_showrefutations, uci_showwdl, use nnue, verbosemovestats""",
    )
)
_FILE_WORDS = re.compile(
    r"file|path|dir|folder|log|debug|trace|save|load|dump|write|export|learn|exp\b|experience"
    r"|persist",
    re.IGNORECASE,
)


def may_send(name: str, *, trusted: bool) -> bool:
    """Tells whether a client may send one of a GTP program's own commands."""
    return name not in gtp_extensions.UNTRACKED if trusted else name in _SAFE_COMMANDS


def remote_form(option: Option, *, of_program: bool) -> Option | None:
    """Returns the option as a remote client may set it, or None if it may not.

    Free text may name a file. In an outside program, any switch or button may save or load one.
    """
    name = option.name.lower()
    if name in WITHHELD:
        return None
    if option.kind == "text":
        return option._replace(kind="choice") if option.choices else None
    if not of_program or name in _HARMLESS_OPTIONS:
        return option
    return None if option.kind in ("bool", "button") or _FILE_WORDS.search(name) else option


def checked_line(line: str, longest: int = LONGEST_LINE) -> str:
    if not line.isprintable() or "#" in line:
        raise TurnwireError(Code.BAD_ARGUMENT, f"{shown(line)} cannot be sent as one line")
    if len(line.encode()) > longest:
        raise TurnwireError(Code.LIMIT, f"a command for the engine holds at most {longest} bytes")
    return line
