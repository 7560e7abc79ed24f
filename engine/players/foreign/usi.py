"""The `usi:` engine."""

from turnwire.engine.players.foreign.spelling import Spelling
from turnwire.engine.players.foreign.uci import UciEngine
from turnwire.engine.rules.game import Game
from turnwire.protocol.chess import usi
from turnwire.protocol.options import Option
from turnwire.protocol.values import Clock, Limit, Outcome

_HASH = Option("USI_Hash", "int", None, "MiB for the program's tables.", 1, 2**20)
"""GUIs set this option without being offered it, so most engines do not declare it."""
_SWAPS_CLOCKS = "Fairy-Stockfish 11.1 "
"""Debian's version, which takes `wtime` for the first player's time, as in chess."""
_SWAPPED = {"btime": "wtime", "wtime": "btime", "binc": "winc", "winc": "binc"}


class UsiEngine(UciEngine):
    dialect = usi.USI

    async def end_game(self, game: Game, outcome: Outcome) -> str | None:
        await super().end_game(game, outcome)
        if self._mover and self._is_running and not self._abandoned:
            result = {None: "draw", self._mover: "win"}.get(outcome.winner, "lose")
            self._process.send(f"gameover {result}")
        self._rules = self._mover = None
        return None

    async def _shake_hands(self) -> None:
        await super()._shake_hands()
        self._multi_pv = self._multi_pv or self._offered.get("usi_multipv")
        if self._offered.keys().isdisjoint(("hash", _HASH.name.lower())):
            self.options += (_HASH,)

    async def _begin_game(self) -> None:
        """Begins a game. In USI `isready` comes first, and is when an engine loads its files."""
        await self._synchronise()
        self._process.send(self.dialect.new_game)

    async def _search_lines(
        self, game: Game, spelling: Spelling, go: str, limit: Limit
    ) -> list[str]:
        if self.name.startswith(_SWAPS_CLOCKS):
            go = " ".join(_SWAPPED.get(word, word) for word in go.split())
        return await super()._search_lines(game, spelling, go, limit)

    def _nearest_clock(self, clock: Clock) -> Clock:
        """Returns a clock that USI can state. It has byo-yomi, but never with an increment."""
        return super()._nearest_clock(clock) if clock.increment else clock
