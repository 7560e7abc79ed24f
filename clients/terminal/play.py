"""`turnwire play`: a game between people and an engine, at a prompt."""

import os
import sys
from collections.abc import Awaitable, Callable, Collection, Iterable
from dataclasses import replace
from datetime import date
from math import inf
from pathlib import Path
from time import monotonic

from rich.table import Table

from turnwire.clients.terminal.board import draw
from turnwire.clients.terminal.console import console_for
from turnwire.clients.terminal.keyboard import read_line
from turnwire.engine.contest.clock import time_shown
from turnwire.engine.contest.contest import Contest
from turnwire.engine.contest.terms import Phase, Terms
from turnwire.engine.players.interface import Engine
from turnwire.engine.records.formats import format_named_by, read_file, write_record
from turnwire.engine.records.writing import one_line
from turnwire.engine.rules.asking import ask, ask_judged, is_over
from turnwire.engine.rules.declaration import is_declaration
from turnwire.engine.rules.families import ChessLike
from turnwire.engine.rules.game import Game
from turnwire.engine.rules.notation import Notation
from turnwire.engine.rules.presentation import Presentation
from turnwire.engine.rules.refusals import read_typed
from turnwire.engine.rules.ruleset import set_up_like
from turnwire.engine.search.control import Control
from turnwire.engine.support.threads.background import run_in_thread
from turnwire.protocol import words
from turnwire.protocol.errors import Code, TurnwireError, shown
from turnwire.protocol.values import RESIGN, Clock, Decision, Limit, Outcome

_HELP = {
    "legal": "list the legal moves",
    "hint": "suggest a move",
    "go": "let the engine play this move",
    "undo": "take back your last move",
    "resign": "give up",
    "dead CELL": "after two passes in Go, mark that group dead, or alive again",
    "resume": "after two passes in Go, play on",
    "new": "start again",
    "board": "draw the board",
    "flip": "turn the board round",
    "score": "the score, as if the game ended now",
    "position": "the position, as one line",
    "save FILE": "save the game: .sgf, .pgn, .kif, .csa, .jsonl, .epd or .moves",
    "load FILE": "play on from a saved game",
    "help": "this list",
    "quit": "leave",
}
_USAGE = {usage.split()[0]: usage for usage in _HELP}
_MARGIN = 0.2
_HINT_LIMIT = Limit(time=1.0)
"""The limit of a hint, if the engine has no limit but its clock."""


class TerminalGame:
    """`engine` plays every colour that is not in `people`. Command NAME is method `_do_NAME`."""

    def __init__(
        self, game: Game, people: Collection[str], engine: Engine, hinter: Engine, limit: Limit
    ) -> None:
        """The clocks in `limit` are those that each game starts with."""
        self._terms = Terms(limit.clocks, margin=_MARGIN, marking=inf)
        self._contest, self._people = Contest(game, self._terms), people
        self._engine, self._hint_engine, self._limit = engine, hinter, limit
        self._console = console_for(sys.stdout)
        self._flipped = isinstance(game, ChessLike) and list(people) == ["black"]
        self._saved: set[Path] = set()

    async def run(self) -> None:
        """Plays until `quit` or the end of input."""
        self._engine.require(self._game, self._limit)
        await self._engine.new_game(self._game)
        self._say(f"{self._game.ruleset}. Type a move{await self._examples()}, or help.")
        self._start_clocks()
        await self._report_errors(self._advance())
        while (line := await self._prompt()) is not None and line.lower() not in ("quit", "exit"):
            if line and await self._is_in_time():
                await self._report_errors(self._execute(line))

    async def _is_in_time(self) -> bool:
        """Returns False, and shows the result, if a flag has fallen since the last call."""
        if (now := monotonic()) <= self._contest.deadline:
            return True
        self._contest.tick(now)
        await self._do_board()
        return False

    async def _report_errors(self, step: Awaitable[None]) -> None:
        try:
            await step
        except TurnwireError as error:
            failed = error.code.startswith("engine-")
            self._say(f"{error}{'; type go to ask it again' if failed else ''}", "red")

    async def _prompt(self) -> str | None:
        mover = "" if self._is_over else self._sides[self._game.turn]
        self._console.print(f"{mover}> ", style="bold", end="")
        line = await read_line()
        if line is None or not sys.stdin.isatty():
            self._say(line or "")
        return line

    async def _execute(self, line: str) -> None:
        name, *rest = line.split(None, 1)
        usage = _USAGE.get("help" if name == "?" else name.lower())
        if usage is None or line in await self._legal():
            return await self._move(line)
        if len(rest) != usage.count(" "):
            raise TurnwireError(Code.BAD_ARGUMENT, f"type: {usage}")
        action: Callable[..., Awaitable[None]] = getattr(self, f"_do_{usage.split()[0]}")
        await action(*(map(_path, rest) if "FILE" in usage else rest))

    async def _move(self, word: str) -> None:
        self._require_play()
        try:
            game, now = self._game, monotonic()
            move = word if is_declaration(game, word) else await ask(game, read_typed, game, word)
            await ask(game, self._contest.play, game.turn, move, now)
        except TurnwireError as error:
            raise TurnwireError(error.code, f"{error} (try legal, or help)") from None
        await self._explain()
        await self._advance()

    async def _advance(self) -> None:
        """Lets the engine reply, and shows the board."""
        while not self._is_over and self._game.turn not in self._people:
            if not self._people:
                await self._do_board()
            await self._engine_move()
        await self._do_board()

    async def _engine_move(self) -> None:
        game, name = self._game, self._engine.name
        player = game.turn
        limit = self._limit._replace(clocks=self._contest.clocks_at(monotonic()))
        move = (await self._think(self._engine, limit)).move
        self._contest.tick(now := monotonic())
        if self._is_over:
            return None
        if move == RESIGN:
            self._say(f"{name} resigns.")
            return self._contest.resign(player, now)
        described = await self._describe(move)
        await ask(game, self._contest.play, player, move, now)
        self._say(f"{name} ({self._sides[player]}) plays {described}")
        await self._explain()

    async def _think(self, engine: Engine, limit: Limit) -> Decision:
        with self._console.status("Thinking", spinner="line"):
            return await engine.think(self._game, limit, Control())

    async def _do_board(self, hints: Iterable[str] = ()) -> None:
        game, outcome = self._game, await self._outcome()
        view = await ask_judged(game, game.view)
        board = draw(view, game.players, flipped=self._flipped, hints=hints, sides=self._sides)
        self._console.print("", board, "")
        if not outcome:
            for player, clock in self._contest.clocks_at(monotonic()).items():
                self._say(f"{self._sides[player]}: {_format_clock(clock)}")
        else:
            verdict = f"{self._sides[outcome.winner]} wins" if outcome.winner else "a draw"
            verdict = f"{verdict} ({outcome.reason})" if len(game.players) > 1 else outcome.reason
            self._say(f"Game over: {verdict}.", "bold")
            if len(game.players) == 1 or outcome.reason == "score":
                await self._do_score()
            if self._contest.phase is Phase.MARKING:
                self._say("If a group is judged wrongly, type dead CELL, or resume.")

    async def _do_hint(self) -> None:
        self._require_play()
        limit = self._limit._replace(clocks={})
        limit = limit if limit.binds(self._game.turn) else _HINT_LIMIT
        move = (await self._think(self._hint_engine, limit)).move
        if move == RESIGN:
            return self._say("Hint: no way to win from here was found; undo")
        view = await ask_judged(self._game, self._game.view)
        gestures = [gesture for gesture in view["gestures"] if gesture["move"] == move]
        await self._do_board(c for g in gestures for c in (g.get("origin"), g.get("target")) if c)
        self._say(f"Hint: {await self._describe(move)}")

    async def _do_go(self) -> None:
        self._require_play()
        await self._engine_move()
        await self._advance()

    async def _do_undo(self) -> None:
        game = self._game
        own = [n for n, ply in enumerate(game.history) if ply.player in self._people]
        lost_off_the_board = self._is_over and game.turn in self._people and not await is_over(game)
        if not own and not lost_off_the_board:
            raise TurnwireError(Code.CANNOT_UNDO, "you have no move to take back")
        plies = len(game.history) if lost_off_the_board else own[-1]
        await ask(game, self._contest.rewind, plies, monotonic())
        await self._do_board()

    async def _do_resign(self) -> None:
        self._require_play()
        self._contest.resign(self._game.turn, monotonic())
        await self._do_board()

    async def _do_dead(self, cell: str) -> None:
        self._contest.mark(self._game.turn, cell, monotonic())
        await self._do_board()

    async def _do_resume(self) -> None:
        self._contest.play_on(self._game.turn, monotonic())
        await self._advance()

    async def _do_new(self) -> None:
        await self._begin(await ask(self._game, set_up_like, self._game, self._game.start))

    async def _do_flip(self) -> None:
        self._flipped = not self._flipped
        await self._do_board()

    async def _do_legal(self) -> None:
        self._console.print(" ".join(await self._legal()) or "There are none.")

    async def _do_score(self) -> None:
        self._say(words.write_fields(await ask_judged(self._game, self._game.score)))

    async def _do_position(self) -> None:
        self._say(await ask(self._game, self._game.position))

    async def _do_help(self) -> None:
        table = Table.grid(padding=(0, 2))
        table.add_row("MOVE", f"play a move{await self._examples()}")
        for row in _HELP.items():
            table.add_row(*row)
        self._console.print(table)

    async def _do_save(self, path: Path) -> None:
        names = {p: "Human" if p in self._people else self._engine.name for p in self._game.players}
        outcome, record = await self._outcome(), self._contest.record()
        tags = {"Date": f"{date.today():%Y.%m.%d}"}
        record = replace(record, players=names, tags=tags).counted(outcome, record.score)
        text = await run_in_thread(
            lambda: write_record(record, format_named_by(path)), "writing the game"
        )
        try:
            with open(path, "w" if path in self._saved else "x", encoding="utf-8") as file:
                file.write(text)
        except OSError as error:
            cause = f"cannot save {shown(str(path), 200)}: {str(error.strerror).lower()}"
            raise TurnwireError(Code.BAD_FILE, cause) from None
        self._saved.add(path)
        self._say(f"Saved {path}")

    async def _do_load(self, path: Path) -> None:
        game = await run_in_thread(
            lambda: next(read_file(path, self._game.ruleset)).game(), "reading the game"
        )
        if set(game.players) != set(self._game.players):
            raise TurnwireError(Code.BAD_FILE, f"that is a game of {game.name}; open it by --load")
        await self._begin(game)

    async def _begin(self, game: Game) -> None:
        self._engine.require(game, self._limit)
        await self._engine.new_game(game)
        self._contest = Contest(game, self._terms)
        self._start_clocks()
        await self._advance()

    def _start_clocks(self) -> None:
        if self._terms.clocks:
            self._contest.start(monotonic())

    @property
    def _game(self) -> Game:
        return self._contest.game

    @property
    def _sides(self) -> dict[str, str]:
        return Presentation.of(self._game).sides

    @property
    def _is_over(self) -> bool:
        return self._contest.phase is not Phase.PLAYING

    async def _outcome(self) -> Outcome | None:
        """Returns the result by the current marks on dead stones, to which nobody need agree."""
        contest = self._contest
        if contest.phase is Phase.JUDGING:
            contest.rule(await ask_judged(self._game, contest.judge), monotonic())
        return contest.ruling.outcome if contest.ruling else contest.outcome

    def _require_play(self) -> None:
        if self._is_over:
            raise TurnwireError(Code.GAME_OVER, "the game is over; type undo, new, save or quit")

    async def _legal(self) -> list[str]:
        return await ask(self._game, self._game.legal)

    async def _examples(self) -> str:
        legal = await self._legal()
        return f", such as {legal[len(legal) // 2]}" if legal else ""

    async def _describe(self, move: str) -> str:
        game = self._game
        if is_declaration(game, move):
            return move
        text = await ask(game, Notation.of(game).write, game, move)
        return move if text == move else f"{move} ({text})"

    async def _explain(self) -> None:
        for step in await ask(self._game, self._game.explain):
            self._say(f"  {step['text']}", "dim")

    def _say(self, text: str, style: str = "") -> None:
        self._console.print(one_line(text), style=style, soft_wrap=True)


def _path(word: str) -> Path:
    return Path(os.path.expanduser(word.strip("\"'")))


def _format_clock(clock: Clock) -> str:
    minutes, seconds = divmod(int(time_shown(clock)), 60)
    text = f"{minutes}:{seconds:02}"
    if clock.moves and (clock.period_moves > 1 or not clock.period):
        return f"{text} for {clock.moves} more"
    in_byo_yomi = clock.period_moves == 1 and clock.period and (clock.moves or not clock.remaining)
    return f"{text} in byo-yomi ({clock.periods})" if in_byo_yomi else text
