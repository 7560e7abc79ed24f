"""Writes a finished game as a file, for a download.

A file is written by replaying the game. On a thread, a long replay would compete with the event
loop for the GIL, so it is done in a process of its own, at a low priority.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from turnwire.engine.records.formats import write_record
from turnwire.engine.records.record import Record
from turnwire.engine.rules.asking import RULES_SECONDS
from turnwire.engine.rules.faults import blaming_the_rules
from turnwire.engine.rules.registry import is_built_in
from turnwire.engine.rules.user_rules import RulesSource, load_sources, sources
from turnwire.engine.support.processes.child import ChildLost, Notify, RestartingChild, serve
from turnwire.engine.support.system import lower_thread_priority
from turnwire.engine.support.threads.background import run_in_thread
from turnwire.protocol.errors import Code, TurnwireError
from turnwire.protocol.words import read_ruleset

_SHORT_GAME = 300
"""Up to this many plies, a built-in game takes a few milliseconds, and is written on a thread."""
_NICENESS = 10


class FileWriter:
    """Writes games. Its process starts when it is first needed, and again if it has been lost."""

    def __init__(self) -> None:
        self._child = RestartingChild(__name__, sources)

    async def write(self, record: Record, kind: str) -> str:
        if len(record.plies) <= _SHORT_GAME and is_built_in(read_ruleset(record.ruleset)[0]):
            return await _Work().write(record, kind)
        try:
            text: str = await self._child.call("write", record, kind)
        except (ChildLost, OSError) as error:
            raise TurnwireError(Code.INTERNAL, f"the game could not be written: {error}") from None
        return text

    async def close(self) -> None:
        await self._child.close(0)


class _Work:
    async def write(self, record: Record, kind: str) -> str:
        with blaming_the_rules():
            work = partial(write_record, record, kind)
            return await run_in_thread(work, "writing the record", RULES_SECONDS)


@asynccontextmanager
async def _open(rules: tuple[RulesSource, ...], notify: Notify) -> AsyncIterator[_Work]:
    load_sources(rules)
    yield _Work()


if __name__ == "__main__":
    lower_thread_priority(_NICENESS)
    asyncio.run(serve(_open))
