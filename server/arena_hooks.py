"""What a session knows of an arena, which is built above it."""

from typing import Any, Protocol


class Account(Protocol):
    """Someone as whom a session has logged in."""

    name: str
    rated_games: set[str]
    """The ids of those in progress."""


class ArenaCommands(Protocol):
    """One connection's dealings with an arena."""

    async def execute(self, command: str, *arguments: Any, **named: Any) -> Any: ...

    def close(self) -> None: ...
