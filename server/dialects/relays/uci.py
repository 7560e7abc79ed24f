"""A program of UCI or its kin, for a GUI of the same dialect."""

from typing import ClassVar

from turnwire.engine import Control, Engine
from turnwire.engine.players.answers import checked_move
from turnwire.engine.players.foreign.unrefereed import Unrefereed
from turnwire.engine.players.interface import RelayedCommand
from turnwire.engine.rules.asking import ask, is_stuck
from turnwire.engine.rules.families import ORTHODOX, ChessLike
from turnwire.protocol.chess import uci
from turnwire.protocol.errors import TurnwireError
from turnwire.protocol.options import Option, Value, find_option
from turnwire.protocol.values import Limit
from turnwire.server.dialects.lines import Handler, LineCommand
from turnwire.server.dialects.relays.terms import EXTENSION, or_extension
from turnwire.server.dialects.uci import UciFrontend, UciOptions
from turnwire.server.dialects.uci_search import UciSearch
from turnwire.server.dialects.ugi import UgiFrontend, UgiOptions
from turnwire.server.permissions import checked_line
from turnwire.server.session import Session

_QUERIES = (["p1turn"], ["gameover"], ["result"])


class RelayedUciOptions(UciOptions):
    """The program's own, in its order. Those that choose the game are kept by the session."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._named: str | None = None
        self._is_started = bool(session.bot.ruleset or session.bot.rulesets)

    async def offered(self) -> list[Option]:
        engine, own = await self.session.engine.open(), await self.own()
        kept = {option.name: option for option in (*await self.session.engine.options(), *own)}
        return [
            option if option in own else option._replace(default=engine.setting(option.name))
            for option in (kept.get(declared.name) for declared in engine.options)
            if option
        ]

    async def own(self) -> list[Option]:
        engine = await self.session.engine.open()
        if not self._is_started:
            self._is_started = True
            await self._start(engine)
        ours = {option.name: option for option in await super().own()}
        options = [self._as_declared(engine, o, ours.get(o.name)) for o in engine.options]
        return list(filter(None, options))

    async def _start(self, engine: Engine) -> None:
        """With no ruleset named, a session starts in the variant that the program is set to."""
        now = {option.name: engine.setting(option.name) for option in engine.options}
        variant, chess960 = str(now.get(uci.VARIANT) or ORTHODOX), bool(now.get(uci.CHESS960))
        if chess960 or variant != ORTHODOX:
            await self._choose(variant, chess960)

    def _as_declared(self, engine: Engine, option: Option, ours: Option | None) -> Option | None:
        """A bot that is held to some rulesets plays only what we can referee."""
        is_free = not self.session.bot.rulesets
        match option.name:
            case uci.VARIANT if is_free:
                return option._replace(default=self._named or (ours or option).default)
            case uci.CHESS960 if is_free:
                return option._replace(default=self.chess960)
            case "Protocol":
                return option._replace(choices=(str(option.default),))
            case uci.MULTI_PV:
                return option._replace(default=engine.setting(option.name))
        return ours

    async def set(self, name: str, value: str) -> None:
        option = find_option((await self.session.engine.open()).options, name)
        if own := next((o for o in await self.own() if o.name == option.name), None):
            await self.set_own(own.name, own.read(value))
        else:
            await self.session.engine.set_option(option.name, value)

    async def set_own(self, name: str, value: Value) -> None:
        if name == uci.MULTI_PV:
            await self.session.engine.set_option(name, value)
        elif name != "Protocol":
            await super().set_own(name, value)

    @property
    def _variant(self) -> str:
        return self._named or super()._variant

    async def _choose(self, variant: str, chess960: bool) -> None:
        if self.session.bot.rulesets:
            return await super()._choose(variant, chess960)
        if not chess960 and await self.variants.is_plain(variant, await self.session.engine.open()):
            await self.variants.begin(variant)
        else:
            self.session.begin(Unrefereed({"variant": variant, "chess960": chess960}))
        self._named, self.chess960 = variant, chess960
        return None


class OwnGameOptions(RelayedUciOptions):
    """For USI and UCCI, which are then relayed without the library of variants."""

    async def _start(self, engine: Engine) -> None:
        has_variants = any(option.name == uci.VARIANT for option in engine.options)
        self._named = str(engine.setting(uci.VARIANT)) if has_variants else ""
        self.session.begin(Unrefereed({"variant": self._named}))


class RelayedSearch(UciSearch):
    _frontend: UciFrontend

    async def run(self, lines: int) -> None:
        game, say = await self._session.ready(), self._frontend.say
        is_refereed = not isinstance(game, Unrefereed)
        if self.counts and is_refereed:
            return await super().run(lines)
        go = await self._read_go(game)
        self.say_ready()
        say(*map(uci.write_string, go.faults))
        if self.counts:
            if go.perft is not None:
                say(await self._relay(f"go perft {go.perft}", Limit(), self._control), "")
            return None
        limit = await self._fitted(go.limit, game)
        if go.mate and "depth" not in self._words:
            limit = limit._replace(depth=None)
        try:
            answer = await self._search(f"go mate {go.mate}" if go.mate else "go", limit)
            if is_refereed and isinstance(game, ChessLike) and not await is_stuck(game):
                move = self._spelling.read("".join(self._dialect.to_uci(answer).split()[1:2]))
                await ask(game, checked_move, (await self._session.engine.open()).name, game, move)
        except TurnwireError:
            await self._wait_until_wanted()
            raise
        return self._frontend.echo(answer)

    async def _search(self, line: str, limit: Limit) -> str:
        if self._pondering:
            answer = await self._relay("go", Limit(endless=True, only=limit.only), self._pondering)
            if self.stopped:
                return answer
        return await self._relay(line, limit, self._control)

    async def _relay(self, line: str, limit: Limit, control: Control) -> str:
        return await self._session.relay(RelayedCommand(line, self._hear), limit, control)

    def _hear(self, line: str) -> None:
        if self._frontend.connection.writable:
            self._frontend.echo(line)


class UciRelay(UciFrontend):
    options_type: ClassVar[type[UciOptions]] = RelayedUciOptions
    search_type: ClassVar[type[UciSearch]] = RelayedSearch

    def commands(self) -> dict[str, Handler]:
        return super().commands() | {EXTENSION: self._extend}

    def read(self, line: str) -> LineCommand:
        return or_extension(super().read(line), line, self.session, self.handlers)

    async def _extend(self, words: list[str]) -> None:
        await self._pass_on(" ".join(words), marks=True)

    async def _pass_on(self, line: str, *, marks: bool = False) -> None:
        order = RelayedCommand(checked_line(line), self.echo, marks=marks)
        await self.session.relay(order, Limit(), Control())


class _UgiOptions(RelayedUciOptions, UgiOptions):
    async def _start(self, engine: Engine) -> None:
        """Unless the program can be told the game, only it knows which that is."""
        if {option.name for option in engine.options}.isdisjoint((uci.RULESET, uci.VARIANT)):
            self.session.begin(Unrefereed())
        else:
            await super()._start(engine)


class UgiRelay(UciRelay, UgiFrontend):
    options_type = _UgiOptions

    async def _answer(self, words: list[str]) -> None:
        if isinstance(self.session.game, Unrefereed) and words in _QUERIES:
            await self._pass_on(f"query {words[0]}")
        else:
            await super()._answer(words)
