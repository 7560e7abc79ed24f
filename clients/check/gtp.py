"""The checks of GTP 2."""

import asyncio
from collections.abc import Collection

from turnwire.clients.check.dialogue import LONG_CLOCK, MOMENT, NONSENSE, SHORT_CLOCK
from turnwire.clients.check.framing import FramedDialogue
from turnwire.clients.check.verdict import Fail, Skip
from turnwire.engine.players.foreign.spelling import write_gtp
from turnwire.engine.rules.families import ChessLike, GoLike, size_option
from turnwire.engine.rules.game import Game
from turnwire.engine.rules.registry import GTP_RULESET
from turnwire.protocol.errors import shown
from turnwire.protocol.values import PASS

_REQUIRED = (
    *("protocol_version", "name", "version", "known_command", "list_commands", "quit"),
    *("boardsize", "clear_board", "komi", "play", "genmove"),
)


class GtpDialogue(FramedDialogue):
    checks = (
        *("handshake", "commands", "framing", "legal-moves", "illegal-move", "any-order", "undo"),
        *("stop", "clocks", "bad-input", "quit", "end-of-input"),
    )
    default_ruleset = f"{GTP_RULESET} size=9"
    safe_command = "name"
    listed: Collection[str] = ()

    @staticmethod
    def plays(game: Game) -> bool:
        return len(game.players) == 2 and not isinstance(game, ChessLike)

    def require_command(self, name: str) -> None:
        if name not in self.listed:
            raise Skip(f"it does not list {name}")

    async def greet(self) -> None:
        self._version = await self.ask("protocol_version", self.long_wait)
        self.listed = (await self.ask("list_commands")).split()

    async def tell_game(self) -> None:
        settings = self.game.settings
        size = [f"boardsize {settings[name]}"] if (name := size_option(self.game)) else []
        komi = [f"komi {settings['komi']}"] if "komi" in settings else []
        for command in (*size, "clear_board", *komi):
            await self.ask(command, self.long_wait)
        for player, move in self.game.history:
            # Outside Go, a pass may be implicit, and so may be refused.
            send = self.ask if move != PASS or isinstance(self.game, GoLike) else self.exchange
            await send(f"play {player} {write_gtp(self.game, move)}")

    def _first_move(self) -> str:
        return "B2" if isinstance(self.game, GoLike) else self.game.legal()[0]

    async def ask_move(self, *, on_clock: bool = False) -> str:
        turn = self.game.turn
        if self.game.legal() == [PASS] and not isinstance(self.game, GoLike):
            return PASS
        if on_clock:
            self.require_command("time_settings")
            self.require_command("time_left")
            await self.ask(f"time_settings {LONG_CLOCK} 0 0")
            await self.ask(f"time_left {self.game.opponent(turn)} {LONG_CLOCK} 0")
            await self.ask(f"time_left {turn} {SHORT_CLOCK} 0")
        elif "time_settings" in self.listed:
            await self.ask("time_settings 10 0 0")
        return await self.ask(f"genmove {turn}", self.long_wait)

    async def handshake(self) -> None:
        """Speaks version 2, and names itself."""
        if self._version != "2":
            raise Fail(f"`= 2` was due to protocol_version, not {shown(self._version)}")
        if not await self.ask("name"):
            raise Fail("a name was due to `name`")
        await self.ask("version")

    async def commands(self) -> None:
        """Lists the required commands, and knows those that it lists."""
        if missing := [name for name in _REQUIRED if name not in self.listed]:
            raise Fail(f"list_commands lacks the required {', '.join(missing)}")
        for name, due in (("genmove", "true"), (NONSENSE, "false")):
            if await self.ask(f"known_command {name}") != due:
                raise Fail(f"`= {due}` was due to `known_command {name}`")

    async def illegal_move(self) -> None:
        """Refuses an occupied point, and a board that is too large."""
        await self.tell_game()
        move = self._first_move()
        await self.ask(f"play {self.game.turn} {move}")
        self.game.play(move)
        if move not in self.game.legal():
            await self.refuses(f"play {self.game.turn} {move}", "illegal move")
        await self.refuses("boardsize 1000", "unacceptable size")
        self.warn_of_wording()

    async def any_order(self) -> None:
        """Reads any letter case, and lets one colour move twice running."""
        if not isinstance(self.game, GoLike):
            raise Skip("only Go lets one colour move twice running")
        await self.tell_game()
        for colour, vertex in (("B", "a1"), ("BLACK", "B2"), ("w", "PASS"), ("White", "b1")):
            await self.ask(f"play {colour} {vertex}")

    async def undo(self) -> None:
        """Takes back a move, and refuses when there is none."""
        self.require_command("undo")
        await self.tell_game()
        await self.refuses("undo", "cannot undo")
        first = self.game.turn
        again = self.game.opponent(first) if isinstance(self.game, GoLike) else first
        await self.ask(f"play {first} {self._first_move()}")
        await self.ask("undo")
        await self.ask(f"play {again} {self._first_move()}")
        self.warn_of_wording()

    async def stop(self) -> None:
        """Ends lz-analyze at the next command."""
        self.require_command("lz-analyze")
        await self.tell_game()
        self.wire.send("lz-analyze 10")
        await asyncio.sleep(MOMENT)
        self.wire.send("5 name")
        await self.response("lz-analyze 10")
        if (await self.response("5 name")).id != 5:
            raise Fail("the response to `5 name` was due once the analysis had closed")
