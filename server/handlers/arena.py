"""Passes the arena's commands on to the server's arena, if it has one."""

from functools import partial
from typing import Any

from turnwire.protocol.errors import Code, TurnwireError
from turnwire.protocol.table.arena import ARENA, TO_BOTS
from turnwire.server.handlers.registry import handles
from turnwire.server.service import ArenaCommands
from turnwire.server.session import Session

_IN_PLAY = ("arena-play", "arena-act", "arena-mark", "arena-listen")
"""The commands of a game in progress, which are answered without a task."""


def _arena_of(session: Session) -> ArenaCommands:
    if not session.arena_session:
        if not session.service.arena:
            raise TurnwireError(Code.UNSUPPORTED, "this server has no arena")
        session.arena_session = session.service.arena(session)
    return session.arena_session


async def _pass_on(command: str, session: Session, /, *arguments: Any, **named: Any) -> Any:
    return await _arena_of(session).execute(command, *arguments, **named)


def _pass_on_at_once(method: str, session: Session, /, *arguments: Any, **named: Any) -> Any:
    return getattr(_arena_of(session), method)(*arguments, **named)


for _name in (command.name for command in ARENA):
    if _name in _IN_PLAY:
        _method = _name.replace("arena-", "do_")
        handles(_name, game=False, defers=True)(partial(_pass_on_at_once, _method))
    else:
        handles(_name, game=False)(partial(_pass_on, _name))


@handles(*(command.name for command in TO_BOTS), game=False)
def refuse(session: Session, *_: object, **__: object) -> None:
    raise TurnwireError(Code.UNSUPPORTED, "only an arena sends this, to a bot that has entered")
