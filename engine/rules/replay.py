"""Replaying games of any length, in slices between which the event loop serves other clients."""

import asyncio
from collections.abc import Iterable, Mapping
from time import monotonic
from typing import TypeVar

from turnwire.engine.rules.asking import ask
from turnwire.engine.rules.game import Game, Ply
from turnwire.engine.rules.ruleset import set_up_like
from turnwire.protocol.errors import TurnwireError

G = TypeVar("G", bound=Game)

TURN_SECONDS = 0.002
"""How long one client's work may hold the event loop before the others have a turn."""


async def play_moves(game: Game, moves: Iterable[str], since: int | None = None) -> None:
    """Plays moves until one is refused. The error numbers that move, from here or `since` a ply."""
    before = len(game.history) if since is None else since
    try:
        await play_plies(game, ((None, move) for move in moves))
    except TurnwireError as error:
        raise TurnwireError(error.code, f"move {len(game.history) - before + 1}: {error}") from None


async def replayed(game: G, plies: Iterable[Ply], changes: Mapping[str, object] | None = None) -> G:
    """Returns a new game from the same start, with these plies and perhaps other options."""
    other = await ask(game, set_up_like, game, game.start, changes)
    await play_plies(other, plies)
    return other


async def copied(game: G) -> G:
    """Returns `game.copy()`. Unless the ruleset overrides that, it is a replay in slices."""
    if type(game).copy is Game.copy:
        return await replayed(game, game.history)
    return await ask(game, game.copy)


async def undone(game: G) -> G:
    """Returns the game without its last ply: the same game, or a new one if `undo` would replay."""
    if game.history and type(game).unmake is Game.unmake:
        return await replayed(game, game.history[:-1])
    await ask(game, game.undo)
    return game


async def play_plies(game: Game, plies: Iterable[tuple[str | None, str]]) -> None:
    left = iter(plies)

    def play_some() -> bool:
        until = monotonic() + TURN_SECONDS
        for player, move in left:
            game.play(move, player)
            if monotonic() > until:
                return True
        return False

    while await ask(game, play_some):
        await asyncio.sleep(0)
