"""One player's engine, for the length of one game."""

import random
from contextlib import suppress

from turnwire.clients.tournament.fingerprint import Fingerprint
from turnwire.clients.tournament.fingerprints.tracker import FileStats
from turnwire.clients.tournament.results import Assignment
from turnwire.clients.tournament.running.engine_pool import CannotPlay, EnginePool
from turnwire.clients.tournament.running.entrant import Entrant, transcript_of
from turnwire.engine.players.interface import Engine
from turnwire.protocol.errors import Code, TurnwireError


class EngineLease:
    """Borrows an engine from the pool, and gives it the options of this game."""

    def __init__(
        self, pool: EnginePool, entrant: Entrant, seat: int, assignment: Assignment, seed: int
    ) -> None:
        self._pool, self._entrant, self._seat = pool, entrant, seat
        self._assignment, self._seed = assignment, seed
        self._engine: Engine | None = None
        self._file_stats: FileStats = {}
        self._is_held = False

    async def start(self) -> Engine:
        """Returns the engine, ready for this game. This is the driver's `Starter`."""
        await self.release()
        self._engine = None
        self._engine = engine = await self._pool.take(self._entrant)
        self._is_held, self._file_stats = True, self._entrant.fingerprinter.begin_game()
        if transcript := transcript_of(engine):
            transcript.set_label(f"game {self._assignment.number}: ")
        await self._set_seed(engine)
        await self._set_options(engine)
        return engine

    async def release(self, *, is_sound: bool = False) -> None:
        """Puts a sound engine back in the pool, and closes any other."""
        if self._engine and self._is_held:
            self._is_held = False
            if is_sound and not self._entrant.restarts:
                await self._pool.put_back(self._entrant, self._engine)
            else:
                await self._engine.close()

    async def fingerprint(self) -> Fingerprint:
        """Returns the fingerprint of the engine that played the game, or that failed to start for
        it.
        """
        fingerprinter = self._entrant.fingerprinter
        if self._engine:
            return await fingerprinter.end_game(self._engine, self._file_stats)
        return await fingerprinter.without_engine()

    async def _set_seed(self, engine: Engine) -> None:
        """Varies the games of an engine that takes a seed, unless the user has chosen one."""
        option = next((o for o in engine.options if (o.name, o.kind) == ("seed", "int")), None)
        if option and "seed" not in map(str.lower, self._entrant.player.options):
            source = random.Random(f"{self._seed} {self._assignment.fixture[:3]} {self._seat}")
            with suppress(TurnwireError):  # A host may forbid this. A crash shows later.
                await engine.configure("seed", source.randint(1, int(option.maximum or 2**31 - 1)))

    async def _set_options(self, engine: Engine) -> None:
        """Sets the options that a tuning run has chosen. A refused value stops the run."""
        options = self._assignment.options
        for name, value in options[self._seat].items() if options else ():
            try:
                await engine.configure(name, value)
            except TurnwireError as error:
                if error.code == Code.BAD_OPTION:
                    raise CannotPlay(self._entrant.named(error)) from None
                raise
