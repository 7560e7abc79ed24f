"""The UCCI front end, for xiangqi's GUIs."""

from collections.abc import Sequence
from typing import ClassVar

from turnwire.engine import Game
from turnwire.engine.rules.asking import ask
from turnwire.engine.rules.registry import VARIANTS
from turnwire.protocol.chess import ucci, uci
from turnwire.protocol.errors import Code, TurnwireError
from turnwire.protocol.options import Option
from turnwire.protocol.values import Limit
from turnwire.server.dialects.lines import LineHandler
from turnwire.server.dialects.uci.frontend import UciFrontend
from turnwire.server.dialects.uci.options import UciOptions
from turnwire.server.dialects.uci.search import UciSearch

_MILLISECONDS = Option(ucci.MILLISECONDS, "bool", False)
_NEW_GAME = Option("newgame", "button")


class UcciOptions(UciOptions):
    async def extra_options(self) -> list[Option]:
        return [o for o in await super().extra_options() if o.name in ("Ponder", uci.VARIANT)]

    def label(self, option: Option) -> Option:
        name = option.name.lower().replace(" ", "").replace("-", "")
        return option._replace(name="hashsize" if name == "hash" else name)


class UcciSearch(UciSearch):
    _frontend: "UcciFrontend"

    async def _read_go(self, game: Game) -> uci.GoCommand:
        if not self._frontend.counts_milliseconds:
            self._words = ucci.in_milliseconds(" ".join(self._words)).split()
        return await super()._read_go(game)

    async def _adapt_limit(self, limit: Limit, game: Game) -> Limit:
        limit = await super()._adapt_limit(limit, game)
        if not (banned := set(map(self._spelling.read, self._frontend.banned))):
            return limit
        if only := tuple(move for move in await ask(game, game.legal) if move not in banned):
            return limit._replace(only=only)
        raise TurnwireError(Code.GAME_OVER, "no move is known that banmoves leaves")


class UcciFrontend(UciFrontend):
    dialect = ucci.UCCI
    options_type: ClassVar[type[UciOptions]] = UcciOptions
    search_type: ClassVar[type[UciSearch]] = UcciSearch
    fixed_options = (_MILLISECONDS, _NEW_GAME)
    default_ruleset = VARIANTS + dialect.variant
    counts_milliseconds = False
    banned: Sequence[str] = ()

    def commands(self) -> dict[str, LineHandler]:
        return super().commands() | {
            "uccinewgame": self._begin_game,
            "banmoves": self._ban,
            "probe": lambda _: self.say("pophash"),
            "quit": self._quit,
        }

    async def _set_option(self, words: list[str]) -> None:
        name, value = uci.read_setoption(words)
        if name.lower() == _MILLISECONDS.name:
            self.counts_milliseconds = bool(_MILLISECONDS.read(value))
        else:
            await super()._set_option(words)

    async def _set_position(self, words: list[str]) -> None:
        self.banned = ()
        await super()._set_position(words)

    def _ban(self, words: list[str]) -> None:
        self.banned = words

    def _quit(self, words: list[str]) -> None:
        self.say("bye")
        self.connection.close()
