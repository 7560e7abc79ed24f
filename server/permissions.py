"""What a remote client may reach of an engine, beyond what the operator allows by name."""

import re

from turnwire.engine.players.foreign import extensions
from turnwire.protocol.errors import Code, TurnwireError, shown
from turnwire.protocol.options import Option

WITHHELD = frozenset(["uci_chess960", "uci_variant", "protocol", "ponder", "usi_ponder"])
"""Options of a wrapped engine that would change how it speaks to us."""
LONGEST_LINE = 900
"""In bytes. GNU Go reads 1,000 at a time, and takes what follows for another command."""

_OPEN_COMMANDS = extensions.QUESTIONS | extensions.SETTERS | extensions.SEARCHES.keys()
_HARMLESS = frozenset(
    re.split(
        r",\s+",
        """allowresignation, analysisignorepreroothistory, clear hash, clearhash,
        cleartree, ownbook, resign, syzygy50moverule, syzygyfastplay, tsumemode,
        uci_analysemode, uci_limitstrength, uci_showcurrline, uci_showmovesleft,
        uci_showrefutations, uci_showwdl, use nnue, verbosemovestats""",
    )
)
_OF_FILES = re.compile(
    r"file|path|dir|folder|log|debug|trace|save|load|dump|write|export|learn|exp\b|experience"
    r"|persist",
    re.IGNORECASE,
)


def may_send(name: str, *, trusted: bool) -> bool:
    """Whether a GTP program's own command is passed on."""
    if trusted:
        return name not in extensions.OFF_THE_RECORD
    return name in _OPEN_COMMANDS


def open_form(option: Option, *, of_program: bool) -> Option | None:
    """The option as a remote client may set it, if at all.

    Text may name a file. In another's program, any switch or button may save or load one.
    """
    name = option.name.lower()
    if name in WITHHELD:
        return None
    if option.kind == "text":
        return option._replace(kind="choice") if option.choices else None
    if not of_program or name in _HARMLESS:
        return option
    return None if option.kind in ("bool", "button") or _OF_FILES.search(name) else option


def checked_line(line: str, longest: int = LONGEST_LINE) -> str:
    if not line.isprintable() or "#" in line:
        raise TurnwireError(Code.BAD_ARGUMENT, f"{shown(line)} cannot be sent as one line")
    if len(line.encode()) > longest:
        raise TurnwireError(Code.LIMIT, f"a command for the engine holds at most {longest} bytes")
    return line
