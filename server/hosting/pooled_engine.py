"""A session's engine that has no program of its own, and borrows one for each search."""

import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from math import inf
from typing import TypeVar

from turnwire.engine import Code, Control, Decision, Engine, Game, Limit, Solution, TurnwireError
from turnwire.engine.players.interface import RelayedCommand
from turnwire.engine.search.time_manager import budget, spent
from turnwire.protocol.options import Settings, find_option
from turnwire.server.hosting.program_pool import (
    BackOff,
    PooledProgram,
    PoolRequest,
    Priority,
    ProgramPool,
)

T = TypeVar("T")
Work = Callable[[PooledProgram, Limit, Control], Awaitable[T]]

MOST_KEPT_COMMANDS = 64
"""How many of a session's relayed commands may be kept, to be sent again to other programs."""
LONGEST_WAIT = 30.0
"""The longest wait for a program. A timed move waits for half of its time at most."""


class PooledEngine(Engine):
    """Remembers a session's settings, and applies exactly those to each program that it borrows."""

    def __init__(self, pool: ProgramPool, prototype: Engine, settings: Settings) -> None:
        """Starts with the operator's `settings`. The `prototype` is any program of the pool."""
        super().__init__()
        self.name, self.options, self.settings = prototype.name, prototype.options, dict(settings)
        self.identity = prototype.identity
        self._pool = pool
        self._prototype, self._operator_settings = prototype, settings
        self._game = object()
        """A token for the current game, by which the pool finds the program that has it."""
        self._back_off = BackOff()
        self._pressed: set[str] = set()
        """The button options to press in the next program."""
        self._kept_commands: list[str] = []
        """The relayed commands that had no answer, and so may have set something."""
        self._state: object = None
        """The `PooledProgram.state` of a program that has had all those commands."""

    def require(self, game: Game, limit: Limit) -> None:
        self._prototype.require(game, limit)

    async def configure(self, name: str, value: object) -> None:
        option = find_option(self.options, name)
        if option.kind == "button":
            self._pressed.add(option.name)
        else:
            await super().configure(name, value)

    async def new_game(self, game: Game) -> None:
        self._game = object()

    async def think(self, game: Game, limit: Limit, control: Control) -> Decision:
        def think(program: PooledProgram, left: Limit, turn: Control) -> Awaitable[Decision]:
            return program.engine.think(game, left, turn)

        return await self._run(think, game, limit, control)

    async def relay(
        self, command: RelayedCommand, game: Game, limit: Limit, control: Control
    ) -> str:
        heard, others = False, [line for line in self._kept_commands if line != command.line]

        async def relay(program: PooledProgram, left: Limit, turn: Control) -> str:
            if not command.leaves_state:
                return await program.engine.relay(command, game, left, turn)
            program.state = self._state = object()
            answer = await program.engine.relay(command._replace(on_line=hear), game, left, turn)
            if not (answer or heard):
                self._kept_commands = [*others, command.line]
            return answer

        def hear(line: str) -> None:
            nonlocal heard
            heard = True
            command.on_line(line)

        if command.leaves_state and len(others) >= MOST_KEPT_COMMANDS:
            message = f"a session keeps at most {MOST_KEPT_COMMANDS} such commands"
            raise TurnwireError(Code.LIMIT, message)
        return await self._run(relay, game, limit, control)

    async def solve(self, game: Game, limit: Limit, control: Control) -> Solution:
        async with self._borrow(game, limit) as (program, left):
            return await program.engine.solve(game, left, control)

    async def _run(self, work: Work[T], game: Game, limit: Limit, control: Control) -> T:
        result = await self._analyse(work, game, limit, control) if limit.endless else None
        if result is not None:
            return result
        async with self._borrow(game, limit) as (program, left):
            return await work(program, left, control)

    @asynccontextmanager
    async def _borrow(self, game: Game, limit: Limit) -> AsyncIterator[tuple[PooledProgram, Limit]]:
        """Yields a program that is ready for the game, and what the wait has left of the limit."""
        started = time.monotonic()
        _, seconds = budget(limit, game.turn, moves_left=1, overhead=0)
        priority = Priority.TIMED if seconds < inf else Priority.BOUNDED
        timeout = min(seconds / 2, LONGEST_WAIT)
        request = PoolRequest(self._game, priority, timeout, back_off=self._back_off)
        async with self._pool.lend(request) as program:
            await self._prepare(program, game)
            yield program, spent(limit, game.turn, time.monotonic() - started)

    async def _analyse(self, work: Work[T], game: Game, limit: Limit, control: Control) -> T | None:
        """Runs endless analysis, and queues again whenever the pool takes the program back.

        Returns None if the analysis was stopped before it ever had a program.
        """
        result = None
        while not control.stopped:
            turn = Control(control.listener, control.interval)
            request = PoolRequest(self._game, Priority.ENDLESS, None, turn, self._back_off)
            try:
                with control.on_stop(turn.stop):
                    async with self._pool.lend(request) as program:
                        await self._prepare(program, game)
                        result = await work(program, limit, turn)
            except TurnwireError as error:
                if error.code != Code.STOPPED:
                    raise
            if not turn.stopped:
                break
        return result

    async def _prepare(self, program: PooledProgram, game: Game) -> None:
        """Gives the program this session's settings, game and commands, and no other's."""
        if program.state not in (None, self._state):
            await program.engine.close()
            program.state = program.owner = None
        await self._apply_settings(program.engine)
        if program.owner is not self._game:
            program.owner = None
            await program.engine.new_game(game)
            program.owner = self._game
        if self._kept_commands and program.state is None:
            program.state = object()  # this matches no session, until all have been sent
            for line in self._kept_commands:
                await program.engine.relay(RelayedCommand(line), game, Limit(), Control())
            program.state = self._state
        while self._pressed:
            await program.engine.configure(self._pressed.pop(), "")

    async def _apply_settings(self, engine: Engine) -> None:
        defaults = {option.name: option.default for option in engine.options}
        for name in engine.settings.keys() - self.settings.keys():
            if defaults.get(name) is None:  # With no default, only a restart undoes a setting.
                await engine.close()
                del engine.settings[name]
        for name in {**engine.settings, **self.settings}:
            wanted = self.settings.get(name, defaults.get(name))
            if engine.settings.get(name, defaults.get(name)) != wanted:
                await self._apply_setting(engine, name, wanted)

    async def _apply_setting(self, engine: Engine, name: str, value: object) -> None:
        """Sets an option. If the program refuses, this command fails and the value is dropped."""
        try:
            await engine.configure(name, value)
        except TurnwireError as error:
            if error.code == Code.BAD_OPTION:
                self.settings.pop(name, None)
                if name in self._operator_settings:
                    self.settings[name] = self._operator_settings[name]
            raise
