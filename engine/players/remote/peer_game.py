"""The commands that bring a peer's copy of a game up to date."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from turnwire.engine.rules.game import Game, Ply

_BATCH = 1000


class PeerCommand(NamedTuple):
    name: str
    plain: Sequence[object] = ()
    named: Mapping[str, object] = {}


class PeerGame:
    """Our record of the game that the peer holds."""

    def __init__(self, *, batches: bool) -> None:
        self._batches = batches
        self._origin: tuple[str, str | None] | None = None
        self.plies: list[Ply] = []

    def forget(self) -> None:
        self._origin = None

    def catch_up(self, game: Game) -> list[PeerCommand]:
        """Returns the commands that update the peer. Call `forget` if one of them fails."""
        commands, origin = [], (game.ruleset, game.start)
        if origin != self._origin or game.history[: len(self.plies)] != self.plies:
            commands.append(PeerCommand("set-ruleset", [game.name], game.settings))
            if game.start is not None:
                commands.append(PeerCommand("set-position", [game.start]))
            self._origin, self.plies = origin, []
        news = game.history[len(self.plies) :]
        self.plies += news
        return [*commands, *self._plays(news)]

    def _plays(self, plies: list[Ply]) -> Iterator[PeerCommand]:
        """Yields the commands for some plies, in batches wherever the colours alternate."""
        run: list[str] = []
        for index, (player, move) in enumerate(plies):
            if self._batches and index and player != plies[index - 1].player and len(run) < _BATCH:
                run.append(move)
                continue
            if run:
                yield PeerCommand("play-moves", run)
                run = []
            yield PeerCommand("play", [player, move])
        if run:
            yield PeerCommand("play-moves", run)
