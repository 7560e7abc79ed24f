"""The UCI front end."""

from collections.abc import Awaitable
from contextlib import suppress
from functools import cached_property
from typing import ClassVar
from weakref import ref

from turnwire.engine import Game
from turnwire.engine.players.foreign.spelling import ask_spelling
from turnwire.engine.players.foreign.unrefereed import Unrefereed
from turnwire.engine.players.foreign.variants import SHUFFLED
from turnwire.engine.rules.asking import ask
from turnwire.engine.rules.families import ORTHODOX, ChessLike
from turnwire.engine.rules.replay import copied, play_moves, undone
from turnwire.engine.rules.ruleset import set_up_like
from turnwire.protocol.chess import uci
from turnwire.protocol.errors import Code, TurnwireError, shown
from turnwire.protocol.lines import MAX_MESSAGE
from turnwire.protocol.options import Option, Value
from turnwire.protocol.values import PASS, Limit
from turnwire.server.dialects.lines import Handler, LineCommand, LineFrontend
from turnwire.server.dialects.options import GuiOptions
from turnwire.server.dialects.uci_search import UciSearch, respelt
from turnwire.server.frontend import Channel

_PONDER = Option("Ponder", "bool", False, "Tells the GUI that it may send `go ponder`.")
_SHOW_WDL = Option("UCI_ShowWDL", "bool", False, "Adds the engine's own chances of each result.")
_UNASKED = ("uci_", "usi_")
"""How the options begin that GUIs set whether or not they were offered."""
_AUTHOR = "the Turnwire authors"
_MOST_BACKLOG = 2 * MAX_MESSAGE
"""Bytes of commands that may wait for an endless search, before they end it."""
_MOST_WAITING = 1 << 14
"""The same, in commands."""


class UciOptions(GuiOptions):
    shows_wdl = False

    @cached_property
    def chess960(self) -> bool:
        """How `UCI_Chess960` is set: at first, by the operator's ruleset."""
        return self.variants.first == SHUFFLED

    async def own(self) -> list[Option]:
        options = [_PONDER, *await super().own()]
        if all(
            option.name != _SHOW_WDL.name for option in (await self.session.engine.open()).options
        ):
            options.append(_SHOW_WDL._replace(default=self.shows_wdl))
        if isinstance(self.session.game, ChessLike):
            names = tuple(await self.variants.playable(await self.session.engine.open()))
            if SHUFFLED in names:
                options.append(Option(uci.CHESS960, "bool", self.chess960))
                names = tuple(dict.fromkeys([ORTHODOX, *names]))
            options.append(Option(uci.VARIANT, "choice", self._variant, choices=names))
        return options

    async def set(self, name: str, value: str) -> None:
        if name.lower() == uci.VARIANT.lower():
            await self.variants.require_extra(value.lower())
        await super().set(name, value)

    async def set_own(self, name: str, value: Value) -> None:
        if name == uci.VARIANT:
            await self._choose(str(value), self.chess960)
        elif name == uci.CHESS960:
            await self._choose(self._variant, bool(value))
        elif name == _SHOW_WDL.name:
            self.shows_wdl = bool(value)
        elif name != _PONDER.name:
            await super().set_own(name, value)

    @property
    def _variant(self) -> str:
        return ORTHODOX if self.variants.current == SHUFFLED else self.variants.current

    async def _choose(self, variant: str, chess960: bool) -> None:
        self.chess960 = chess960  # even if refused: a variant that it suits may be set next
        await self.variants.begin(SHUFFLED if chess960 and variant == ORTHODOX else variant)

    def require_agreement(self) -> None:
        """Not as they are set, since a GUI may change the two options in either order."""
        game = self.session.game
        if isinstance(game, ChessLike) and not game.castles_onto_rook and self.chess960:
            message = f"{uci.CHESS960} is set, and {game.variant} has no shuffled form"
            raise TurnwireError(Code.UNSUPPORTED, message)


class UciFrontend(LineFrontend):
    """Commands wait for a search, but for `stop`, `ponderhit` and `isready`, which act on it."""

    dialect: ClassVar[uci.Dialect] = uci.UCI
    options_type: ClassVar[type[UciOptions]] = UciOptions
    search_type: ClassVar[type[UciSearch]] = UciSearch
    fixed_options: ClassVar[tuple[Option, ...]] = ()
    """Those that belong to the dialect, and that it carries out itself."""

    def __init__(self, connection: Channel) -> None:
        super().__init__(connection)
        self._searches: dict[LineCommand, UciSearch] = {}
        """Each `go` that has arrived and is not yet answered."""
        self._running: UciSearch | None = None
        self._backlog = 0
        self._position_refused = False
        self._last_position: tuple[ref[Game], uci.PositionCommand] | None = None
        self._options = self.options_type(self.session)
        self.handlers = self.commands()

    def commands(self) -> dict[str, Handler]:
        return {
            **dict.fromkeys(("debug", "register", "stop", "ponderhit", "go"), lambda _: None),
            self.dialect.hello: self._introduce,
            self.dialect.new_game: self._begin_game,
            "isready": self._get_ready,
            "setoption": self._set_option,
            "position": self._set_position,
            "quit": lambda _: self.connection.close(),
        }

    def say(self, *lines: str) -> None:
        """Takes UCI's lines."""
        self.echo(*map(self.dialect.from_uci, lines))

    def echo(self, *lines: str) -> None:
        """Takes the dialect's own."""
        super().say(*lines)

    def read(self, line: str) -> LineCommand:
        if found := uci.read_command(self.dialect.to_uci(line), self.handlers):
            return LineCommand(*found)
        return LineCommand(
            "", error=TurnwireError(Code.UNKNOWN_COMMAND, f"no command {shown(line)}")
        )

    def feed(self, data: bytes) -> None:
        """Reading never pauses behind an endless search, since its `stop` would go unread."""
        super().feed(data)
        self._backlog = self._backlog + len(data) if self.queue else 0
        if self._backlog > _MOST_BACKLOG or len(self.queue) > _MOST_WAITING:
            self.stop_endless()
        elif self._running and self._running.endless:
            self.connection.set_reading(True)

    def notice(self, item: LineCommand) -> bool:
        latest = next(reversed(self._searches.values()), None)
        match item.name:
            case "go":
                if latest:
                    latest.stop_endless()
                self._searches[item] = self.search_type(self, self.dialect, item.words)
            case "stop" | "quit":
                for search in reversed(self._searches.values()):
                    if search.stopped:
                        break
                    if item.name == "stop" or not search.counts:  # scripts quit after `go perft`
                        search.stop()
            case "ponderhit" if latest:
                latest.hit()
            case "isready" if latest and not latest.counts and latest.unanswered < _MOST_WAITING:
                latest.unanswered += 1
                return True
        return item.name in ("stop", "ponderhit")

    def pump(self) -> None:
        if self._running and self.connection.writable:
            for search in self._searches.values():
                search.say_ready()
        super().pump()

    def stop_endless(self) -> None:
        for search in self._searches.values():
            search.stop_endless()

    def handle(self, item: LineCommand) -> Awaitable[None] | None:
        return self._go(item) if item.name == "go" else super().handle(item)

    def announce(self, error: TurnwireError) -> None:
        self.say(uci.write_string(error.message))

    def refuse(self, item: LineCommand, error: TurnwireError) -> None:
        self.announce(error)
        self._position_refused |= item.name == "position" or item.words[:1] == ["position"]
        if search := self._searches.pop(item, None):
            search.say_ready()
            if not search.counts:
                self.say(uci.write_bestmove(uci.NULL_MOVE))
        elif item.name in ("isready", self.dialect.hello):
            self.say("readyok" if item.name == "isready" else self.dialect.ok)

    async def _introduce(self, words: list[str]) -> None:
        engine, options = await self.session.engine.open(), await self._options.offered()
        author = engine.identity.author if engine.identity else _AUTHOR
        names = f"id name {engine.name}", f"id author {author or f'the authors of {engine.name}'}"
        self.say(*names, *map(uci.write_option, [*self.fixed_options, *options]), self.dialect.ok)

    async def _get_ready(self, words: list[str]) -> None:
        """Does the slow preparation. Whatever would refuse a search is left for `go` to say."""
        with suppress(TurnwireError):
            await self.session.prepare(Limit())
        self.say("readyok")

    async def _set_option(self, words: list[str]) -> None:
        name, value = uci.read_setoption(words)
        known = {option.name.lower() for option in await self._options.offered()}
        if name.lower() in known or not name.lower().startswith(_UNASKED):
            await self._options.set(name, value)

    async def _begin_game(self, words: list[str]) -> None:
        await ask(self.session.game, self.session.restart)
        self._position_refused = False

    async def _set_position(self, words: list[str]) -> None:
        start, moves = uci.read_position(words)
        self._options.require_agreement()
        old = self.session.game
        spelling = await ask_spelling(self.dialect, old)
        if not isinstance(old, ChessLike | Unrefereed):
            moves = [PASS if move == uci.NULL_MOVE else move for move in moves]
        game = await self._shared_opening(start, moves)
        if game is None:
            game = await ask(old, set_up_like, old, spelling.read_start(start))
        news = moves[len(game.history) :]
        await play_moves(game, (respelt(game, spelling.read(move)) for move in news), since=0)
        self.session.game, self._position_refused = game, False
        self._last_position = ref(game), uci.PositionCommand(start, moves)

    async def _shared_opening(self, start: str | None, moves: list[str]) -> Game | None:
        """The last position, or the one before a wrong guess: slow rules cannot replay a game."""
        game = self.session.game
        if game.quick or not self._last_position or self._last_position[0]() is not game:
            return None
        last = self._last_position[1]
        if last.start != start or last.moves[:-1] != moves[: max(len(last.moves) - 1, 0)]:
            return None
        game = await copied(game)
        return game if last.moves == moves[: len(last.moves)] else await undone(game)

    async def _go(self, item: LineCommand) -> None:
        search = self._searches[item]
        self._running = None if search.counts else search
        if search.endless:
            self.connection.set_reading(True)
        search.shows_wdl = self._options.shows_wdl
        try:
            await (
                search.decline() if self._position_refused else search.run(self._options.multi_pv)
            )
        finally:
            self._running = None
        self._searches.pop(item).say_ready()
