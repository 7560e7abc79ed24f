"""A UCCI program, for a GUI of the same dialect."""

from turnwire.engine.players.foreign.unrefereed import Unrefereed
from turnwire.engine.rules.game import Game
from turnwire.protocol.values import Limit
from turnwire.server.dialects.relays.uci import OwnGameOptions, RelayedSearch, UciRelay
from turnwire.server.dialects.ucci import UcciFrontend, UcciSearch


class _RelayedUcciSearch(UcciSearch, RelayedSearch):
    _frontend: UcciFrontend

    async def _fitted(self, limit: Limit, game: Game) -> Limit:
        if isinstance(game, Unrefereed):
            game.banned = list(map(game.check, self._frontend.banned))
            return await RelayedSearch._fitted(self, limit._replace(only=()), game)
        return await super()._fitted(limit, game)


class UcciRelay(UciRelay, UcciFrontend):
    options_type = OwnGameOptions
    search_type = _RelayedUcciSearch
