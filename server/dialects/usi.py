"""The USI front end, for shogi's GUIs."""

from typing import ClassVar

from turnwire.engine.rules.registry import VARIANTS
from turnwire.protocol.chess import uci, usi
from turnwire.protocol.options import Option
from turnwire.protocol.values import RESIGN
from turnwire.server.dialects.lines import Handler, LineCommand
from turnwire.server.dialects.uci import UciFrontend, UciOptions
from turnwire.server.dialects.uci_search import UciSearch
from turnwire.server.frontend import Channel

_LABELS = {"Hash": "USI_Hash", "Ponder": "USI_Ponder"}
_OWN = ("Ponder", uci.MULTI_PV, uci.VARIANT)


class UsiOptions(UciOptions):
    async def own(self) -> list[Option]:
        return [option for option in await super().own() if option.name in _OWN]

    def label(self, option: Option) -> Option:
        name = super().label(option).name
        return option._replace(name=_LABELS.get(name, name.replace(" ", "_")))


class UsiSearch(UciSearch):
    resignation = uci.write_bestmove(RESIGN)

    async def run(self, lines: int) -> None:
        """`go mate` asks for a problem's solution, in which each move gives check."""
        if "mate" in self._words:
            self._frontend.say(await self._solve())
        else:
            await super().run(lines)

    async def _solve(self) -> str:
        return usi.NO_MATE_SEARCH


class UsiFrontend(UciFrontend):
    dialect = usi.USI
    options_type: ClassVar[type[UciOptions]] = UsiOptions
    search_type: ClassVar[type[UciSearch]] = UsiSearch

    def __init__(self, connection: Channel) -> None:
        super().__init__(connection)
        self.session.default_ruleset = VARIANTS + self.dialect.variant

    def commands(self) -> dict[str, Handler]:
        return super().commands() | {"gameover": lambda _: None}

    def notice(self, item: LineCommand) -> bool:
        if item.name == "gameover":  # which comes in the place of `stop`, while it ponders
            self.stop_endless()
        return super().notice(item)
