"""The features and options that a CECP session offers."""

from contextlib import suppress

from turnwire.engine import Engine
from turnwire.engine.rules.families import ORTHODOX
from turnwire.protocol.chess import cecp
from turnwire.protocol.errors import Code, TurnwireError
from turnwire.protocol.numbers import read_integer
from turnwire.protocol.options import Option
from turnwire.server.dialects.options import GuiOptions

RESOURCES = {"memory": ("memory", "hash", "usi_hash", "hashsize"), "cores": ("cores", "threads")}
"""The engine options that these commands set."""

FEATURES = dict.fromkeys(("ping", "setboard", "usermove", "playother", "analyze", "exclude"), 1)
FEATURES |= {"highlight": 1, "nps": 1, "debug": 1, "sigint": 0, "colors": 0}
"""Those that do not depend on the engine."""


class CecpOptions(GuiOptions):
    async def describe(self) -> list[str]:
        """The `feature` lines that depend on the engine."""
        engine = await self.session.engine.open()
        variants = ",".join(await self.variant_names(engine))
        options = await self.offered()
        memory, cores = (_resource(options, command) for command in RESOURCES)
        resources = {"memory": int(bool(memory)), "smp": int(bool(cores))}
        return [
            cecp.write_features({"myname": engine.name, "variants": variants, **resources}),
            *(self.declare(option) for option in options if option not in (memory, cores)),
        ]

    async def variant_names(self, engine: Engine) -> list[str]:
        first = self.variants.first
        names = dict.fromkeys(
            cecp.NAMES.get(n, n) for n in [first, *await self.variants.playable(engine)]
        )
        if first not in (
            ORTHODOX,
            cecp.ORTHODOX,
        ):  # XBoard would take `new` for orthodox chess, were that listed
            names.pop(cecp.ORTHODOX, None)
        return list(names)

    def declare(self, option: Option) -> str:
        return cecp.write_option(option)

    async def set_resource(self, command: str, word: str) -> None:
        """XBoard sends these unasked, so more than is allowed is no error."""
        amount = read_integer(word)
        if amount is None:
            raise TurnwireError(Code.BAD_ARGUMENT, "it takes a number")
        if option := _resource(await self.session.engine.options(), command):
            with suppress(TurnwireError):
                await self.session.engine.set_option(
                    option.name, min(amount, option.maximum or amount)
                )


def _resource(options: list[Option], command: str) -> Option | None:
    names = RESOURCES[command]
    return next((o for o in options if o.name.lower() in names and o.kind == "int"), None)
