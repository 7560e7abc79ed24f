"""The `uci:` engine, from which those of UGI, USI and UCCI derive."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import ClassVar, NamedTuple

from turnwire.engine.players.checks import LONGEST_SEARCH, checked_move, search_timeout
from turnwire.engine.players.foreign.base import (
    DEFAULT_MOVE_TIME,
    MOST_OPTIONS,
    ForeignEngine,
    RelayReader,
    without_overtime,
)
from turnwire.engine.players.foreign.spelling import PLAIN, Spelling, ask_spelling
from turnwire.engine.players.foreign.uci import ranks
from turnwire.engine.players.foreign.uci.position import PositionWriter
from turnwire.engine.players.foreign.uci.search import UciReader
from turnwire.engine.players.foreign.unrefereed import Unrefereed
from turnwire.engine.players.foreign.variants import VARIANT_FILE, refuse_other_game, uci_settings
from turnwire.engine.players.interface import Identity, RelayedCommand
from turnwire.engine.rules.asking import ask, is_over
from turnwire.engine.rules.families import ChessLike
from turnwire.engine.rules.game import Game, Ply
from turnwire.engine.rules.replay import copied
from turnwire.engine.search.control import Control
from turnwire.engine.support.redaction import conceal_traffic
from turnwire.engine.support.tuples import new_tuple
from turnwire.protocol.chess import uci
from turnwire.protocol.errors import Code, TurnwireError, shown
from turnwire.protocol.options import Option, Settings, Value
from turnwire.protocol.sanitize import plain_name
from turnwire.protocol.values import PASS, Clock, Decision, Limit, Outcome

_MOST_COMPLAINTS = 2


def _is_ready(line: str) -> bool:
    return line.strip() == "readyok"


def _is_bestmove(line: str) -> bool:
    return line.lstrip().startswith(("bestmove", "nobestmove", "checkmate"))


def _is_total(line: str) -> bool:
    return line.startswith("Nodes searched") or _is_bestmove(line)


class _Go(NamedTuple):
    """A `go` line and its timeout, kept because a match uses one limit for thousands of moves."""

    limit: Limit
    mover: str
    line: str
    ranks: int
    seconds: float | None


class UciEngine(ForeignEngine):
    """A UCI program. Each `go` comes with the whole game, so only its options are tracked."""

    dialect: ClassVar[uci.Dialect] = uci.UCI
    awaited = "bestmove"
    can_ponder = True
    _rules: tuple[type[Game], Settings] | None
    """The game and options that the program has been set to play."""
    _go: _Go | None = None
    _bestmove: Sequence[str] = ()
    _pondered: list[Ply] | None = None
    """The plies of the game that it is pondering, which end with the reply that it expects."""
    _mover: str | None = None
    """The player that it last searched for."""
    _positions: PositionWriter
    _spelt_in: uci.Dialect
    """The dialect in which the program spells the moves of its current game."""
    _is_plain: bool
    """Whether those moves need no respelling."""
    _knows_mover: bool
    """Whether we can be sure whose turn it is in that game, and so whose clock is running."""
    _tested: uci.Dialect | None
    """The dialect in which the running program answered the test of its ranks."""

    def require(self, game: Game, limit: Limit) -> None:
        refuse_other_game(game, self.settings, self._rule_settings(game))

    async def ensure(self, game: Game, limit: Limit) -> None:
        self.require(game, limit)
        if self._is_proved_by_starting(game) and self._rules != (type(game), game.settings):
            await self.new_game(game)

    def _is_proved_by_starting(self, game: Game) -> bool:
        """Tells whether only beginning a game shows that the program can play it."""
        return ranks.has_rank_test(self.dialect, game)

    async def open(self) -> None:
        await self._stop_pondering()
        await super().open()

    async def new_game(self, game: Game) -> None:
        await self.open()
        self._rules = self._go = None
        self._positions = PositionWriter(self.dialect)
        for option, value in (self._standing_options() | self._rule_settings(game)).items():
            self._send_option(option, value)
        self._spelt_in = await self._find_spelling(game)
        self._knows_mover = not isinstance(game, Unrefereed)
        self._is_plain = await ask_spelling(self._spelt_in, game) is PLAIN
        await self._begin_game()
        self._rules = type(game), dict(game.settings)

    async def think(self, game: Game, limit: Limit, control: Control) -> Decision:
        is_miss = self._pondered and self._pondered != game.history
        if is_miss or self._abandoned or not self._is_running:
            await self.open()
        if self._rules != (type(game), game.settings):
            await self.new_game(game)
        spelling = PLAIN if self._is_plain else await ask_spelling(self._spelt_in, game)
        go, self._mover = self._go, game.turn
        if go is None or go.limit is not limit or limit.clocks:
            go = self._go = self._plan(game, spelling, limit)
        if self._pondered:
            self._pondered = None
            self._process.send("ponderhit")
        else:
            self._process.send(*await self._search_lines(game, spelling, go.line, limit))
        search = UciReader(control, go.ranks, self.dialect, spelling)
        move = spelling.read(await self._await_search(search, go.seconds))
        self._bestmove = search.words
        if move == uci.NULL_MOVE and PASS in await ask(game, game.legal):
            move = PASS
        if game.quick:  # `ask` does the same, but its call slows a fast match.
            return new_tuple(Decision, (checked_move(self.name, game, move), search.info()))
        return Decision(await ask(game, checked_move, self.name, game, move), search.info())

    async def ponder(self, game: Game, limit: Limit) -> None:
        """Ponders on the reply that its `bestmove` named, if that is legal and leaves it a move."""
        if len(words := self._bestmove) < 4 or words[2] != "ponder":
            return
        foreseen, spelling = await copied(game), await ask_spelling(self._spelt_in, game)
        with suppress(TurnwireError):
            await ask(foreseen, foreseen.play, spelling.read(words[3]))
            if foreseen.turn == game.history[-1].player and not await is_over(foreseen):
                go = self._plan(foreseen, spelling, limit).line.replace("go", "go ponder", 1)
                self._process.send(*await self._search_lines(foreseen, spelling, go, limit))
                self._pondered = foreseen.history

    async def end_game(self, game: Game, outcome: Outcome) -> str | None:
        await self._stop_pondering()
        return None

    async def _stop_pondering(self) -> None:
        pondered, self._pondered = self._pondered, None
        if pondered and self._is_running:
            self._process.send("stop")
            await self._await_line(_is_bestmove, "bestmove after stop")

    async def relay(
        self, relayed: RelayedCommand, game: Game, limit: Limit, control: Control
    ) -> str:
        """Relays a command. An empty one only makes the program ready for the game.

        A `go` has only the words that `limit` lacks, and gives `bestmove`.
        """
        await self.open()
        if self._rules != (type(game), game.settings):
            await self.new_game(game)
        if self._spelt_in != ranks.likely_dialect(self.dialect, game, self._offered):
            raise self._unsupported("numbers the ranks unlike its kind, so it cannot be relayed")
        if not relayed.line:
            return ""
        (name, *words), spelling = relayed.line.split(), await ask_spelling(self._spelt_in, game)
        if name != "go":
            self._process.send(self._position(game, spelling), relayed.line, "isready")
            reader = RelayReader(control, relayed.on_line, _is_ready)
            await self._await_search(reader, LONGEST_SEARCH)
            return ""
        go = self._go = self._plan(game, spelling, limit, bounded=bool(words))
        ends = _is_total if "perft" in words else _is_bestmove
        line = " ".join([name, *words, *go.line.split()[1:]])
        self._process.send(*await self._search_lines(game, spelling, line, limit))
        search = RelayReader(control, relayed.on_line, ends, UciReader.stop_lines)
        return await self._await_search(search, go.seconds)

    async def _initialise(self) -> None:
        await self._shake_hands()
        self._sent_options = {option.name: option.default for option in self.options}
        self._rules = self._tested = None
        await self._set_up()

    async def _shake_hands(self) -> None:
        options: dict[str, Option] = {}
        ids: dict[str, str] = {}

        def read(line: str) -> bool | None:
            words = line.split()
            if words[:2] in (["id", "name"], ["id", "author"]):
                ids[words[1]] = plain_name(" ".join(words[2:]))
            elif len(options) < MOST_OPTIONS and (
                option := uci.read_option(self.dialect.to_uci(line))
            ):
                options[option.name.lower()] = option
            return words == [self.dialect.ok] or None

        self._process.send(self.dialect.hello)
        await self._expect(read, self.dialect.ok)
        self.name = ids.get("name") or self.name
        self.identity = Identity(self.name, author=ids.get("author", ""))
        self.options = tuple(options.values())
        self._offered = options
        self._multi_pv = options.get(uci.MULTI_PV.lower())

    async def _set(self, option: Option, value: Value) -> None:
        self._sent_options[option.name] = value
        self._rules = None  # The option may be one that the game decides.
        await self._set_up(self._setoption(option, value))
        if option.name == VARIANT_FILE:
            await self._shake_hands()

    async def _set_up(self, *lines: str) -> None:
        """Sends lines that come before any game, and waits until the program has taken them."""
        await self._synchronise(*lines)

    async def _find_spelling(self, game: Game) -> uci.Dialect:
        """Returns the dialect in which the program spells this game. Raises `unsupported`."""
        if not ranks.has_rank_test(self.dialect, game):
            return self.dialect
        if not self._tested:
            self._process.send(*ranks.rank_test_lines(game))
            answer = await self._await_line(_is_bestmove, f"a move of {game.name}")
            self._tested = await ask(game, ranks.dialect_of_answer, game, answer)
            if not self._tested:
                why = f"it answered a position of that game with {shown(answer)}"
                raise self._unsupported(f"cannot play {game.name}: {why}")
        return self._tested

    def _send_option(self, option: Option, value: Value) -> None:
        if self._sent_options[option.name] != value:
            self._sent_options[option.name] = value
            self._process.send(self._setoption(option, value))

    def _setoption(self, option: Option, value: Value) -> str:
        return self.dialect.from_uci(uci.write_setoption(option, value))

    async def _begin_game(self) -> None:
        await self._synchronise(self.dialect.new_game)

    async def _search_lines(
        self, game: Game, spelling: Spelling, go: str, limit: Limit
    ) -> list[str]:
        return [self._position(game, spelling), go]

    def _nearest_clock(self, clock: Clock) -> Clock:
        return without_overtime(clock)

    async def _synchronise(self, *lines: str) -> None:
        self._process.send(*lines, "isready")
        await self._await_line(_is_ready, "readyok")

    async def _await_line(self, is_wanted: Callable[[str], bool], what: str) -> str:
        """Returns the next wanted line. If the program exits, the error quotes its complaints.

        A program that cannot load its network says so on stdout, and then exits.
        """
        complaints: list[str] = []

        def read(line: str) -> str | None:
            if "error" in line.lower() and len(complaints) < _MOST_COMPLAINTS:
                complaints.append(line.removeprefix("info string").strip())
            return line if is_wanted(line) else None

        try:
            return await self._expect(read, what)
        except TurnwireError as error:
            if error.code != Code.ENGINE_CRASH:
                raise
            said = f"; it said: {shown(conceal_traffic(' | '.join(complaints)), 300)}"
            cause = f"{error.message}, when {what} was due{said if complaints else ''}"
            raise TurnwireError(error.code, cause) from None

    def _plan(self, game: Game, spelling: Spelling, asked: Limit, *, bounded: bool = False) -> _Go:
        limit, turn = asked, game.turn
        for clock in asked.clocks.values():
            if clock.period:
                nearest = {who: self._nearest_clock(own) for who, own in asked.clocks.items()}
                limit = asked._replace(clocks=nearest)
        if not (bounded or limit.endless or limit.binds(turn)):
            limit = limit._replace(time=DEFAULT_MOVE_TIME)
        if limit.only:
            limit = limit._replace(only=tuple(map(spelling.write, limit.only)))
        line = self.dialect.write_go(limit, game.players, turn)
        seconds = None if limit.endless else search_timeout(limit, turn, self._grace)
        if seconds is not None and not self._knows_mover:
            seconds = max(search_timeout(limit, player, self._grace) for player in game.players)
        return new_tuple(_Go, (asked, turn, line, self._ask_for_lines(limit.lines), seconds))

    def _ask_for_lines(self, wanted: int) -> int:
        """Sets MultiPV as near to `wanted` as the program allows, and returns that number."""
        option = self._multi_pv
        if option is None or option.kind != "int":
            return 1
        if wanted == 1:
            wanted = int(self.settings.get(option.name, option.default or 1))
        else:
            wanted = min(wanted, int(option.maximum or wanted))
        self._send_option(option, wanted)
        return wanted

    def _position(self, game: Game, spelling: Spelling) -> str:
        return self._positions.write(game, spelling)

    def _standing_options(self) -> dict[Option, Value]:
        """Returns the options that every game begins with. They undo an earlier Chess960."""
        option = self._offered.get(uci.CHESS960.lower())
        return {option: self.settings.get(option.name, bool(option.default))} if option else {}

    def _rule_settings(self, game: Game) -> dict[Option, Value]:
        """Returns the options that make the program play this game. Raises `unsupported`."""
        if isinstance(game, Unrefereed):
            names = {uci.VARIANT: "variant", uci.CHESS960: "chess960"}
            return {
                option: option.read(game.settings[key])
                for name, key in names.items()
                if (option := self._offered.get(name.lower()))
            }
        if not isinstance(game, ChessLike):
            need = f"{self.dialect.hello.upper()} needs a ruleset of chess"
            raise self._unsupported(f"cannot play {game.name}: {need}")
        usual = ranks.likely_dialect(uci.own_dialect(self.dialect, self.name), game, self._offered)
        return uci_settings(game, self._offered, usual.variant, self.name)
