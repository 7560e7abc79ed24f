"""A USI program, for a GUI of the same dialect."""

from turnwire.protocol.values import Limit
from turnwire.server.dialects.relays.uci import OwnGameOptions, RelayedSearch, UciRelay
from turnwire.server.dialects.usi import UsiFrontend, UsiSearch
from turnwire.server.permissions import checked_line


class _RelayedUsiSearch(UsiSearch, RelayedSearch):
    @property
    def endless(self) -> bool:
        return super().endless or ("mate" in self._words and not self.stopped)

    async def _solve(self) -> str:
        """In so many milliseconds, or else until it is stopped."""
        time = "".join(self._words[self._words.index("mate") + 1 :][:1])
        line = checked_line(f"go mate {time if time.isdecimal() else 'infinite'}")
        return await self._relay(line, Limit(), self._control)


class UsiRelay(UciRelay, UsiFrontend):
    options_type = OwnGameOptions
    search_type = _RelayedUsiSearch
