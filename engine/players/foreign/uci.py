"""The `uci:` and `ugi:` engines."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from typing import ClassVar, NamedTuple

from turnwire.engine.players.checks import LONGEST_SEARCH, checked_move, search_timeout
from turnwire.engine.players.foreign.base import (
    DEFAULT_MOVE_TIME,
    MOST_OPTIONS,
    ForeignEngine,
    RelayReader,
    SearchReader,
    without_overtime,
)
from turnwire.engine.players.foreign.spelling import Spelling, ask_spelling
from turnwire.engine.players.foreign.unrefereed import Unrefereed
from turnwire.engine.players.foreign.variants import VARIANT_FILE, refuse_other_game, uci_settings
from turnwire.engine.players.interface import Identity, RelayedCommand
from turnwire.engine.rules.asking import ask, is_over
from turnwire.engine.rules.families import ChessLike, Territorial
from turnwire.engine.rules.game import Game, Ply
from turnwire.engine.rules.replay import copied
from turnwire.engine.search.control import Control
from turnwire.protocol.chess import uci
from turnwire.protocol.errors import TurnwireError
from turnwire.protocol.options import Option, Settings, Value
from turnwire.protocol.sanitize import plain_name
from turnwire.protocol.values import PASS, Clock, Decision, Info, Limit, Outcome


class _UciSearch(SearchReader):
    """Keeps the latest `info` line of each rank, and parses it only when asked."""

    stop_lines = ("stop",)
    must_stop = True

    def __init__(
        self, control: Control, ranks: int, dialect: uci.Dialect, spelling: Spelling
    ) -> None:
        self.control = control
        self._to_uci, self._spelling = dialect.to_uci, spelling
        self._ranks = ranks
        self._latest: dict[int, str] = {}
        self.words: list[str] = []
        """The words of the program's `bestmove` line."""

    def read(self, line: str) -> str | None:
        if "bestmove" in line and (words := self._to_uci(line).split())[0] == "bestmove":
            self.words = words
            return words[1] if len(words) > 1 else ""
        if (" pv " in line or " score " in line) and line.startswith("info"):
            rank = 1 if self._ranks == 1 else uci.read_info(line)[0]
            if 1 <= rank <= self._ranks and not line.startswith("info string"):
                self._latest[rank] = line
                if self.control.listener and rank == max(self._latest):
                    self.report()
        return None

    def info(self) -> Info:
        if len(self._latest) <= 1:
            return self._read(self._latest.get(1, ""))
        infos = [self._read(line) for _, line in sorted(self._latest.items())]
        return infos[0]._replace(lines=tuple(line for info in infos for line in info.lines))

    def _read(self, line: str) -> Info:
        return self._spelling.read_info(uci.read_info(self._to_uci(line))[1])


def _is_ready(line: str) -> bool:
    return line.strip() == "readyok"


def _is_bestmove(line: str) -> bool:
    return line.lstrip().startswith(("bestmove", "nobestmove", "checkmate"))


def _is_total(line: str) -> bool:
    return line.startswith("Nodes searched") or _is_bestmove(line)


class _Go(NamedTuple):
    """A `go` line and its timeout, kept because a match uses one limit for thousands of moves."""

    limit: Limit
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
    _last_position: tuple[str | None, Sequence[Ply], str] = None, (), ""

    def require(self, game: Game, limit: Limit) -> None:
        refuse_other_game(game, self.settings, self._rule_settings(game))

    async def open(self) -> None:
        await self._stop_pondering()
        await super().open()

    async def new_game(self, game: Game) -> None:
        await self.open()
        self._rules = self._go = None
        self._last_position = None, (), ""
        for option, value in (self._plain_rules() | self._rule_settings(game)).items():
            self._send_option(option, value)
        await self._begin_game()
        self._rules = type(game), dict(game.settings)

    async def think(self, game: Game, limit: Limit, control: Control) -> Decision:
        is_hit = self._pondered == game.history
        if self._abandoned or not self._is_running or (self._pondered and not is_hit):
            await self.open()
        if self._rules != (type(game), game.settings):
            await self.new_game(game)
        go, spelling, self._mover = self._go, await ask_spelling(self.dialect, game), game.turn
        if go is None or go.limit is not limit or limit.clocks:
            go = self._go = self._plan(game, spelling, limit)
        if self._pondered:
            self._pondered = None
            self._process.send("ponderhit")
        else:
            self._process.send(*await self._search_lines(game, spelling, go.line, limit))
        search = _UciSearch(control, go.ranks, self.dialect, spelling)
        move = spelling.read(await self._await_search(search, go.seconds))
        self._bestmove = search.words
        if move == uci.NULL_MOVE and PASS in await ask(game, game.legal):
            move = PASS
        if game.quick:  # `ask` does the same, but its call slows a fast match.
            return Decision(checked_move(self.name, game, move), search.info())
        return Decision(await ask(game, checked_move, self.name, game, move), search.info())

    async def ponder(self, game: Game, limit: Limit) -> None:
        """Ponders on the reply that its `bestmove` named, if that is legal and leaves it a move."""
        if len(words := self._bestmove) < 4 or words[2] != "ponder":
            return
        foreseen, spelling = await copied(game), await ask_spelling(self.dialect, game)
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
            await self._expect(lambda line: _is_bestmove(line) or None, "bestmove after stop")

    async def relay(
        self, relayed: RelayedCommand, game: Game, limit: Limit, control: Control
    ) -> str:
        """Relays a command. A `go` has only the words that `limit` lacks, and gives `bestmove`."""
        await self.open()
        if self._rules != (type(game), game.settings):
            await self.new_game(game)
        (name, *words), spelling = relayed.line.split(), await ask_spelling(self.dialect, game)
        if name != "go":
            self._process.send(self._position(game, spelling), relayed.line, "isready")
            reader = RelayReader(control, relayed.on_line, _is_ready)
            await self._await_search(reader, LONGEST_SEARCH)
            return ""
        go = self._go = self._plan(game, spelling, limit, bounded=bool(words))
        ends = _is_total if "perft" in words else _is_bestmove
        line = " ".join([name, *words, *go.line.split()[1:]])
        self._process.send(*await self._search_lines(game, spelling, line, limit))
        search = RelayReader(control, relayed.on_line, ends, _UciSearch.stop_lines)
        return await self._await_search(search, go.seconds)

    async def _initialise(self) -> None:
        await self._shake_hands()
        self._sent_options = {option.name: option.default for option in self.options}
        self._rules = None
        await self._synchronise()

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
        await self._synchronise(self._setoption(option, value))
        if option.name == VARIANT_FILE:
            await self._shake_hands()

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
        await self._expect(lambda line: _is_ready(line) or None, "readyok")

    def _plan(self, game: Game, spelling: Spelling, asked: Limit, *, bounded: bool = False) -> _Go:
        limit, turn = asked, game.turn
        if any(clock.period for clock in limit.clocks.values()):
            nearest = {player: self._nearest_clock(clock) for player, clock in limit.clocks.items()}
            limit = limit._replace(clocks=nearest)
        if not (bounded or limit.endless or limit.binds(turn)):
            limit = limit._replace(time=DEFAULT_MOVE_TIME)
        if limit.only:
            limit = limit._replace(only=tuple(map(spelling.write, limit.only)))
        line = self.dialect.write_go(limit, game.players, turn)
        movers = game.players if isinstance(game, Unrefereed) else (turn,)
        seconds = (
            None if limit.endless else max(search_timeout(limit, p, self._grace) for p in movers)
        )
        return _Go(asked, line, self._ask_for_lines(limit.lines), seconds)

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
        """Returns the `position` line, which is usually the last one with two more moves."""
        start, plies, line = self._last_position
        history, known = game.history, len(plies)
        if known and start == game.start and history[:known] == plies:
            line = " ".join([line, *(spelling.write(ply.move) for ply in history[known:])])
        else:
            start, words = spelling.write_start(game.start), map(spelling.write, game.moves)
            line = self.dialect.from_uci(uci.write_position(start, words))
        self._last_position = game.start, history.copy(), line
        return line

    def _plain_rules(self) -> dict[Option, Value]:
        """Returns the option that undoes an earlier game's Chess960."""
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
        return uci_settings(game, self._offered, self.dialect.variant, self.name)


class UgiEngine(UciEngine):
    """A UGI program. UGI names no game, so unless an option sets it, we trust the program."""

    dialect = uci.UGI
    can_ponder = False

    def _position(self, game: Game, spelling: Spelling) -> str:
        if isinstance(game, Territorial) and game.history:
            players = [*(ply.player for ply in game.history), game.turn]
            opens = game.start is not None or players[0] == game.players[0]
            if not opens or any(one == next_ for one, next_ in pairwise(players)):
                return uci.write_position(game.position(), ())  # A move list has no colours.
        return super()._position(game, spelling)

    def _rule_settings(self, game: Game) -> dict[Option, Value]:
        if len(game.players) != 2:
            raise self._unsupported(f"speaks UGI, and so cannot play {game.name}")
        option = self._offered.get(uci.RULESET.lower())
        if option and option.kind == "text":
            return {option: game.ruleset}
        is_shuffled = isinstance(game, ChessLike) and game.castles_onto_rook
        if is_shuffled and uci.CHESS960.lower() in self._offered:
            return super()._rule_settings(game)
        if isinstance(game, ChessLike | Unrefereed) and uci.VARIANT.lower() in self._offered:
            return super()._rule_settings(game)
        return {}
