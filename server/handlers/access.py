"""Commands that authorize a client, choose its bot and resume its session."""

from turnwire.protocol.native.fields import Fields
from turnwire.server.handlers.registry import handles
from turnwire.server.session import Session


@handles("auth", game=False)
def auth(session: Session, token: str) -> None:
    session.token = session.service.verify(token)
    session.authorized = True


@handles("bots", game=False)
def bots(session: Session) -> list[Fields]:
    return [bot.describe() for bot in session.service.bots.values()]


@handles("bot", game=False)
async def choose_bot(session: Session, name: str) -> None:
    await session.choose_bot(session.service.find_bot(name))


@handles("session-key", game=False)
def session_key(session: Session) -> Fields:
    resumable = session.service.resumable
    return {"key": resumable.keep(session), "seconds": resumable.resume_seconds}


@handles("resume", game=False)
async def resume(session: Session, key: str) -> None:
    await session.take_over(key)
