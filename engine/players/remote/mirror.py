"""The commands that bring a peer's copy of a game up to date."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from turnwire.engine.rules.game import Game, Ply

_BATCH = 1000


class SyncCommand(NamedTuple):
    name: str
    plain: Sequence[object] = ()
    named: Mapping[str, object] = {}


class Mirror:
    """Our record of the game that the peer holds."""

    def __init__(self, *, batches: bool) -> None:
        self._batches = batches
        self._origin: tuple[str, str | None] | None = None
        self.plies: list[Ply] = []

    def forget(self) -> None:
        self._origin = None

    def catch_up(self, game: Game) -> list[SyncCommand]:
        """Returns the commands that update the peer. Call `forget` if one of them fails."""
        steps, origin = [], (game.ruleset, game.start)
        if origin != self._origin or game.history[: len(self.plies)] != self.plies:
            steps.append(SyncCommand("set-ruleset", [game.name], game.settings))
            if game.start is not None:
                steps.append(SyncCommand("set-position", [game.start]))
            self._origin, self.plies = origin, []
        news = game.history[len(self.plies) :]
        self.plies += news
        return [*steps, *self._plays(news)]

    def _plays(self, plies: list[Ply]) -> Iterator[SyncCommand]:
        """Yields the commands for some plies, in batches wherever the colours alternate."""
        run: list[str] = []
        for index, (player, move) in enumerate(plies):
            if self._batches and index and player != plies[index - 1].player and len(run) < _BATCH:
                run.append(move)
                continue
            if run:
                yield SyncCommand("play-moves", run)
                run = []
            yield SyncCommand("play", [player, move])
        if run:
            yield SyncCommand("play-moves", run)
