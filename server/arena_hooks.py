"""The parts of an arena that a session uses. The arena imports the session, and not the reverse."""

from typing import Any, Protocol


class Account(Protocol):
    """An account that a session has logged in as."""

    name: str
    rated_games: set[str]
    """The ids of the account's rated games that are in progress."""


class ArenaCommands(Protocol):
    """Carries out the arena's commands for one connection."""

    async def execute(self, command: str, *arguments: Any, **named: Any) -> Any: ...

    def close(self) -> None: ...
