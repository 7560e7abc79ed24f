"""The Python client, with a typed method for each common command."""

import asyncio
from collections.abc import AsyncGenerator, Mapping
from typing import Any, Self

from turnwire.engine.players.remote.link import PeerLink
from turnwire.engine.players.remote.native import NativeEngine, reporter
from turnwire.engine.players.spec import create_engine
from turnwire.protocol.errors import Code, TurnwireError, shown
from turnwire.protocol.native.fields import clock_record, read_info, read_outcome
from turnwire.protocol.values import Clock, Info, Outcome, Solution
from turnwire.protocol.view import View
from turnwire.protocol.words import read_ruleset


class Client:
    """One session on a server. A refused command raises `TurnwireError`, and changes nothing.

    Calls may overlap, and are answered in order. In keyword arguments, write `_` for `-`.
    """

    def __init__(self, link: PeerLink) -> None:
        self._link = link

    @classmethod
    async def connect(cls, spec: str, *, token: str | None = None) -> Self:
        """Connects to `tcp://`, `tls://`, `mqtt://` or `mqtts://`, or starts `turnwire:CMD`."""
        engine = create_engine(spec)
        if not isinstance(engine, NativeEngine):
            message = f"{shown(spec)} is no server; try 'turnwire:turnwire engine --engine SPEC'"
            raise TurnwireError(Code.BAD_ARGUMENT, message)
        engine.token = token
        return cls(await engine.dial())

    async def close(self) -> None:
        self._link.send("stop")
        await self._link.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    async def call(self, command: str, /, *arguments: object, **named: object) -> Any:
        """Sends any command of SPEC.md. Cancelling a search stops it, but `genmove` still plays."""
        keys = {key.replace("_", "-"): value for key, value in named.items()}
        reply = self._link.send(command, *arguments, named=keys)
        try:
            return await self._link.answer(reply, None)
        except asyncio.CancelledError:
            self._link.abandon(reply)
            raise

    async def set_ruleset(self, ruleset: str, /, **options: object) -> None:
        """Starts a new game: `set_ruleset("belife size=11")` or `set_ruleset("go", size=9)`."""
        name, given = read_ruleset(ruleset)
        await self.call("set-ruleset", name, **{**given, **options})

    async def set_position(self, position: str) -> None:
        await self.call("set-position", position)

    async def position(self) -> str:
        return str(await self.call("position"))

    async def turn(self) -> str:
        return str(await self.call("turn"))

    async def legal(self) -> list[str]:
        return list(await self.call("legal"))

    async def play(self, move: str, player: str | None = None) -> None:
        await self.call("play", *filter(None, [player]), move)

    async def undo(self) -> None:
        await self.call("undo")

    async def genmove(
        self,
        player: str | None = None,
        *,
        time: float | None = None,
        nodes: int | None = None,
        depth: int | None = None,
    ) -> str:
        """Plays and returns the engine's move, or returns `resign`."""
        players = filter(None, [player])
        return str(await self.call("genmove", *players, time=time, nodes=nodes, depth=depth))

    async def analyze(
        self,
        *,
        lines: int = 1,
        interval: float = 0.25,
        time: float | None = None,
        nodes: int | None = None,
        depth: int | None = None,
    ) -> AsyncGenerator[Info, None]:
        """Yields the search's latest state. With no limit, it runs until the next command."""
        latest: list[Info] = []
        changed = asyncio.Event()

        def keep(info: Info) -> None:
            latest[:] = [info]
            changed.set()

        named = {"lines": lines, "interval": interval, "time": time, "nodes": nodes, "depth": depth}
        reply = self._link.send("analyze", named=named, listener=reporter(keep))
        reply.add_done_callback(lambda _: changed.set())
        try:
            while latest or not reply.done():
                await changed.wait()
                changed.clear()
                while latest:
                    yield latest.pop()
        finally:
            self._link.abandon(reply)
        await self._link.answer(reply)

    async def stop(self) -> None:
        """Makes the running search answer now."""
        await self.call("stop")

    async def search_info(self) -> Info:
        return read_info([await self.call("search-info")])

    async def score(self) -> dict[str, float]:
        return dict(await self.call("score"))

    async def result(self) -> Outcome | None:
        """Returns the outcome, or None if the game is not over."""
        return read_outcome(await self.call("result"))

    async def perft(self, depth: int) -> int:
        return int(await self.call("perft", depth))

    async def solve(self, *, time: float | None = None) -> Solution:
        fields: Mapping[str, Any] = await self.call("solve", time=time)
        return Solution(fields["status"], tuple(fields["moves"]), await self.search_info())

    async def view(self) -> View:
        view: View = await self.call("view")
        return view

    async def set_option(self, name: str, value: object) -> None:
        await self.call("set-option", name, value)

    async def set_clock(self, player: str, clock: Clock | None) -> None:
        await self.call("set-clock", player, **(clock_record(clock) if clock else {}))
