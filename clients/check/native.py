"""The checks of the native dialect, in text and in msgpack."""

import asyncio
import json
import random
import time
from typing import Any

from turnwire.clients.check.dialogue import LONG_CLOCK, MOMENT, NONSENSE, SHORT_CLOCK
from turnwire.clients.check.framing import FramedDialogue, success
from turnwire.clients.check.verdict import Fail, Skip
from turnwire.engine.rules.asking import ask_judged
from turnwire.engine.rules.registry import GTP_RULESET, new_game
from turnwire.protocol.errors import shown
from turnwire.protocol.native import rpc
from turnwire.protocol.native.fields import outcome_record
from turnwire.protocol.native.messages import Request
from turnwire.protocol.native.text import UNKNOWN
from turnwire.protocol.words import read_words, write_fields


class NativeDialogue(FramedDialogue):
    """Requires only what SPEC.md demands, and checks the rest if the engine has it."""

    checks = (
        *("handshake", "commands", "framing", "rules", "legal-moves", "illegal-move", "stop"),
        *("clocks", "movetime", "bad-input", "msgpack", "quit", "end-of-input"),
    )
    default_ruleset = GTP_RULESET

    @property
    def safe_command(self) -> str:
        return f"set-ruleset {self.game.ruleset}"

    async def greet(self) -> None:
        hello = await self._try("hello", self.long_wait)
        self._hello = None if hello is None else read_words(hello).named
        if self.ruleset is None and (ruleset := await self._try("ruleset")):
            options = read_words(ruleset).named
            self.game = new_game(options.pop("name", GTP_RULESET), options)

    async def tell_game(self) -> None:
        await self.ask(f"set-ruleset {self.game.ruleset}", self.long_wait)
        for player, move in self.game.history:
            await self.ask(f"play {player} {move}")

    async def ask_move(self, *, on_clock: bool = False) -> str:
        if not on_clock:
            return await self.ask(self._genmove(0.05), self.long_wait)
        self._require_capability("clocks")
        for player in self.game.players:
            seconds = SHORT_CLOCK if player == self.game.turn else LONG_CLOCK
            await self.ask(f"set-clock {player} remaining={seconds}")
        return await self.ask(f"genmove {self.game.turn}")

    async def handshake(self) -> None:
        """Gives its protocol and name in hello, or refuses it."""
        if self._hello is not None and not {"protocol", "name"} <= self._hello.keys():
            raise Fail("protocol= and name= were due from hello")

    async def commands(self) -> None:
        """Takes set-ruleset, set-position, play and genmove."""
        await self.tell_game()
        await self.ask(f"set-position {self.restart(self.game.position()).position()}")
        await self._play(self.game.legal()[0])
        if not self.game.over:
            self.require_legal(await self.ask_move(), "set-position and play")

    async def rules(self) -> None:
        """Agrees with our rules on legal, position and result, through play and undo."""
        dice = random.Random(1)
        await self.tell_game()
        if not await self._compare():
            raise Skip("it has none of legal, position and result")
        while len(self.game.history) < 20 and not self.game.over:
            await self._play(dice.choice(self.game.legal()))
            await self._compare()
        if await self._try("undo") is not None:
            self.game.undo()
            await self._compare()
        await self.ask(f"set-position {self.restart(self.game.position()).position()}")
        await self._compare()

    async def illegal_move(self) -> None:
        """Refuses a bad move, position or ruleset, and changes nothing."""
        await self.tell_game()
        await self.refuses("undo")
        await self._play(move := self.game.legal()[0])
        if move not in self.game.legal():
            await self.refuses(f"play {self.game.turn} {move}", "illegal move")
        for command in (f"play {self.game.turn}", "set-position", "set-ruleset"):
            await self.refuses(f"{command} {NONSENSE}")
        await self._compare()
        self.warn_of_wording()

    async def stop(self) -> None:
        """Answers a long search at once on stop."""
        if await self._try("stop") is None:
            raise Skip("it has no stop")
        await self.tell_game()
        self.wire.send(self._genmove(LONG_CLOCK))
        await asyncio.sleep(MOMENT)
        self.wire.send("stop")
        if not (await self.response("genmove, which was stopped")).ok:
            raise Fail("a move was due from the stopped genmove")
        await self.response("stop")

    async def movetime(self) -> None:
        """Keeps to genmove's time; any search-info has nodes and seconds."""
        await self.tell_game()
        await self.ask_move()
        await self.tell_game()
        started = time.monotonic()
        await self.ask(self._genmove(0.3))
        self.require_within(started, 0.3)
        info = await self._try("search-info")
        if info is not None and not {"nodes", "seconds"} <= read_words(info).named.keys():
            raise Fail("nodes= and seconds= were due from search-info")

    async def msgpack(self) -> None:
        """Answers msgpack-rpc with typed results and coded errors."""
        self._require_capability("msgpack")
        await self.reconnect()  # The handshake has already picked text.
        reader = rpc.MessageReader()
        self.wire.split = lambda data: (_as_line(message) for message in reader.feed(data))
        match await self._call(1, "legal"):
            case [1, 1, None, list()]:
                pass
            case _:
                raise Fail("[1, 1, nil, [MOVE, ...]] was due")
        match await self._call(2, NONSENSE):
            case [1, 2, [str(), str()], None]:
                pass
            case _:
                raise Fail("[1, 2, [code, message], nil] was due")

    async def end_of_input(self) -> None:
        """Finishes the bounded work that it has read, then exits."""
        await self.tell_game()
        self.wire.send(command := self._genmove(0.1))
        self.wire.close_input()
        await self.response(command, self.long_wait)
        if not await self.wire.ends():
            raise Fail("an exit was due at the end of input; it runs on")

    def _genmove(self, seconds: float) -> str:
        return f"genmove {self.game.turn} time={seconds}"

    def _require_capability(self, name: str) -> None:
        if name not in (self._hello or {}).get("capabilities", "").split(","):
            raise Skip(f"hello does not announce {name}")

    async def _play(self, move: str) -> None:
        await self.ask(f"play {self.game.turn} {move}")
        self.game.play(move)

    async def _try(self, command: str, seconds: float | None = None) -> str | None:
        """Works as `ask` for an optional command, and returns None if the engine lacks it."""
        response = await self.exchange(command, seconds)
        is_unknown = not response.ok and response.text.strip() == UNKNOWN
        return None if is_unknown else success(command, response)

    async def _call(self, number: int, method: str) -> Any:
        self.wire.note(">", _as_line([rpc.REQUEST, number, method, []]))
        self.wire.channel.write(rpc.RpcCodec().encode(Request(number, method)))
        return json.loads((await self.wire.until(bool, "a msgpack reply", self.long_wait))[-1])

    async def _compare(self) -> bool:
        """Compares the engine's state with ours. Returns False if no command reveals it."""
        game = self.game
        legal, position, result = [await self._try(c) for c in ("legal", "position", "result")]
        if legal is not None and (differing := set(legal.split()) ^ set(game.legal())):
            raise Fail(f"legal differs from our rules in {shown(' '.join(sorted(differing)))}")
        if position not in (None, game.position()):
            raise Fail(f"the position due was {game.position()}")
        outcome = await ask_judged(game, game.outcome)
        due = write_fields(outcome_record(outcome))
        if result is not None and not set(due.split()) <= set(result.split()):
            raise Fail(f"the result due was {due}")
        return (legal, position, result) != (None, None, None)


def _as_line(message: object) -> str:
    try:
        return json.dumps(message, default=repr, skipkeys=True)
    except RecursionError:
        return '"nested too deeply"'
