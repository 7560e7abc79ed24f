"""The command table, from which text, msgpack, `help`, the browser and SPEC.md all work.

To add a command, add its row here and its handler in `server/handlers/`. If a key of its reply
holds a list or free text, name that key in `protocol/words.py`. Then rewrite SPEC.md's reference
with `./run python -m tests.protocol.reference`.
"""

from turnwire.protocol.command import Command
from turnwire.protocol.errors import Code, TurnwireError, shown
from turnwire.protocol.table import arena, contest, gtp, native

PROTOCOL = 1
"""Rises only if a command changes its meaning. New commands are announced as capabilities."""

SECTIONS: dict[str, tuple[Command, ...]] = {
    "Session": native.SESSION,
    "Game": native.GAME,
    "Search": native.SEARCH,
    "Contest": contest.CONTEST,
    "Arena": arena.ARENA + arena.TO_BOTS,
    "GTP 2": gtp.STANDARD,
    "GTP extensions": gtp.EXTENSIONS,
    "KataGo's extensions": gtp.KATAGO,
}
COMMANDS = {command.name: command for section in SECTIONS.values() for command in section}


def find_command(name: str) -> Command:
    if name not in COMMANDS:
        raise TurnwireError(Code.UNKNOWN_COMMAND, f"there is no command {shown(name)}; try help")
    return COMMANDS[name]
