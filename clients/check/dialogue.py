"""One conversation with an engine, and the checks that every dialect shares."""

import random
import time
from abc import ABC, abstractmethod
from typing import ClassVar

from turnwire.clients.check.verdict import Fail, Skip, Warn
from turnwire.clients.check.wire import Wire
from turnwire.engine.rules.families import ORTHODOX, ChessLike
from turnwire.engine.rules.game import Game
from turnwire.engine.rules.registry import new_game
from turnwire.protocol.errors import TurnwireError, shown
from turnwire.protocol.values import RESIGN

SHORT_CLOCK = 1
"""The seconds that the check of clocks gives the engine. Its opponent gets `LONG_CLOCK`."""
LONG_CLOCK = 600
MOMENT = 0.3
"""The seconds to listen for a line that must not come."""
NONSENSE = "turnwire-no-such-command"
# The last line holds bytes that are not UTF-8.
_GARBAGE = (NONSENSE, f"{NONSENSE} {'x' * 200}", f"{NONSENSE} caf\udce9 \udcff")
# Each is a position and moves. Either the moves include a special one, or nothing else is legal.
SPECIAL_MOVES = {
    "castling": (None, "e2e4 e7e5 g1f3 g8f6 f1c4 f8c5 e1g1 e8g8"),
    "an en passant capture": (None, "e2e4 a7a6 e4e5 f7f5 e5f6 e7e6 d1h5"),
    "an underpromotion": (None, "a2a4 b7b5 a4b5 c7c6 b5c6 a7a6 c6c7 e7e6 c7b8n f8b4 b8c6"),
    "a position where only en passant is legal": ("8/8/2Q5/k7/Pp6/1P6/8/K7 b - a3 0 1", ""),
    "a position where only promotion is legal": ("8/P7/8/8/8/8/2q5/K6k w - - 0 1", ""),
}


class Dialogue(ABC):
    """The checks of one dialect. Each runs on a new instance with a new wire, after `greet`.

    Each name in `checks` is a method, whose docstring is shown to the user when it passes.
    """

    checks: ClassVar[tuple[str, ...]]
    default_ruleset: ClassVar[str]

    def __init__(self, wire: Wire, ruleset: str | None) -> None:
        self.wire = wire
        self.ruleset = ruleset
        self.game = new_game(ruleset or self.default_ruleset)
        self.is_greeted = False
        self.long_wait = 2 * wire.timeout
        """The seconds allowed for starting up, and for a search that no clock bounds."""
        self.margin = wire.timeout / 10

    @staticmethod
    def plays(game: Game) -> bool:
        """Tells whether the dialect can carry the game."""
        return True

    @abstractmethod
    async def greet(self) -> None:
        """Performs the handshake, and learns what the engine can do."""

    @abstractmethod
    async def sync(self) -> None:
        """Waits until the engine has dealt with everything that was sent."""

    @abstractmethod
    async def tell_game(self) -> None:
        """Brings the engine to the position of `game`, whatever state it was in."""

    @abstractmethod
    async def ask_move(self, *, on_clock: bool = False) -> str:
        """Returns the engine's move after a brief search, or with `SHORT_CLOCK` seconds left."""

    async def reconnect(self) -> None:
        """Starts the engine again, on a new wire with no handshake."""
        await self.wire.channel.close(0)
        self.wire = Wire(self.wire.make_channel, self.wire.timeout)
        await self.wire.channel.start()

    def read_move(self, word: str) -> str:
        return self.game.check(word)

    def require_legal(self, word: str, after: str = "") -> str:
        """Returns the move that a word spells, and fails the check if our rules forbid it."""
        try:
            return RESIGN if word.lower() == RESIGN else self.read_move(word)
        except TurnwireError as error:
            where = f"{self.game.name} at {shown(self.game.position(), 120)}"
            due = f"a legal move was due after {after}" if after else "a legal move was due"
            raise Fail(f"{due}; {error} ({where})") from None

    def restart(self, position: str | None = None, moves: str = "") -> Game:
        self.game = new_game(self.game.ruleset, position=position)
        for move in moves.split():
            self.game.play(move)
        return self.game

    async def try_special_moves(self, *, reads_fens: bool = True) -> None:
        if not self.is_orthodox:
            raise Skip("these positions are of orthodox chess")
        for name, (position, moves) in SPECIAL_MOVES.items():
            if position is None or reads_fens:
                self.restart(position, moves)
                await self.tell_game()
                self.require_legal(await self.ask_move(), name)

    @property
    def is_orthodox(self) -> bool:
        return isinstance(self.game, ChessLike) and self.game.variant == ORTHODOX

    def require_within(self, started: float, seconds: float) -> None:
        if (taken := time.monotonic() - started) > seconds + self.margin:
            raise Fail(f"a move was due within {seconds:g} s, and took {taken:.2f} s")

    async def legal_moves(self) -> None:
        """Plays legal moves for each side of a game."""
        dice = random.Random(1)
        for _ in range(6):
            await self.tell_game()
            move = self.require_legal(await self.ask_move())
            if move != RESIGN:
                self.game.play(move)
            for _ in range(2):
                if not self.game.over:
                    self.game.play(dice.choice(self.game.legal()))
            if self.game.over:
                self.restart()

    async def clocks(self) -> None:
        """Moves within its own clock, whatever its opponent's."""
        for _ in self.game.players:
            await self.tell_game()
            started = time.monotonic()
            await self.ask_move(on_clock=True)
            self.require_within(started, SHORT_CLOCK)
            self.game.play(self.game.legal()[0])
            if self.game.over:
                break

    async def bad_input(self) -> None:
        """Survives unknown commands, blank lines and stray bytes."""
        self.wire.send("", *_GARBAGE)
        await self.sync()
        await self.tell_game()
        await self.ask_move()

    async def quit(self) -> None:
        """Exits when told to."""
        self.wire.send("quit")
        await self.require_exit()

    async def end_of_input(self) -> None:
        """Exits when its input ends."""
        self.wire.close_input()
        if not await self.wire.ends():
            raise Warn("it runs on after its input ends, so it outlives a controller that dies")

    async def require_exit(self) -> None:
        if not await self.wire.ends():
            raise Fail(f"an exit was due within {self.wire.timeout:g} s of quit; it runs on")
