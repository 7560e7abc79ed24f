"""The `simple:` engine, which is a program that knows no rules and picks from the legal moves."""

import asyncio
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from time import monotonic

from turnwire.engine.players.checks import checked_move, search_timeout
from turnwire.engine.players.foreign.base import DEFAULT_MOVE_TIME, ForeignEngine
from turnwire.engine.players.foreign.simple_mistakes import (
    explain_exit,
    explain_illegal,
    explain_silence,
)
from turnwire.engine.players.foreign.simple_turn import SimpleTurn, TurnTimes, hears_a_move
from turnwire.engine.players.foreign.unrefereed import Unrefereed
from turnwire.engine.rules.asking import ask, waiting_for_rules
from turnwire.engine.rules.declaration import Declaration, can_declare, is_move
from turnwire.engine.rules.faults import blaming_the_rules, listed_moves
from turnwire.engine.rules.game import Game
from turnwire.engine.search.control import Control
from turnwire.protocol import simple
from turnwire.protocol.errors import Code, TurnwireError
from turnwire.protocol.values import RESIGN, WIN, Decision, Info, Limit, Line, Outcome

_LISTENING_SECONDS = 0.05
"""How long we listen for a second `move` line, after the answer of a bot that may send one."""
_answer_once: set[tuple[str, str]] = set()
"""The folder and command of each submission that has been heard to answer a turn only once.

A submission is started afresh for each game, and need not be listened to every time.
"""


class SimpleEngine(ForeignEngine):
    """A program of the simple dialect. Its errors say what its author should change.

    The dialect has no handshake, so a program's start cannot be told from its first thought. The
    first turn of every game therefore has an allowance, during which the clock stands still.
    """

    _ruleset: str | None
    """The ruleset of the present game, once the process has been told it."""
    _turn: SimpleTurn | None
    """The last turn that the present process has answered."""
    _answers: int
    """How many turns the present process has answered."""
    _may_answer_twice: bool
    """Whether the process is new, or has lately sent two `move` lines for one `go`."""
    _is_first_turn = True
    _may_have_left = False
    """Whether the program has played a game and been silent since, and so was free to exit."""
    _explanation = ""
    """Why no move came in the last turn that was abandoned."""

    def require(self, game: Game, limit: Limit) -> None:
        if limit.nodes is not None or limit.depth is not None:
            raise self._unsupported("cannot be given a limit of nodes or depth: give it a time")
        if limit.endless:
            raise self._unsupported("cannot analyse: a simple: bot only plays moves")

    async def ensure(self, game: Game, limit: Limit) -> None:
        self.require(game, limit)
        await self._legal_moves(game)

    def require_alive(self) -> None:
        """Raises only in mid-game. Any other exit is met by the next turn, which says more."""
        if self._started and self._answers and not (self._process.alive or self._may_have_left):
            raise explain_exit(self._process, None, self._answers)

    async def close(self) -> None:
        if self._abandoned:
            await self._abandoned
        if self._started:
            await self._process.close()

    async def new_game(self, game: Game) -> None:
        await self.open()
        self._is_first_turn, self._may_have_left = True, self._answers > 0
        self._ruleset = None

    async def think(self, game: Game, limit: Limit, control: Control) -> Decision:
        if limit.time is None and game.turn not in limit.clocks:
            limit = limit._replace(time=DEFAULT_MOVE_TIME)
        legal = list(limit.only) or await self._legal_moves(game)
        started, self._explanation = monotonic(), ""
        if self._is_first_turn:
            with off_the_clock(game, self._grace):
                word = await self._first_turn(game, limit, legal)
        else:
            word = await self._take_turn(game, limit, legal)
        move = word if word in legal else await self._spelling_of(word, game, legal)
        info = Info(seconds=monotonic() - started, lines=(Line((move,)),) * is_move(game, move))
        control.report(info)
        return Decision(move, info)

    async def explain_delay(self) -> str:
        if self._abandoned:
            await asyncio.shield(self._abandoned)
        return self._explanation

    async def end_game(self, game: Game, outcome: Outcome) -> str | None:
        if self._is_running and not self._abandoned and self._ruleset:
            self._process.send(simple.write_result(outcome))
            self._may_have_left = True
        return None

    @property
    def _submission(self) -> tuple[str, str] | None:
        sandbox = self.launch.sandbox
        return (sandbox.home, self._command) if sandbox and sandbox.home else None

    async def _initialise(self) -> None:
        self._is_first_turn, self._may_have_left = True, False
        self._ruleset = self._turn = None
        self._answers, self._may_answer_twice = 0, self._submission not in _answer_once

    async def _legal_moves(self, game: Game) -> list[str]:
        """Returns the answers to choose from. A bot knows no rules, so a true `win` is one."""
        legal = None if isinstance(game, Unrefereed) else await ask(game, listed_moves, game)
        if legal is None:
            raise self._unsupported(f"cannot play {game.name}, whose rules list no legal moves")
        declares = Declaration.of(game).exists and await ask(game, can_declare, game)
        return [WIN, *legal] if declares else legal

    async def _first_turn(self, game: Game, limit: Limit, legal: list[str]) -> str:
        """Takes a game's first turn, in a new process if the last game has ended the old one."""
        try:
            return await self._take_turn(game, limit, legal)
        except TurnwireError as error:
            if error.code != Code.ENGINE_CRASH or not self._may_have_left or self._process.breach:
                raise
        return await self._take_turn(game, limit, legal)

    async def _take_turn(self, game: Game, limit: Limit, legal: list[str]) -> str:
        """Returns the bot's answer, which has not been checked."""
        await self.open()
        allowance, last = self._grace * self._is_first_turn, self._turn
        turn = await self._send_turn(game, limit, legal)
        patience = turn.times.advised if last and last.is_loose else turn.times.latest
        timeout = search_timeout(limit, game.turn, self._grace)
        try:
            word = await turn.answer(timeout, patience, allowance)
        except asyncio.CancelledError:
            self._abandoned = asyncio.create_task(self._give_up(turn))
            raise
        except TurnwireError as error:
            raise await self._explained(error, turn) from None
        self._turn, self._answers = turn, self._answers + 1
        self._is_first_turn = self._may_have_left = False
        self._may_answer_twice |= turn.skipped_a_move
        if self._may_answer_twice:  # The next turn could not tell that answer from its own.
            spare = max(turn.started + allowance + turn.times.advised - monotonic(), 0.0)
            seconds = min(spare, _LISTENING_SECONDS)
            self._may_answer_twice = await hears_a_move(self._process, seconds)
            if self._submission and self._answers == 1 and not self._may_answer_twice:
                _answer_once.add(self._submission)
        return word

    async def _send_turn(self, game: Game, limit: Limit, legal: list[str]) -> SimpleTurn:
        with blaming_the_rules():
            position, moves_left = await ask(
                game, lambda: (game.position(), game.searcher().moves_left(game))
            )
        times = TurnTimes.of(limit, game.turn, moves_left)
        lines = simple.write_turn(game.turn, position, game.moves, legal, times.advised)
        if self._ruleset != game.ruleset:
            self._ruleset = game.ruleset
            lines.insert(0, simple.write_ruleset(game.ruleset))
        self._process.discard()
        self._process.send(*lines)
        return SimpleTurn(self._process, legal, self._turn.legal if self._turn else (), times)

    async def _spelling_of(self, word: str, game: Game, legal: list[str]) -> str:
        """Returns the legal move that a word spells in some other way, or `resign`."""
        try:
            move = await ask(game, checked_move, self.name, game, word)
        except TurnwireError as error:
            if error.code != Code.ENGINE_ILLEGAL:
                raise
            move = word
        if move != RESIGN and move not in legal:
            self._process.kill()  # Its real answer may still be on the way.
            raise explain_illegal(word, legal)
        return move

    async def _explained(self, error: TurnwireError, turn: SimpleTurn) -> TurnwireError:
        if error.code == Code.ENGINE_TIMEOUT:
            await self._give_up(turn)
            explanation, self._explanation = self._explanation, ""
            return TurnwireError(error.code, f"{explanation}; {error}")
        if error.code == Code.ENGINE_CRASH:
            return explain_exit(self._process, turn, self._answers)
        return error

    async def _give_up(self, turn: SimpleTurn) -> None:
        """Finds out why no move came, and ends the process so that none can come late."""
        self._explanation = await explain_silence(turn, has_answered=self._answers > 0)


@contextmanager
def off_the_clock(game: Game, seconds: float) -> Iterator[None]:
    """Has the driver refund the first seconds of this block, as it does a wait for the rules."""
    with ExitStack() as refund:
        refund.enter_context(waiting_for_rules(game))
        refund.callback(asyncio.get_running_loop().call_later(seconds, refund.close).cancel)
        yield
