"""Commands that describe the server."""

from collections.abc import Mapping

from turnwire.protocol import VERSION
from turnwire.protocol.errors import Code, TurnwireError, shown
from turnwire.protocol.native.fields import Fields
from turnwire.protocol.table import COMMANDS, PROTOCOL
from turnwire.protocol.table.arena import ARENA, TO_BOTS
from turnwire.server.handlers.registry import handles
from turnwire.server.session import Session

ABOUT_THE_ENGINE = frozenset(["name", "version", "list_commands", "known_command"])
"""The commands that describe a wrapped engine, which must be opened before they run."""

_NAME = "Turnwire"
_CAPABILITIES = [
    *("analyze", "bots", "clocks", "contest", "gtp", "msgpack", "options"),
    *("play-moves", "records", "resume", "solve", "view"),
]


@handles("hello", game=False)
async def hello(session: Session, settings: Mapping[str, object]) -> Fields:
    engine = await session.engine.open()
    author = engine.identity and engine.identity.author
    return {
        "protocol": PROTOCOL,
        "name": _NAME,
        "version": VERSION,
        "engine": engine.name,
        "capabilities": _CAPABILITIES + ["arena"] * bool(session.service.arena),
    } | ({"author": author} if author else {})


@handles("protocol_version", game=False)
def protocol_version(session: Session) -> int:
    return 2


@handles("name", game=False)
def name(session: Session) -> str:
    return session.engine.identity.name if session.engine.identity else _NAME


@handles("version", game=False)
def version(session: Session) -> str:
    return session.engine.identity.version if session.engine.identity else VERSION


@handles("list_commands", game=False)
def list_commands(session: Session) -> list[str]:
    return list(dict.fromkeys([*_own_commands(session), *session.engine.extensions()]))


def _own_commands(session: Session) -> list[str]:
    hidden = TO_BOTS + (() if session.service.arena else ARENA)
    return [n for n, c in COMMANDS.items() if (session.local or not c.local) and c not in hidden]


@handles("known_command", game=False)
def known_command(session: Session, name: str) -> bool:
    return name in list_commands(session)


@handles("help", game=False)
def help_text(session: Session, name: str | None) -> str:
    if name is None:
        return "\n".join(COMMANDS[name].synopsis for name in _own_commands(session))
    if name not in COMMANDS:
        raise TurnwireError(Code.NOT_FOUND, f"there is no command {shown(name)}")
    return f"{COMMANDS[name].synopsis}\n{COMMANDS[name].help}"


@handles("commands", game=False)
def commands(session: Session) -> list[Fields]:
    return [
        {"name": c.name, "usage": c.usage, "reply": c.reply, "help": c.help, "errors": c.errors}
        for c in map(COMMANDS.__getitem__, _own_commands(session))
    ]


@handles("last-error", game=False)
def last_error(session: Session) -> Fields:
    error = session.last_error
    return {"code": error.code, "message": error.message} if error else {}


@handles("quit", "stop", "gogui-interrupt", game=False)
def acknowledge(session: Session) -> None:
    """Only replies: the front end itself acts on these commands."""
