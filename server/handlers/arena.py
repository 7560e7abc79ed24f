"""Passes the arena's commands on to the server's arena, if it has one."""

from functools import partial
from typing import Any

from turnwire.protocol.errors import Code, TurnwireError
from turnwire.protocol.table.arena import ARENA, TO_BOTS
from turnwire.server.handlers.registry import handles
from turnwire.server.session import Session


async def _pass_on(command: str, session: Session, /, *arguments: Any, **named: Any) -> Any:
    if not session.service.arena:
        raise TurnwireError(Code.UNSUPPORTED, "this server has no arena")
    session.arena_session = session.arena_session or session.service.arena(session)
    return await session.arena_session.execute(command, *arguments, **named)


for _command in ARENA:
    handles(_command.name, game=False)(partial(_pass_on, _command.name))


@handles(*(command.name for command in TO_BOTS), game=False)
def refuse(session: Session, *_: object, **__: object) -> None:
    raise TurnwireError(Code.UNSUPPORTED, "only an arena sends this, to a bot that has entered")
