"""The engines of one process, which are started once and used for game after game."""

import asyncio

from turnwire.clients.tournament.running.entrant import Entrant, transcript_of
from turnwire.engine.driver.blame import GameInterrupted
from turnwire.engine.players.interface import Engine
from turnwire.protocol.errors import TurnwireError

MIN_IDLE = 16
"""How many engines may always wait for their next game. With many boards, four for each may."""
_RETRY_SECONDS = (1.0, 4.0, 15.0)
"""The waits before each new attempt to start an engine that cannot be found or reached."""


class CannotPlay(GameInterrupted):
    """The event has to stop until its operator has mended something."""

    def __init__(self, error: TurnwireError) -> None:
        self.error = error


class EnginePool:
    def __init__(self, most_idle: int) -> None:
        self._most_idle = most_idle
        self._idle: list[tuple[Entrant, Engine]] = []  # The longest idle comes first.

    async def take(self, entrant: Entrant) -> Engine:
        """Returns an idle engine, or a new one. Raises the player's failure, or `CannotPlay`."""
        await entrant.fingerprinter.refresh()
        while idle := next((entry for entry in self._idle if entry[0] is entrant), None):
            self._idle.remove(idle)
            if _is_alive(engine := idle[1]) and entrant.fingerprinter.is_current(engine):
                return engine
            await engine.close()
        waits = iter(_RETRY_SECONDS)
        while True:
            try:
                return await entrant.open()
            except TurnwireError as error:
                if entrant.is_to_blame_for(error):
                    raise
                if (seconds := next(waits, None)) is None:
                    raise CannotPlay(error) from None
            await asyncio.sleep(seconds)

    async def put_back(self, entrant: Entrant, engine: Engine) -> None:
        if transcript := transcript_of(engine):
            transcript.set_label("")
        self._idle.append((entrant, engine))
        if len(self._idle) > self._most_idle:
            await self._idle.pop(0)[1].close()

    async def close(self) -> None:
        idle, self._idle = self._idle, []
        await asyncio.gather(*(engine.close() for _, engine in idle))


def _is_alive(engine: Engine) -> bool:
    try:
        engine.require_alive()
    except TurnwireError:
        return False
    return True
