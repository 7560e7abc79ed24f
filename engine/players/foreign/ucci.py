"""The `ucci:` engine."""

from turnwire.engine.players.foreign.spelling import Spelling
from turnwire.engine.players.foreign.uci import UciEngine
from turnwire.engine.players.foreign.unrefereed import Unrefereed
from turnwire.engine.rules.asking import ask
from turnwire.engine.rules.game import Game
from turnwire.protocol.chess import ucci
from turnwire.protocol.values import Limit

_RESERVED = (ucci.MILLISECONDS, "newgame", "batch")
"""The options that decide how the program talks to us, which users therefore cannot set."""


class UcciEngine(UciEngine):
    dialect = ucci.UCCI

    async def _initialise(self) -> None:
        await super()._initialise()
        if option := self._offered.get(ucci.MILLISECONDS):
            self._process.send(self._setoption(option, True))
        self.options = tuple(option for option in self.options if option.name not in _RESERVED)

    async def _begin_game(self) -> None:
        await self._synchronise(*[self.dialect.new_game] * ("newgame" in self._offered))

    async def _search_lines(
        self, game: Game, spelling: Spelling, go: str, limit: Limit
    ) -> list[str]:
        """Returns a search's lines, after waiting out any answer to a `stop` that came late."""
        await self._synchronise()
        if not ucci.counts_milliseconds(self._offered):
            go = ucci.in_seconds(go)
        banned = game.banned if isinstance(game, Unrefereed) else ()
        if limit.only:
            banned = [move for move in await ask(game, game.legal) if move not in limit.only]
        bans = [" ".join(["banmoves", *map(spelling.write, banned)])] if banned else []
        return [self._position(game, spelling), *bans, go]
