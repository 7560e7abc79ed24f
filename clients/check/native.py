"""The native protocol, as text and as msgpack."""

import asyncio
import json
import random
import time
from typing import Any

from turnwire.clients.check.dialogue import AMPLE, CLOCK, MOMENT, NONSENSE
from turnwire.clients.check.gtp import Framed
from turnwire.clients.check.verdict import Breach
from turnwire.engine.games import GTP_RULESET, new_game
from turnwire.engine.search.pool import consult
from turnwire.protocol import rpc
from turnwire.protocol.errors import shown
from turnwire.protocol.messages import Request
from turnwire.protocol.words import read_words, write_record

_REQUIRED = (
    *("set-ruleset", "set-position", "position", "legal", "play", "undo", "genmove"),
    *("search-info", "score", "result"),
)


class Native(Framed):
    checks = (
        *("handshake", "commands", "framing", "rules", "legal-moves", "illegal-move", "stop"),
        *("clocks", "movetime", "bad-input", "msgpack", "quit", "end-of-input"),
    )
    ungreeted = ("msgpack",)
    usual_ruleset = GTP_RULESET

    async def greet(self) -> None:
        await super().greet()
        if self.ruleset is None and "ruleset" in self.listed:
            options = read_words(await self.ask("ruleset")).named
            self.game = new_game(options.pop("name", GTP_RULESET), options)

    async def tell_game(self) -> None:
        await self.ask(f"set-ruleset {self.game.ruleset}", self.long_wait)
        for move in self.game.moves:
            await self.ask(f"play {move}")

    async def ask_move(self, *, on_clock: bool = False) -> str:
        if not on_clock:
            return await self.ask("genmove time=0.05", self.long_wait)
        self.require_command("set-clock")
        for player in self.game.players:
            seconds = CLOCK if player == self.game.turn else AMPLE
            await self.ask(f"set-clock {player} remaining={seconds}")
        return await self.ask("genmove")

    async def commands(self) -> None:
        """Lists the commands that every client needs."""
        if missing := [name for name in _REQUIRED if name not in self.listed]:
            raise Breach(f"list_commands lacks {', '.join(missing)}")

    async def rules(self) -> None:
        """Agrees with our rules on legal, position and result, through play and undo."""
        chance = random.Random(1)
        await self.tell_game()
        while len(self.game.history) < 20 and not self.game.over:
            await self.ask(f"play {self.game.play(chance.choice(self.game.legal()))}")
            await self._compare()
        self.game.undo()
        await self.ask("undo")
        await self._compare()
        await self.ask(f"set-position {self.restart(self.game.position()).position()}")
        await self._compare()

    async def illegal_move(self) -> None:
        """Refuses a bad move, position or ruleset, and changes nothing."""
        await self.tell_game()
        await self.refuses("undo", "cannot undo")
        move = self.game.play(self.game.legal()[0])
        await self.ask(f"play {move}")
        if move not in self.game.legal():
            await self.refuses(f"play {move}", "illegal move")
        for command in ("play", "set-position", "set-ruleset"):
            await self.refuses(f"{command} {NONSENSE}")
        await self._compare()
        self.advise_on_wording()

    async def stop(self) -> None:
        """Answers a long search at once on stop."""
        self.require_command("stop")
        await self.tell_game()
        self.wire.send(f"genmove time={AMPLE}")
        await asyncio.sleep(MOMENT)
        self.wire.send("stop")
        if not (await self.response("genmove, which was stopped")).ok:
            raise Breach("a move was due from the stopped genmove")
        await self.response("stop")

    async def movetime(self) -> None:
        """Keeps to genmove's time, and reports the search."""
        await self.tell_game()
        await self.ask_move()
        await self.tell_game()
        started = time.monotonic()
        await self.ask("genmove time=0.3")
        self.require_within(started, 0.3)
        if not {"nodes", "seconds"} <= read_words(await self.ask("search-info")).named.keys():
            raise Breach("nodes= and seconds= were due from search-info")

    async def msgpack(self) -> None:
        """Answers msgpack-rpc with typed results and coded errors."""
        reader = rpc.MessageReader()
        self.wire.split = lambda data: (_as_line(message) for message in reader.feed(data))
        match await self._call(1, "legal"):
            case [1, 1, None, list()]:
                pass
            case _:
                raise Breach("[1, 1, nil, [MOVE, ...]] was due")
        match await self._call(2, NONSENSE):
            case [1, 2, [str(), str()], None]:
                pass
            case _:
                raise Breach("[1, 2, [code, message], nil] was due")

    async def end_of_input(self) -> None:
        """Finishes the bounded work that it has read, then exits."""
        await self.tell_game()
        self.wire.send("genmove time=0.1")
        self.wire.close_input()
        await self.response("genmove time=0.1", self.long_wait)
        if not await self.wire.ends():
            raise Breach("an exit was due at the end of input; it runs on")

    async def _call(self, number: int, method: str) -> Any:
        self.wire.note(">", _as_line([rpc.REQUEST, number, method, []]))
        self.wire.channel.write(rpc.RpcCodec().encode(Request(number, method)))
        return json.loads((await self.wire.until(bool, "a msgpack reply", self.long_wait))[-1])

    async def _compare(self) -> None:
        game = self.game
        if differing := set((await self.ask("legal")).split()) ^ set(game.legal()):
            raise Breach(f"legal differs from our rules in {shown(' '.join(sorted(differing)))}")
        if await self.ask("position") != game.position():
            raise Breach(f"the position due was {game.position()}")
        outcome = await consult(game, game.outcome)
        due = write_record({"over": outcome is not None} | (outcome._asdict() if outcome else {}))
        if not set(due.split()) <= set((await self.ask("result")).split()):
            raise Breach(f"the result due was {due}")


def _as_line(message: object) -> str:
    try:
        return json.dumps(message, default=repr, skipkeys=True)
    except RecursionError:
        return '"nested too deeply"'
