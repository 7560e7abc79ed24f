"""The options that a chess GUI is shown: the engine's, the dialect's and the game's."""

from contextlib import suppress
from functools import cached_property

from turnwire.engine.rules.families import ChessLike
from turnwire.protocol.chess import uci
from turnwire.protocol.errors import TurnwireError
from turnwire.protocol.options import Option, Value, find_option
from turnwire.server.dialects.variants import Variants
from turnwire.server.permissions import WITHHELD
from turnwire.server.session import Session

_MULTI_PV = Option(uci.MULTI_PV, "int", 1, minimum=1, maximum=256)
_LABELS = {"skill": "Skill Level"}


class GuiOptions:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.multi_pv = 1

    @cached_property
    def variants(self) -> Variants:
        return Variants(self.session)

    async def own(self) -> list[Option]:
        """Those that are not the engine's. A dialect extends this and `set_own`."""
        options = [_MULTI_PV._replace(default=self.multi_pv)]
        if isinstance(self.session.game, ChessLike):
            options += await self.variants.options(await self.session.engine.open())
        return options

    async def set_own(self, name: str, value: Value) -> None:
        if name == _MULTI_PV.name:
            self.multi_pv = int(value)
        else:
            await self.variants.set_rule(name, value)

    async def offered(self) -> list[Option]:
        """All of them, as labelled, with their present values as defaults."""
        engine, own = await self.session.engine.open(), await self.own()
        taken = WITHHELD | {option.name.lower() for option in own}
        engines = [
            option._replace(default=engine.settings.get(option.name, option.default))
            for option in await self.session.engine.options()
            if option.name.lower() not in taken
        ]
        return [self.label(option) for option in engines + own]

    async def set(self, name: str, value: str) -> None:
        """Takes an option's label or its name."""
        own, engine = await self.own(), await self.session.engine.open()
        options = [*engine.options, *own]
        names = {self.label(option): option.name for option in options}
        with suppress(TurnwireError):
            name = names[find_option(names, name)]
        option = find_option(options, name)
        if option in own:
            await self.set_own(option.name, option.read(value))
        elif option.name.lower() not in WITHHELD:
            await self.session.engine.set_option(option.name, value)

    def label(self, option: Option) -> Option:
        """The option under the name that chess GUIs know: `move-overhead` is `Move Overhead`."""
        if not option.name.islower():
            return option
        return option._replace(name=_LABELS.get(option.name, option.name.replace("-", " ").title()))
