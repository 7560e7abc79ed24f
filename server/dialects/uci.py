"""The UCI front end."""

import asyncio
from collections.abc import Awaitable
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

from turnwire.engine.games.families import ChessLike
from turnwire.protocol import uci
from turnwire.protocol.errors import Code, TurnwireError, shown
from turnwire.protocol.options import Option, Value, find_option
from turnwire.protocol.values import PASS, Limit
from turnwire.server.dialects.lines import MULTI_PV, Command, Handler, LineFrontend, labelled
from turnwire.server.dialects.uci_search import UciSearch
from turnwire.server.dialects.variants import Variants

if TYPE_CHECKING:
    from turnwire.server.connection import Connection

_PONDER = Option("Ponder", "bool", False, "Tells the GUI that it may send `go ponder`.")
_AUTHOR = "the Turnwire authors"
_PLIES_A_TURN = 256
"""Moves played before other connections get a turn."""


class UciFrontend(LineFrontend):
    """Commands wait for a search, but for `stop`, `ponderhit` and `isready`, which act on it."""

    flavour: ClassVar[uci.Flavour] = uci.UCI

    def __init__(self, connection: "Connection") -> None:
        super().__init__(connection)
        self._searches: dict[Command, UciSearch] = {}
        """Each `go` that has arrived and is not yet answered."""
        self._running: UciSearch | None = None
        self._multi_pv = 1
        self.handlers = self.commands()

    def commands(self) -> dict[str, Handler]:
        return {
            **dict.fromkeys(("debug", "register", "stop", "ponderhit", "go"), lambda _: None),
            self.flavour.hello: self._introduce,
            self.flavour.new_game: lambda _: self.session.restart(),
            "isready": self._get_ready,
            "setoption": self._set_option,
            "position": self._set_position,
            "quit": lambda _: self.connection.close(),
        }

    def read(self, line: str) -> Command:
        if found := uci.read_command(line, self.handlers):
            return Command(*found)
        return Command("", error=TurnwireError(Code.UNKNOWN_COMMAND, f"no command {shown(line)}"))

    def notice(self, item: Command) -> bool:
        latest = next(reversed(self._searches.values()), None)
        match item.name:
            case "go":
                if latest:
                    latest.stop_endless()
                self._searches[item] = UciSearch(self, item.words)
            case "stop" | "quit":
                for search in reversed(self._searches.values()):
                    if search.stopped:
                        break
                    if item.name == "stop" or not search.counts:  # scripts quit after `go perft`
                        search.stop()
            case "ponderhit" if latest:
                latest.hit()
            case "isready" if latest and not latest.counts and self.connection.writable:
                if self._running:
                    self.say("readyok")
                else:
                    latest.owed.append("readyok")
                return True
        return item.name in ("stop", "ponderhit")

    def stop_endless(self) -> None:
        for search in self._searches.values():
            search.stop_endless()

    def handle(self, item: Command) -> Awaitable[None] | None:
        return self._go(item) if item.name == "go" else super().handle(item)

    def announce(self, error: TurnwireError) -> None:
        self.say(uci.write_string(error.message))

    def refuse(self, item: Command, error: TurnwireError) -> None:
        self.announce(error)
        if search := self._searches.pop(item, None):
            self.say(*search.owed, *[uci.write_bestmove(uci.NULL_MOVE)] * (not search.counts))
        elif item.name in ("isready", self.flavour.hello):
            self.say("readyok" if item.name == "isready" else self.flavour.ok)

    async def own_options(self) -> list[Option]:
        """The dialect's options, as against the engine's."""
        options = [MULTI_PV._replace(default=self._multi_pv), _PONDER]
        if isinstance(self.session.game, ChessLike):
            engine, variants = await self.session.engine(), self._variants
            names = tuple(variants.playable(engine))
            options.append(Option(uci.VARIANT, "choice", variants.current, choices=names))
            options += variants.options(engine)
        return options

    def set_own_option(self, name: str, value: Value) -> None:
        if name == MULTI_PV.name:
            self._multi_pv = int(value)
        elif name == uci.VARIANT:
            self._variants.begin(str(value))
        elif name != _PONDER.name:
            self._variants.set_rule(name, value)
            self._variants.begin(self._variants.current)

    @cached_property
    def _variants(self) -> Variants:
        return Variants(self.session)

    async def _introduce(self, words: list[str]) -> None:
        engine, own = await self.session.engine(), await self.own_options()
        options = map(labelled, [*await self.engine_options(own), *own])
        self.say(
            f"id name {engine.name}",
            f"id author {_AUTHOR}",
            *map(uci.write_option, options),
            self.flavour.ok,
        )

    async def _get_ready(self, words: list[str]) -> None:
        """Does the slow preparation. Whatever would refuse a search is left for `go` to say."""
        with suppress(TurnwireError):
            await self.session.prepare(Limit())
        self.say("readyok")

    async def _set_option(self, words: list[str]) -> None:
        name, value = uci.read_setoption(words)
        own = await self.own_options()
        try:
            option = find_option(own, name)
        except TurnwireError:
            known = {option.name.lower() for option in (await self.session.engine()).options}
            if name.lower() in known or not name.lower().startswith("uci_"):  # as UCI asks
                await self.set_engine_option(name, value)
        else:
            self.set_own_option(option.name, option.read(value))

    async def _set_position(self, words: list[str]) -> None:
        start, moves = uci.read_position(words)
        game = type(self.session.game)(self.session.game.settings, start)
        null = uci.NULL_MOVE if isinstance(game, ChessLike) else PASS
        for number, move in enumerate(moves, 1):
            game.play(null if move == uci.NULL_MOVE else move)
            if number % _PLIES_A_TURN == 0:
                await asyncio.sleep(0)
        self.session.game = game

    async def _go(self, item: Command) -> None:
        search = self._searches[item]
        self._running = None if search.counts else search
        try:
            await search.run(self._multi_pv)
        finally:
            self._running = None
        del self._searches[item]
