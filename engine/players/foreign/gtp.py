"""The `gtp:` engine."""

import json
import logging
import time
from collections.abc import Callable
from contextlib import suppress

from turnwire.engine.players.checks import LONGEST_SEARCH, checked_move, search_timeout
from turnwire.engine.players.foreign import gtp_extensions
from turnwire.engine.players.foreign.base import (
    MOST_OPTIONS,
    ForeignEngine,
    GameSetup,
    SearchReader,
    setup_of,
)
from turnwire.engine.players.foreign.spelling import write_gtp
from turnwire.engine.players.interface import Identity, RelayedCommand
from turnwire.engine.rules.asking import ask, is_over
from turnwire.engine.rules.families import ChessLike, GoLike, Territorial, size_option
from turnwire.engine.rules.game import Game, Ply
from turnwire.engine.rules.ruleset import set_up_like
from turnwire.engine.search.control import Control
from turnwire.protocol.errors import Code, TurnwireError, shown
from turnwire.protocol.go import katago, leela
from turnwire.protocol.native.fields import bounds_record
from turnwire.protocol.native.text_client import Response, ResponseReader
from turnwire.protocol.options import Option, Value
from turnwire.protocol.sanitize import plain_name
from turnwire.protocol.values import PASS, RESIGN, Clock, Decision, Info, Limit, Line, Outcome
from turnwire.protocol.words import write_fields, write_word

_NO_TIME_LIMIT = "time_settings 0 1 0"
_MOST_UNDOS = 8
"""Beyond this many undos, replaying the game is as quick and more reliable."""

_FINAL_REPORT = 360_000
"""With an interval of so many centiseconds, KataGo reports only as it moves, as a match needs."""

_log = logging.getLogger(__name__)


def _responses(name: str) -> Callable[[str], Response | None]:
    """Returns a function that reads lines into responses, and logs any chatter between them."""
    reader = ResponseReader()

    def read(line: str) -> Response | None:
        was_inside = reader.inside
        response = reader.feed(line) if was_inside or not line.startswith(("==", "??")) else None
        if not (was_inside or reader.inside) and line.strip():
            _log.info("%s says: %s", name, shown(line, 200))
        return response

    return read


class _GtpSearch(SearchReader):
    def __init__(self, control: Control, name: str) -> None:
        super().__init__(control)
        self.refused = False
        self._read = _responses(name)
        self.read_info = leela.read_info
        self._latest = ""
        self._began = time.monotonic()

    def read(self, line: str) -> str | None:
        if line.startswith("info move "):
            self._latest = line
            self.report()
        elif response := self._read(line):
            self.refused = not response.ok
            return response.text.removeprefix("play ").strip()
        return None

    def info(self) -> Info:
        return self.read_info(self._latest)._replace(seconds=time.monotonic() - self._began)


class _GtpRelayReader(SearchReader):
    """Reads the response to a relayed command. A stream's opening is passed on as an empty line."""

    def __init__(
        self, control: Control, relayed: RelayedCommand, traits: gtp_extensions.SearchTraits
    ) -> None:
        super().__init__(control)
        self.refused = False
        if traits.interruptible:
            self.stop_lines, self.must_stop = ("",), True
        self._on_line, self._streams, self._caller = relayed.on_line, traits.streams, control
        self._reader = ResponseReader()

    def read(self, line: str) -> str | None:
        is_heard = self._streams and self.control is self._caller
        if self._streams and line.startswith("info "):
            if is_heard:
                self._on_line(line)
            return None
        if is_heard and not self._reader.inside and line.startswith("="):
            self._on_line("")
        if response := self._reader.feed(line):
            self.refused = not response.ok
        return response.text if response else None


class GtpEngine(ForeignEngine):
    """A GTP program. Its board is kept in step by `play` and `undo`, or else set up afresh."""

    _setup: GameSetup | None
    """The game that the program's board was set to, before `_plies`. None means it is in doubt."""
    _plies: list[Ply]
    _undoes: bool

    def require(self, game: Game, limit: Limit) -> None:
        self._require_game(game)
        if limit.only and not (limit.endless and self._analyser("analyze")):
            raise self._unsupported("cannot be held to some of the moves")
        for period in (clock.period for clock in limit.clocks.values() if clock.period):
            if period < 1:
                raise self._unsupported(f"cannot be given {period:g} s: GTP has whole seconds")
            if not self._may_know("time_settings"):
                raise self._unsupported("cannot be given overtime: it lacks time_settings")
        if self._is_turnwire or limit.endless:
            return
        if (limit.nodes is not None and not self._takes_visits) or limit.depth is not None:
            raise self._unsupported("cannot be given a limit of nodes or depth: GTP has none")
        if limit.time is not None and limit.time < 1:
            raise self._unsupported(f"cannot be given {limit.time:g} s: GTP has whole seconds")
        if (limit.time is not None or limit.clocks) and not self._takes_time:
            raise self._unsupported("cannot be given a time limit: it lacks time_settings")

    async def new_game(self, game: Game) -> None:
        await self.open()
        self._setup = None
        await self._set_up(game)

    async def think(self, game: Game, limit: Limit, control: Control) -> Decision:
        await self.open()
        if self._may_skip_passes(game) and await ask(game, game.legal) == [PASS]:
            return Decision(PASS)
        await self._catch_up(game)
        await self._set_visits(limit.nodes)
        if not (self._is_turnwire or self._takes_visits):  # Drop the limits that it cannot take.
            limit = limit._replace(nodes=None) if self._takes_time else _untimed(limit)
        await self._set_clock(limit, game.turn)
        search = _GtpSearch(control, self.name)
        command = self._search_command(game.turn, limit, search)
        setup, self._setup = self._setup, None  # A failure leaves the board in doubt.
        self._process.send(command)
        is_analysis = command.startswith(("lz-analyze", "kata-analyze"))
        seconds = None if is_analysis else search_timeout(limit, game.turn, self._grace)
        move = await self._await_search(search, seconds)
        if search.refused:
            raise self._refused(command, move)
        info = search.info()
        if is_analysis:
            best = info.lines[0].moves if info.lines else limit.only
            move = best[0] if best else (await ask(game, game.legal))[0]
        move = await ask(game, checked_move, self.name, game, move)
        self._setup = setup
        if move != RESIGN and not is_analysis:
            self._plies.append(Ply(game.turn, move))
        if move != RESIGN and not info.lines:
            info = info._replace(lines=(Line((move,)),))
            control.report(info)
        return Decision(move, info)

    async def relay(
        self, relayed: RelayedCommand, game: Game, limit: Limit, control: Control
    ) -> str:
        """Relays a command. A failure raises `engine-refused`, in the program's own words."""
        await self.open()
        await self._catch_up(game)
        await self._set_visits(None)
        player, seconds = relayed.player or game.turn, LONGEST_SEARCH
        if traits := gtp_extensions.SEARCHES.get(relayed.line.split()[0]):
            limit = limit if self._takes_time else _untimed(limit)
            await self._set_clock(limit, player)
            seconds = search_timeout(limit, player, self._grace)
        traits = traits or gtp_extensions.SearchTraits()
        search = _GtpRelayReader(control, relayed, traits)
        setup, self._setup = self._setup, None  # A failure leaves the board in doubt.
        self._process.send(relayed.line)
        answer = await self._await_search(search, None if limit.endless else seconds)
        if traits.plays and not search.refused:
            word = answer.removeprefix("play ")
            move = await ask(game, lambda: checked_move(self.name, game.facing(player), word))
            self._plies += [Ply(player, move)] * (move != RESIGN)
        self._setup = setup
        if search.refused:
            raise TurnwireError(Code.ENGINE_REFUSED, answer)
        return answer

    async def dead_stones(self, game: Game) -> list[str] | None:
        """Asks for the dead stones, unless the program is ours and would only repeat our judge."""
        if self._is_turnwire or not self._may_know("final_status_list"):
            return None
        await self._catch_up(game)
        response = await self._ask("final_status_list dead")
        return response.text.split() if response.ok else None

    async def end_game(self, game: Game, outcome: Outcome) -> str | None:
        scored = isinstance(game, Territorial) and self._may_know("final_score")
        if scored and await is_over(game) and self._process.alive and not self._abandoned:
            with suppress(TurnwireError):
                await self._catch_up(game)
                return shown(await self._demand("final_score"))
        return None

    async def _initialise(self) -> None:
        self._setup, self._plies = None, []
        self._clock: object = None
        self._visits: int | None = None
        """The limit that we have set in place of the program's own `maxVisits`."""
        await self._ask("protocol_version")
        name, version, listed = [await self._ask(c) for c in ("name", "version", "list_commands")]
        if name.ok and name.text:
            self.name = plain_name(f"{name.text} {version.text * version.ok}")
        commands = tuple(listed.text.split()) if listed.ok else ()
        commands += gtp_extensions.UNLISTED * ("kata-list-params" in commands)
        self._commands = set(commands)
        own_name = plain_name(name.text * name.ok) or self.name
        self.identity = Identity(own_name, plain_name(version.text * version.ok), extras=commands)
        self.options = tuple(await self._find_options())
        self._is_turnwire = "set-ruleset" in self._commands
        """Whether it speaks our extension of GTP, and so takes any ruleset and limit."""
        if self._commands and not self._takes_time and (await self._ask(_NO_TIME_LIMIT)).ok:
            self._commands.add("time_settings")  # It knows the command without listing it.

    async def _find_options(self) -> list[Option]:
        options = [gtp_extensions.LEVEL] * (gtp_extensions.LEVEL.name in self._commands)
        if "kata-list-params" in self._commands:
            for name in (await self._demand("kata-list-params")).split()[:MOST_OPTIONS]:
                option = gtp_extensions.parameter(name)
                if name in gtp_extensions.UNDOABLE:
                    with suppress(TurnwireError):
                        value = option.read(await self._demand(f"kata-get-param {name}"))
                        option = option._replace(default=value)
                options.append(option)
        return options

    async def _set(self, option: Option, value: Value) -> None:
        await self._set_visits(None)
        prefix = "" if option == gtp_extensions.LEVEL else f"{gtp_extensions.SET_PARAMETER} "
        word = value if isinstance(value, str) else write_word(value)
        response = await self._ask(f"{prefix}{option.name} {word}")
        if not response.ok:
            raise TurnwireError(Code.BAD_OPTION, shown(response.text, 300))

    @property
    def _takes_visits(self) -> bool:
        return any(o.name == gtp_extensions.VISITS and o.default for o in self.options)

    async def _set_visits(self, nodes: int | None) -> None:
        if nodes != self._visits and self._takes_visits:
            wanted = nodes or int(self.setting(gtp_extensions.VISITS) or 1)
            visits = min(wanted, gtp_extensions.MOST_VISITS)
            await self._demand(f"{gtp_extensions.SET_PARAMETER} {gtp_extensions.VISITS} {visits}")
            self._visits = nodes

    async def _ask(self, command: str) -> Response:
        self._process.send(command)
        return await self._expect(_responses(self.name), f"a reply to {shown(command)}")

    async def _demand(self, command: str) -> str:
        response = await self._ask(command)
        if not response.ok:
            raise self._refused(shown(command), response.text)
        return response.text

    def _may_know(self, command: str) -> bool:
        return command in self._commands or not self._commands

    @property
    def _takes_time(self) -> bool:
        return self._may_know("time_settings") or self._may_know("time_left")

    def _require_game(self, game: Game) -> None:
        """Refuses a game that the program cannot be playing. Only a Go program knows handicaps."""
        if self._is_turnwire or isinstance(game, GoLike):
            return
        plays_go = self._commands & {"fixed_handicap", "place_free_handicap", "set_free_handicap"}
        if plays_go or isinstance(game, ChessLike) or len(game.players) != 2:
            raise self._unsupported(f"cannot play {game.name}")
        if game.start is not None:
            raise self._unsupported(f"cannot be given a position of {game.name}")

    async def _catch_up(self, game: Game) -> None:
        history, plies = game.history, self._plies
        shared = len(plies)
        while shared and history[:shared] != plies[:shared] and len(plies) - shared <= _MOST_UNDOS:
            shared -= 1
        setup, self._setup = self._setup, None
        if setup != setup_of(game) or not await self._take_back(len(plies) - shared):
            await self._set_up(game)
            setup, self._setup = self._setup, None
        for ply in history[len(self._plies) :]:
            await self._play(game, ply)
            self._plies.append(ply)
        self._setup = setup

    def _may_skip_passes(self, game: Game) -> bool:
        """Tells whether the program may not count a forced pass as a move, unlike at Go."""
        return not (self._is_turnwire or isinstance(game, Territorial))

    async def _play(self, game: Game, ply: Ply) -> None:
        word = ply.move if self._is_turnwire else write_gtp(game, ply.move)
        command = f"play {_colour(ply.player)} {word}"
        response = await self._ask(command)
        if not response.ok and self._may_skip_passes(game):
            self._undoes = False  # It may count plies differently from us.
            if ply.move == PASS:
                return
            if self._plies and self._plies[-1].player == ply.player:
                await self._ask(f"play {_colour(game.opponent(ply.player))} {PASS}")
                response = await self._ask(command)
        if not response.ok:
            raise self._refused(f"the legal move {ply.move} by {ply.player}", response.text)

    async def _take_back(self, count: int) -> bool:
        if count > _MOST_UNDOS or (count and not self._undoes):
            return False
        for _ in range(count):
            if not (await self._ask("undo")).ok:
                return False
            self._plies.pop()
        return True

    async def _set_up(self, game: Game) -> None:
        self._require_game(game)
        self._plies, self._undoes = [], "undo" in self._commands
        if self._clock:
            self._clock = "of another game"
        if self._is_turnwire:
            commands = [f"set-ruleset {game.ruleset}"]
            commands += [f"set-position {game.start}"] if game.start else []
        else:
            commands = await ask(game, self._standard_setup, game)
        for command in commands:
            await self._demand(command)
        if "rules" in game.settings and not self._is_turnwire:
            await self._set_rules(str(game.settings["rules"]))
        self._setup = setup_of(game)

    async def _set_rules(self, rules: str) -> None:
        if "kata-set-rules" in self._commands and rules in katago.RULES:
            await self._ask(f"kata-set-rules {json.dumps(katago.RULES[rules])}")
        elif "kgs-rules" in self._commands:
            await self._ask(f"kgs-rules {rules.replace('new-', 'new_')}")

    def _standard_setup(self, game: Game) -> list[str]:
        settings, size = game.settings, size_option(game)
        commands = [f"boardsize {settings[size]}"] if size else []
        if "num_rows" in settings or "num_cols" in settings:
            view = game.view()
            commands = [f"boardsize {len(view['columns'])} {len(view['rows'])}"]
        commands.append("clear_board")
        if "komi" in settings:
            commands.append(f"komi {write_word(settings['komi'])}")
        if game.start is None or not isinstance(game, GoLike):
            return commands
        stones = set_up_like(game, game.start).stones()
        placed = [(player, vertex) for player, vertices in stones.items() for vertex in vertices]
        is_handicap = 2 <= game.handicap == len(placed) == len(stones.get("black", ()))
        if is_handicap and "set_free_handicap" in self._commands:
            return [*commands, f"set_free_handicap {' '.join(stones['black'])}"]
        return [*commands, *(f"play {_colour(player)} {vertex}" for player, vertex in placed)]

    async def _set_clock(self, limit: Limit, turn: str) -> None:
        """Tells the program its time. GTP has no increment, so this is done before every move."""
        clock = limit.clocks.get(turn)
        if limit.time is not None and not self._is_turnwire:
            left = clock.remaining + clock.period if clock else limit.time
            clock = Clock(max(min(limit.time, left), 1), moves=1)
        if clock is None:
            if self._clock and self._may_know("time_settings"):
                await self._ask(_NO_TIME_LIMIT)
            self._clock = None
            return
        main, period, stones = max(int(clock.remaining), 0), int(clock.period), clock.period_moves
        left, left_stones = main, clock.moves
        if clock.moves:
            main, period, stones = 0, period or max(main, 1), stones if period else clock.moves
        elif not period:
            main, stones = max(main, 1), 0
        elif not main:
            left, left_stones = period, stones
        settings = f"time_settings {main} {period} {stones}"
        if clock.periods > 1 and stones == 1 and "kgs-time_settings" in self._commands:
            settings = f"kgs-time_settings byoyomi {main} {period} {clock.periods}"
            left_stones *= clock.periods
        if self._clock != (period, stones) and self._may_know("time_settings"):
            await self._ask(settings)
        self._clock = period, stones
        if self._may_know("time_left"):
            await self._ask(f"time_left {_colour(turn)} {left} {left_stones}")

    def _search_command(self, turn: str, limit: Limit, search: _GtpSearch) -> str:
        """Returns the command for a search, and tells `search` how to read and stop it."""

        def analysing(command: str, interval: int) -> str:
            if command.startswith("lz-"):
                return f"{command} {colour} {interval}"
            search.read_info = katago.read_info
            root = " rootInfo true" * ("kata-search" in self._commands)  # Older ones refuse it.
            return f"{command} {colour} {interval}{root}{' ownership true' * limit.ownership}"

        colour, centiseconds = _colour(turn), max(1, round(search.control.interval * 100))
        if limit.endless and (command := self._analyser("analyze")):
            search.stop_lines, search.must_stop = ("",), True
            allowed = f" allow {colour} {','.join(limit.only)} 1" if limit.only else ""
            return analysing(command, centiseconds) + allowed
        if "gogui-interrupt" in self._commands:
            search.stop_lines = ("# interrupt",)
        if self._is_turnwire and (bounds := bounds_record(limit)):
            return f"genmove {colour} {write_fields(bounds)}"
        if limit.cleanup and "kgs-genmove_cleanup" in self._commands:
            return f"kgs-genmove_cleanup {colour}"
        command = self._analyser("genmove_analyze")
        if command and (search.control.listener or command.startswith("kata-")):
            return analysing(command, centiseconds if search.control.listener else _FINAL_REPORT)
        return f"genmove {colour}"

    def _analyser(self, stem: str) -> str | None:
        """Returns the most informative form of an analysis command that the program has."""
        return next((c for c in (f"kata-{stem}", f"lz-{stem}") if c in self._commands), None)


def _untimed(limit: Limit) -> Limit:
    return limit._replace(time=None, nodes=None, clocks={})


def _colour(player: str) -> str:
    return {"black": "b", "white": "w"}.get(player, player)
