"""How code on the event loop calls rules that may be slow.

Read a game's `turn`, `history` and `settings` directly, and make every other call through here.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import perf_counter
from typing import TypeVar, TypeVarTuple
from weakref import finalize

from turnwire.engine.rules.faults import RulesError
from turnwire.engine.rules.game import Game
from turnwire.engine.support.threads.background import run_in_thread
from turnwire.protocol.errors import TurnwireError

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

RULES_SECONDS = 60.0
"""How long the rules may take over one call."""


class RulesCalls:
    """The state of the calls that one game has had on threads."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.needs_replay = False
        self.waiting = 0
        self.seconds = self.since = 0.0

    def seconds_asked(self) -> float:
        """Returns how long callers have waited for the rules. It is `seconds` if none still is."""
        return self.seconds + (perf_counter() - self.since if self.waiting else 0.0)


_calls: dict[int, RulesCalls] = {}  # The key is an id, since a game may be unhashable.


async def ask(game: Game, function: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
    """Calls a function that reads or changes a game: at once if it is `quick`, or else on a thread.

    A game gets one call at a time. A call that takes too long raises `limit`.
    """
    if game.quick:
        return function(*arguments)
    return await _call_on_thread(game, lambda: function(*arguments))


async def ask_judged(game: Game, function: Callable[[], T]) -> T:
    """Works like `ask`, for a score, an outcome or a view, which can be slow in a quick game."""
    return await (_call_on_thread(game, function) if game.judged else ask(game, function))


async def is_over(game: Game) -> bool:
    return await ask(game, lambda: game.over)


async def is_stuck(game: Game) -> bool:
    """Tells whether the game is over and cannot be played on, as Go can after two passes."""
    return await ask(game, lambda: game.over and not game.legal())


def needs_replay(game: Game) -> bool:
    """Tells whether a call was abandoned half way, so that only the history can be trusted."""
    calls = _calls.get(id(game))
    return calls is not None and calls.needs_replay


@contextmanager
def waiting_for_rules(game: Game) -> Iterator[None]:
    """Adds the time in this block to the game's `seconds_asked`."""
    calls = calls_of(game)
    calls.seconds, calls.since = calls.seconds_asked(), perf_counter()
    calls.waiting += 1
    try:
        yield
    finally:
        calls.seconds, calls.since = calls.seconds_asked(), perf_counter()
        calls.waiting -= 1


def calls_of(game: Game) -> RulesCalls:
    if id(game) not in _calls:
        _calls[id(game)] = RulesCalls()
        finalize(game, _calls.pop, id(game))
    return _calls[id(game)]


async def _call_on_thread(game: Game, function: Callable[[], T]) -> T:
    calls, answered = calls_of(game), False

    def answer() -> T:
        nonlocal answered
        with calls.lock:
            try:
                value = function()
            except Exception:
                answered = True
                raise
            except SystemExit as error:  # This would otherwise end the event loop.
                raise RulesError.of(error) from error
            answered = True
            return value

    try:
        with waiting_for_rules(game):
            return await run_in_thread(answer, f"ruleset {game.name}", RULES_SECONDS)
    except TurnwireError as error:
        if answered:
            raise
        raise RulesError.of(error) from error
    finally:
        calls.needs_replay |= not answered
