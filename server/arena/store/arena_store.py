"""The arena's file, off the event loop. Changes that wait together share one transaction."""

import asyncio
import json
import logging
import os
import sqlite3
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import Any, TypeVar, TypeVarTuple

from turnwire.engine.records.arena_file import open_arena
from turnwire.engine.support.file_lock import try_lock
from turnwire.protocol.errors import Code, TurnwireError

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")
Sql = sqlite3.Connection
_Work = Callable[[Sql], Any]

_RETRY_SECONDS = _SYNC_SECONDS = 1.0
_LOG_PAGES = 20_000
"""At this length of the log, the writer itself catches up with it, and can then begin it anew."""
# One statement for any number of steps: each would have to win the interpreter back from the loop.
_ADD_STEPS = (
    "INSERT OR REPLACE INTO steps SELECT json_extract(value, '$[0]'), "
    "json_extract(value, '$[1]'), json_extract(value, '$[2]') FROM json_each(?)"
)

log = logging.getLogger(__name__)


class ArenaStore:
    """A change is done once it is in the file, where it outlives a kill. To outlive a power cut it
    must also be synced: by `write` at once, and otherwise within about a second.

    Where the disk refuses, a change waits and tries again.
    """

    def __init__(self, path: Path | None, on_trouble: Callable[[], None]) -> None:
        """With no path it is in memory. `on_trouble` is called when `trouble` comes or goes."""
        self.trouble: str | None = None
        """Why nothing can be stored just now."""
        self._on_trouble = on_trouble
        self._steps: list[object] = []
        self._changes: list[_Work] = []
        self._waiting: list[tuple[asyncio.Future[Any], int | None]] = []
        self._must_sync = False
        self._flushing: asyncio.Task[None] | None = None
        self._syncer: tuple[Sql, ThreadPoolExecutor] | None = None
        self._syncing: asyncio.Task[None] | None = None
        with ExitStack() as stack:
            if path and not stack.enter_context(claim(path)):
                cause = "another arena is running on it, or `turnwire admin` is at work on it"
                raise TurnwireError(Code.FORBIDDEN, f"{path}: {cause}")
            self._writer = self._reader = _open(path, stack, create=True)
            if path:
                self._reader = _open(path, stack, create=False)
                self._syncer = _open(path, stack, create=False)
            self._resources = stack.pop_all()

    async def read(self, query: Callable[[Sql, *Arguments], T], *arguments: *Arguments) -> T:
        sql, thread = self._reader
        return await asyncio.wrap_future(thread.submit(query, sql, *arguments))

    async def write(self, change: Callable[[Sql, *Arguments], T], *arguments: *Arguments) -> T:
        """All of it or none, synced before anyone can read it. It may be run more than once."""
        self._must_sync = True
        return await self.write_unsynced(change, *arguments)

    async def write_unsynced(
        self, change: Callable[[Sql, *Arguments], T], *arguments: *Arguments
    ) -> T:
        """`write` without the wait for the disk, for what a power cut may take."""
        self._changes.append(lambda sql: change(sql, *arguments))
        value: T = await self._committed(len(self._changes) - 1)
        return value

    async def add_step(self, game: str, number: int, step: object) -> None:
        self._steps.append((game, number, step))
        await self._committed(None)

    def require_room(self) -> None:
        if self.trouble:
            raise TurnwireError(Code.LIMIT, self.trouble)

    async def close(self) -> None:
        if self._flushing:
            if self.trouble:
                self._flushing.cancel()
            await asyncio.wait([self._flushing])
        if self._syncing:
            self._syncing.cancel()
        self._resources.close()

    def _committed(self, change: int | None) -> asyncio.Future[Any]:
        done = asyncio.get_running_loop().create_future()
        self._waiting.append((done, change))
        self._flushing = self._flushing or asyncio.create_task(self._flush())
        return done

    async def _flush(self) -> None:
        sql, thread = self._writer
        while self._waiting:
            steps, changes, waiting = json.dumps(self._steps), self._changes, self._waiting
            commit = partial(_commit, sql, steps, changes, sync=self._must_sync)
            self._steps, self._changes, self._waiting, self._must_sync = [], [], [], False
            while True:
                try:
                    values = await asyncio.wrap_future(thread.submit(commit))
                    break
                except sqlite3.Error as error:
                    self._note(f"play is paused, since the arena cannot store it: {error}")
                    await asyncio.sleep(_RETRY_SECONDS)
            self._note(None)
            for done, change in waiting:
                value = None if change is None else values[change]
                if done.done():
                    continue
                done.set_exception(value) if isinstance(value, Exception) else done.set_result(
                    value
                )
            if self._syncer and not self._syncing:
                self._syncing = asyncio.create_task(self._sync(*self._syncer))
        self._flushing = None

    async def _sync(self, sql: Sql, thread: ThreadPoolExecutor) -> None:
        """A commit outlives a kill. This makes it outlive a power cut, and holds up no move."""
        await asyncio.sleep(_SYNC_SECONDS)
        self._syncing = None
        try:
            await asyncio.wrap_future(thread.submit(_checkpoint, sql))
        except (sqlite3.Error, OSError) as error:
            log.warning("the arena's file could not be synced", extra={"cause": str(error)})

    def _note(self, trouble: str | None) -> None:
        before, self.trouble = self.trouble, trouble
        if bool(before) != bool(trouble):
            log.log(logging.ERROR if trouble else logging.WARNING, trouble or "play goes on")
            self._on_trouble()


def _commit(sql: Sql, steps: str, changes: list[_Work], *, sync: bool) -> list[Any]:
    """Each change's value, or else its own fault, which undoes only itself."""
    if not changes:
        sql.execute(_ADD_STEPS, [steps])
        return []
    values = []
    with _syncing(sql) if sync else nullcontext(), sql:
        sql.execute("BEGIN IMMEDIATE")
        sql.execute(_ADD_STEPS, [steps])
        for change in changes:
            sql.execute("SAVEPOINT change")
            try:
                values.append(change(sql))
            except sqlite3.OperationalError:
                raise
            except Exception as error:
                sql.execute("ROLLBACK TO change")
                values.append(error)
    return values


@contextmanager
def _syncing(sql: Sql) -> Iterator[None]:
    sql.execute("PRAGMA synchronous = FULL")
    try:
        yield
    finally:
        sql.execute("PRAGMA synchronous = NORMAL")


def _checkpoint(sql: Sql) -> None:
    """SQLite would not sync the log itself while a reader kept it from copying any of it."""
    [[_, _, path]] = sql.execute("PRAGMA database_list")
    with open(f"{path}-wal", "r+b") as write_ahead_log:
        os.fsync(write_ahead_log)
    sql.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()


def _open(path: Path | None, stack: ExitStack, *, create: bool) -> tuple[Sql, ThreadPoolExecutor]:
    sql = stack.enter_context(closing(open_arena(path, create=create)))
    sql.execute("PRAGMA synchronous = NORMAL")
    sql.execute(f"PRAGMA wal_autocheckpoint = {_LOG_PAGES}")
    return sql, stack.enter_context(ThreadPoolExecutor(1, "store"))


@contextmanager
def claim(path: Path) -> Iterator[bool]:
    """Lock a file beside an arena's, and say whether nobody else had done so.

    It also sees that a new arena's file, with its passwords, is for its owner alone.
    """
    with try_lock(Path(f"{os.path.realpath(path)}-lock"), path) as is_ours:
        try:
            if is_ours and not path.exists():
                path.touch(0o600)
        except OSError as error:
            raise TurnwireError(Code.BAD_FILE, f"cannot write {path}: {error.strerror}") from None
        yield is_ours
