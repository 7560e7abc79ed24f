"""Recognises the commands that only a wrapped chess program knows, and passes them on."""

from collections.abc import Callable, Container

from turnwire.engine import Control, Limit
from turnwire.engine.players.interface import RelayedCommand
from turnwire.server.dialects.lines import LineCommand
from turnwire.server.permissions import checked_line
from turnwire.server.session import Session

EXTENSION = "an extension"
"""The name under which any such command is handled. No real command has a space in it."""


def or_extension(
    command: LineCommand, line: str, session: Session, ours: Container[str]
) -> LineCommand:
    """Returns the line as an extension if we lack its command and the client may send it."""
    words = line.split()
    is_allowed = words[0] not in ours and session.bot.allows(words[0])
    is_extension = is_allowed or (command.error and session.local)
    return LineCommand(EXTENSION, words) if is_extension else command


async def send_extension(session: Session, say: Callable[[str], None], words: list[str]) -> None:
    command = RelayedCommand(checked_line(" ".join(words)), say, leaves_state=True)
    await session.relay(command, Limit(), Control())
