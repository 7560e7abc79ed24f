"""Which lines of the chess dialects are a program's own commands."""

from collections.abc import Container

from turnwire.server.dialects.lines import LineCommand
from turnwire.server.session import Session

EXTENSION = "an extension"
"""In the chess dialects, the name of any command that only the program may know."""


def or_extension(
    command: LineCommand, line: str, session: Session, ours: Container[str]
) -> LineCommand:
    """The line as a command for the program, if it is none of ours and the client may send it."""
    words = line.split()
    is_allowed = words[0] not in ours and session.bot.allows(words[0])
    return (
        LineCommand(EXTENSION, words)
        if is_allowed or (command.error and session.local)
        else command
    )
