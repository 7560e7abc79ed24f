"""The CECP 2 front end, for XBoard and its kin."""

import asyncio
import time
from collections.abc import Awaitable
from contextlib import suppress
from functools import partial
from itertools import takewhile
from typing import TYPE_CHECKING

from turnwire.engine import Control
from turnwire.engine.foreign.variants import ORTHODOX, read_move
from turnwire.engine.games.families import ChessLike
from turnwire.protocol import cecp
from turnwire.protocol.errors import Code, TurnwireError, shown
from turnwire.protocol.values import RESIGN, Decision, Info, Limit
from turnwire.server.dialects import cecp_clock
from turnwire.server.dialects.cecp_board import BoardGuide
from turnwire.server.dialects.cecp_options import FEATURES, RESOURCES, CecpOptions
from turnwire.server.dialects.lines import Command, Handler, LineFrontend, expected_reply

if TYPE_CHECKING:
    from turnwire.server.connection import Connection

_IGNORED = {"xboard", "rejected", "random", "computer", "name", "rating", "ics", "egtpath"}
_IGNORED |= {"put", "hover", "white", "black", ".", "?"}
_ENDS_THINKING = {"force", "new", "result", "setboard", "variant", "undo", "remove", "analyze"}
_HINT_SECONDS = 0.3
_LOSING = -150
_LONG_GAME = 60
"""After these plies a draw is accepted in any position that is not better."""


class CecpFrontend(LineFrontend):
    """Thinking about a move holds up later commands. Analysis and pondering run behind them."""

    def __init__(self, connection: "Connection") -> None:
        super().__init__(connection)
        self._plays: str | None = "black"
        """The engine's colour; None in force mode."""
        self._analysing = self._ponders = self._posts = self._bad_board = self._quitting = False
        self._clock = cecp_clock.CecpClock()
        self._guide = BoardGuide()
        self._options = CecpOptions(self.session)
        self._excluded: set[str] = set()
        self._info = Info()
        self._score: int | None = None
        """The engine's opinion at its last move."""
        self._thinking: Control | None = None
        self._move_wanted = True
        self._background: tuple[asyncio.Task[None], Control] | None = None
        self._disturbing = self._disturbing_commands()
        self.handlers = self._quiet_commands() | self._disturbing

    def _quiet_commands(self) -> dict[str, Handler]:
        """Those that a search behind them need not stop for."""
        return {
            **dict.fromkeys(_IGNORED, lambda _: None),
            **{name: partial(self._set_clock, name) for name in cecp_clock.COMMANDS},
            "protover": self._introduce,
            "accepted": self._note_feature,
            "ping": lambda words: self.say(" ".join(["pong", *words[:1]])),
            "post": lambda _: setattr(self, "_posts", True),
            "nopost": lambda _: setattr(self, "_posts", False),
            "lift": lambda words: self.say(*self._guide.describe_lift(self._game, "".join(words))),
            "bk": lambda _: self.say(" There is no book.", ""),
            "draw": self._consider_draw,
            "quit": lambda _: self.connection.close(),
        }

    def _disturbing_commands(self) -> dict[str, Handler]:
        return {
            **{name: partial(self._set_resource, name) for name in RESOURCES},
            "new": self._new,
            "variant": self._set_variant,
            "setboard": self._set_board,
            "option": self._set_option,
            "usermove": self._take_move,
            "undo": lambda _: self._take_back(1),
            "remove": lambda _: self._take_back(2),
            "exclude": lambda words: self._excluded.update(self._named_moves(words)),
            "include": lambda words: self._excluded.difference_update(self._named_moves(words)),
            "go": self._go,
            "playother": lambda _: self._set_mode(self._game.opponent(self._game.turn)),
            "force": lambda _: setattr(self, "_plays", None),
            "result": lambda _: setattr(self, "_plays", None),
            "analyze": lambda _: self._set_mode(None, analysing=True),
            "exit": lambda _: self._set_mode(None),
            "hard": lambda _: setattr(self, "_ponders", True),
            "easy": lambda _: setattr(self, "_ponders", False),
            "hint": self._hint,
        }

    # Commands, as they arrive and in their turn.

    def read(self, line: str) -> Command:
        name, *words = line.split()
        if name in self.handlers:
            return Command(name, words)
        if not words and cecp.looks_like_move(name):
            return Command("usermove", [name])
        return Command(name, words, TurnwireError(Code.UNKNOWN_COMMAND, "unknown command"))

    def notice(self, item: Command) -> bool:
        self._quitting |= item.name == "quit"
        if self._thinking:
            self._interrupt(item, self._thinking)
        return item.name == "lift" and self._thinking is not None  # stale by the time we move

    def _interrupt(self, item: Command, thinking: Control) -> None:
        """`?` asks for the move now. Others cancel it, unless a `ping` before them awaits it."""
        if not thinking.stopped and item.name in _ENDS_THINKING:
            before = takewhile(lambda other: other is not item, self.queue)
            self._move_wanted = any(other.name == "ping" for other in before)
        if item.name in _ENDS_THINKING or item.name in ("?", "quit"):
            thinking.stop()

    def handle(self, item: Command) -> Awaitable[None] | None:
        if item.name in self._disturbing:
            return self._between_searches(item)
        return super().handle(item)

    def refuse(self, item: Command, error: TurnwireError) -> None:
        cause = " ".join(error.message.translate(str.maketrans("()", "[]")).split())
        if item.name == "usermove" and error.code == Code.ILLEGAL_MOVE:
            rule = cause.partition(" is illegal: ")[2] or cause
            self.say(f"Illegal move ({rule}): {shown(' '.join(item.words))}")
        elif error.code == Code.BAD_POSITION:
            self.say(f"tellusererror Illegal position: {cause}")
        else:
            self.say(f"Error ({cause}): {shown(' '.join([item.name, *item.words]).strip())}")
            if error.code.startswith("engine-") or error.code == Code.UNSUPPORTED:
                self.say(f"tellusererror {cause}")
        if item.name == "protover":
            self.say(cecp.write_features({"done": 1}))

    def announce(self, error: TurnwireError) -> None:
        self.say(f"tellusererror {' '.join(error.message.split())}")

    def stop_endless(self) -> None:
        if self._background:
            self._background[1].stop()

    def cancel(self) -> None:
        super().cancel()
        self.ended = True
        if self._background:
            self._background[0].cancel()

    # Setting up.

    @property
    def _game(self) -> ChessLike:
        game = self.session.game
        if not isinstance(game, ChessLike):
            raise TurnwireError(Code.UNSUPPORTED, f"CECP is for chess, not for {game.name}")
        return game

    async def _introduce(self, words: list[str]) -> None:
        self.say(cecp.write_features({"done": 0}), cecp.write_features(FEATURES))
        self.say(*await self._options.describe(), cecp.write_features({"done": 1}))

    def _note_feature(self, words: list[str]) -> None:
        self._guide.takes_legs |= words == ["highlight"]

    async def _set_option(self, words: list[str]) -> None:
        name, _, value = " ".join(words).partition("=")
        await self._options.set(name.strip(), value.strip())

    async def _set_resource(self, command: str, words: list[str]) -> None:
        await self._options.set_resource(command, " ".join(words))

    def _set_clock(self, command: str, words: list[str]) -> None:
        self._clock.set(command, " ".join(words), len(self._game.history))

    async def _new(self, words: list[str]) -> None:
        self._options.variants.begin(self._options.variants.first)
        self._clock.reset()
        self._plays = None if self._analysing else "black"
        self._bad_board, self._score = False, None
        self._excluded.clear()
        with suppress(TurnwireError):  # slow preparation, before the clock runs
            await self.session.prepare(Limit())

    def _set_variant(self, words: list[str]) -> None:
        name = " ".join(words)
        game = self._options.variants.begin(ORTHODOX if name == cecp.ORTHODOX else name)
        if name != cecp.ORTHODOX:
            self.say(*self._guide.describe_variant(game))

    def _set_board(self, words: list[str]) -> None:
        """After a bad position every move is illegal, as the protocol asks."""
        self._bad_board = True
        self.session.game = type(self._game)(self._game.settings, " ".join(words))
        self._bad_board = False
        self._excluded.clear()

    def _set_mode(self, plays: str | None, *, analysing: bool = False) -> None:
        self._plays, self._analysing = plays, analysing

    # Playing.

    def _read_move(self, words: list[str]) -> str:
        move = cecp.join_legs(" ".join(words))
        if self._bad_board:
            raise TurnwireError(Code.ILLEGAL_MOVE, "the position is illegal")
        return read_move(self._game, move)

    def _named_moves(self, words: list[str]) -> list[str]:
        return self._game.legal() if words == ["all"] else [self._read_move(words)]

    async def _take_move(self, words: list[str]) -> None:
        self._game.play(self._read_move(words))
        self._excluded.clear()
        if self._plays == self._game.turn and not self._claim_result():
            await self._move()

    def _take_back(self, plies: int) -> None:
        if len(self._game.history) < plies:
            raise TurnwireError(Code.CANNOT_UNDO, "command not legal now")
        for _ in range(plies):
            self._game.undo()
        self._excluded.clear()

    async def _go(self, words: list[str]) -> None:
        """Plays on past a draw by rule, since the GUI has chosen to."""
        if self._bad_board:
            raise TurnwireError(Code.BAD_POSITION, "set another before playing")
        self._set_mode(self._game.turn)
        if self._game.legal():
            await self._move()
        else:
            self._claim_result()

    async def _move(self) -> None:
        game, began = self._game, time.monotonic()
        control = self._thinking = Control(self._report)
        self._move_wanted = True
        for item in takewhile(lambda item: item.name not in ("go", "usermove"), self.queue):
            self._interrupt(item, control)
        if self._quitting:
            control.stop()
        try:
            decision = await self.session.think(self._narrowed(self._clock.limit(game)), control)
        finally:
            self._thinking = None
        if self._move_wanted:
            self._clock.charge(game, time.monotonic() - began)
            self._make_move(decision)

    def _make_move(self, decision: Decision) -> None:
        move, info = decision
        if info != self._info:
            self._report(info)
        self._score = cecp.score_of(info.lines[0]) if info.lines else None
        if move == RESIGN:
            self._plays = None
            return self.say("resign")
        lines = self._guide.describe_move(self._game, move)
        self._game.play(move)
        self._excluded.clear()
        self.say(*lines)
        if not self._claim_result() and self._ponders and (reply := expected_reply(decision)):
            self.say(f"Hint: {reply}")
        return None

    def _claim_result(self) -> bool:
        if outcome := self._game.outcome():
            self.say(cecp.write_result(outcome))
        return outcome is not None

    def _consider_draw(self, words: list[str]) -> None:
        enough = 0 if len(self._game.history) >= _LONG_GAME else _LOSING
        if self._plays and self._score is not None and self._score <= enough:
            self.say("offer draw")

    async def _hint(self, words: list[str]) -> None:
        if self._game.legal() and not self._bad_board:
            move = (await self.session.think(Limit(_HINT_SECONDS), Control())).move
            self.say(*[f"Hint: {move}"] * (move != RESIGN))

    def _narrowed(self, limit: Limit) -> Limit:
        only = [m for m in self._game.legal() if m not in self._excluded] if self._excluded else []
        return limit._replace(lines=self._options.multi_pv, only=tuple(only))

    def _report(self, info: Info) -> None:
        self._info = info
        if (self._posts or self._analysing) and self.connection.writable:
            self.say(
                *cecp.write_thinking(info._replace(lines=info.lines[: self._options.multi_pv]))
            )

    # Analysis and pondering.

    async def _between_searches(self, item: Command) -> None:
        if self._background:
            (task, control), self._background = self._background, None
            control.stop()
            await task
        try:
            if waiting := super().handle(item):
                await waiting
        finally:
            self._resume()

    def _resume(self) -> None:
        """Pondering searches the opponent's move, and so warms the tables for every reply."""
        game = self.session.game
        ponders = self._ponders and self._plays not in (None, game.turn) and game.history
        wanted = self._analysing or (ponders and not game.over)
        if wanted and not (self.ended or self._bad_board) and set(game.legal()) - self._excluded:
            self._info = Info()
            control = Control(self._report if self._analysing else None)
            self._background = asyncio.create_task(self._search_endlessly(control)), control

    async def _search_endlessly(self, control: Control) -> None:
        try:
            if not control.stopped:
                await self.session.think(self._narrowed(Limit(endless=True)), control)
        except Exception as error:
            if self._analysing:
                self.fail(Command("analyze"), error)
