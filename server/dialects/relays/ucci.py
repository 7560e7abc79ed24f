"""Relays a UCCI program to a UCCI GUI."""

from turnwire.engine.players.foreign.unrefereed import Unrefereed
from turnwire.engine.rules.game import Game
from turnwire.protocol.values import Limit
from turnwire.server.dialects.relays.uci import RelayedSearch, UciRelay, UnrefereedOptions
from turnwire.server.dialects.uci.ucci import UcciFrontend, UcciSearch


class _RelayedUcciSearch(UcciSearch, RelayedSearch):
    _frontend: UcciFrontend

    async def _adapt_limit(self, limit: Limit, game: Game) -> Limit:
        if isinstance(game, Unrefereed):
            game.banned = list(map(game.check, self._frontend.banned))
            return await RelayedSearch._adapt_limit(self, limit._replace(only=()), game)
        return await super()._adapt_limit(limit, game)


class UcciRelay(UciRelay, UcciFrontend):
    options_type = UnrefereedOptions
    search_type = _RelayedUcciSearch
