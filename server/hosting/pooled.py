"""One session's engine, where the programs behind it belong to a pool."""

import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from math import inf
from typing import TypeVar

from turnwire.engine import Code, Control, Decision, Engine, Game, Limit, Solution, TurnwireError
from turnwire.engine.players.interface import RelayedCommand
from turnwire.engine.search.budget import budget, spent
from turnwire.protocol.options import Settings, find_option
from turnwire.server.hosting.processes import BackOff, Claim, PooledProcess, ProcessPool, Rank

T = TypeVar("T")
Work = Callable[[PooledProcess, Limit, Control], Awaitable[T]]

MOST_TOLD = 64
"""Commands that are kept for one session, to be replayed."""
PATIENCE = 30.0
"""The longest wait for a program. A timed move waits for half of its time at most."""


class PooledEngine(Engine):
    """Holds only its settings. A program that it borrows is first given exactly those."""

    def __init__(self, pool: ProcessPool, model: Engine, settings: Settings) -> None:
        """`model` is any program of the pool, running or not, and `settings` the operator's."""
        super().__init__()
        self.name, self.options, self.settings = model.name, model.options, dict(settings)
        self.identity = model.identity
        self._pool = pool
        self._model, self._given = model, settings
        self._game = object()
        self._back_off = BackOff()
        self._pressed: set[str] = set()
        self._told: list[str] = []
        """The orders that may have set something, since they had no answer."""
        self._mark: object = None

    def require(self, game: Game, limit: Limit) -> None:
        self._model.require(game, limit)

    async def configure(self, name: str, value: object) -> None:
        option = find_option(self.options, name)
        if option.kind == "button":
            self._pressed.add(option.name)
        else:
            await super().configure(name, value)

    async def new_game(self, game: Game) -> None:
        self._game = object()

    async def think(self, game: Game, limit: Limit, control: Control) -> Decision:
        def think(worker: PooledProcess, left: Limit, turn: Control) -> Awaitable[Decision]:
            return worker.engine.think(game, left, turn)

        return await self._run(think, game, limit, control)

    async def relay(self, order: RelayedCommand, game: Game, limit: Limit, control: Control) -> str:
        heard, others = False, [line for line in self._told if line != order.line]

        async def relay(worker: PooledProcess, left: Limit, turn: Control) -> str:
            if not order.marks:
                return await worker.engine.relay(order, game, left, turn)
            worker.mark = self._mark = object()
            answer = await worker.engine.relay(order._replace(hear=hear), game, left, turn)
            if not (answer or heard):
                self._told = [*others, order.line]
            return answer

        def hear(line: str) -> None:
            nonlocal heard
            heard = True
            order.hear(line)

        if order.marks and len(others) >= MOST_TOLD:
            raise TurnwireError(Code.LIMIT, f"a session keeps at most {MOST_TOLD} such commands")
        return await self._run(relay, game, limit, control)

    async def solve(self, game: Game, limit: Limit, control: Control) -> Solution:
        async with self._borrow(game, limit) as (worker, left):
            return await worker.engine.solve(game, left, control)

    async def _run(self, work: Work[T], game: Game, limit: Limit, control: Control) -> T:
        if (
            limit.endless
            and (result := await self._analyse(work, game, limit, control)) is not None
        ):
            return result
        async with self._borrow(game, limit) as (worker, left):
            return await work(worker, left, control)

    @asynccontextmanager
    async def _borrow(self, game: Game, limit: Limit) -> AsyncIterator[tuple[PooledProcess, Limit]]:
        """A program, and what is left of the limit once it is ready."""
        started = time.monotonic()
        _, seconds = budget(limit, game.turn, moves_left=1, overhead=0)
        rank = Rank.TIMED if seconds < inf else Rank.BOUNDED
        claim = Claim(self._game, rank, min(seconds / 2, PATIENCE), back_off=self._back_off)
        async with self._pool.lend(claim) as worker:
            await self._prepare(worker, game)
            yield worker, spent(limit, game.turn, time.monotonic() - started)

    async def _analyse(self, work: Work[T], game: Game, limit: Limit, control: Control) -> T | None:
        """Queue again whenever the pool takes the program back. None if it never had one."""
        result = None
        while not control.stopped:
            turn = Control(control.listener, control.interval)
            claim = Claim(self._game, Rank.ENDLESS, None, turn, self._back_off)
            try:
                with control.on_stop(turn.stop):
                    async with self._pool.lend(claim) as lent:
                        await self._prepare(lent, game)
                        result = await work(lent, limit, turn)
            except TurnwireError as error:
                if error.code != Code.STOPPED:
                    raise
            if not turn.stopped:
                break
        return result

    async def _prepare(self, worker: PooledProcess, game: Game) -> None:
        if worker.mark not in (None, self._mark):
            await worker.engine.close()
            worker.mark = worker.owner = None
        await self._impose_settings(worker.engine)
        if worker.owner is not self._game:
            worker.owner = None
            await worker.engine.new_game(game)
            worker.owner = self._game
        if self._told and worker.mark is None:
            worker.mark = object()  # nobody's, until all are told
            for line in self._told:
                await worker.engine.relay(RelayedCommand(line), game, Limit(), Control())
            worker.mark = self._mark
        while self._pressed:
            await worker.engine.configure(self._pressed.pop(), "")

    async def _impose_settings(self, engine: Engine) -> None:
        defaults = {option.name: option.default for option in engine.options}
        stuck = [n for n in engine.settings if n not in self.settings and defaults.get(n) is None]
        if stuck:  # with no default to go back to, only a restart undoes them
            await engine.close()
            for name in stuck:
                del engine.settings[name]
        for name in {**engine.settings, **self.settings}:
            wanted = self.settings.get(name, defaults.get(name))
            if engine.settings.get(name, defaults.get(name)) != wanted:
                await self._impose(engine, name, wanted)

    async def _impose(self, engine: Engine, name: str, value: object) -> None:
        """A value that the program refuses fails one command, and is then forgotten."""
        try:
            await engine.configure(name, value)
        except TurnwireError as error:
            if error.code == Code.BAD_OPTION:
                self.settings.pop(name, None)
                self.settings.update({k: v for k, v in self._given.items() if k == name})
            raise
