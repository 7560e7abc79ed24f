"""Maps the name of each command to the function that handles it."""

from collections.abc import Callable
from inspect import iscoroutinefunction
from typing import Any, NamedTuple, TypeVar

F = TypeVar("F", bound=Callable[..., Any])


class Handler(NamedTuple):
    function: Callable[..., Any]
    is_async: bool
    needs_game: bool
    defers: bool


HANDLERS: dict[str, Handler] = {}


def handles(*names: str, game: bool = True, defers: bool = False) -> Callable[[F], F]:
    """Registers a function of the session, a `SearchCall` if it searches, and the arguments.

    `session.game` is ready when the function is called, unless `game` is False. If the rules are
    not quick, a plain function runs on a thread, while a coroutine must call them through `ask`.
    With `defers`, a plain function returns a `Deferred` in place of its reply.
    """

    def register(function: F) -> F:
        handler = Handler(function, iscoroutinefunction(function), game, defers)
        HANDLERS.update(dict.fromkeys(names, handler))
        return function

    return register
