"""Reads and writes the arena's file on threads, so that the event loop never waits for the disk."""

import asyncio
import logging
import sqlite3
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import Any, TypeVar, TypeVarTuple

from turnwire.engine.records.arena_reader import open_arena
from turnwire.engine.support.file_lock import try_lock
from turnwire.engine.support.sqlite import lock_path, transaction
from turnwire.engine.support.system import flush_to_disk
from turnwire.protocol.errors import Code, TurnwireError
from turnwire.server.arena.fast_json import to_json
from turnwire.server.arena.store import steps
from turnwire.server.arena.store.schema import create_or_migrate

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")
Sql = sqlite3.Connection
_Work = Callable[[Sql], Any]

_RETRY_SECONDS = _SYNC_SECONDS = 1.0
_LOG_PAGES = 20_000
"""When the write-ahead log is this long, the writer itself copies it, so that it can start over."""
_REST_FOR_A_STEP, _SHORTEST_REST, _LONGEST_REST = 0.0005, 0.001, 0.008
"""After a commit of several steps the writer rests, so that more steps share the next. A commit
costs as much as several moves, and this keeps their number down when the arena is busy."""

log = logging.getLogger(__name__)


class ArenaStore:
    """The open file of a running arena. Changes that are waiting together share one transaction.

    A change is done once it is in the file, where it survives a kill. To survive a power cut it
    must also be synced, which `write` does at once, and which otherwise happens within about a
    second. If the disk refuses a change, the change waits and is tried again.
    """

    def __init__(self, path: Path | None, on_trouble: Callable[[], None]) -> None:
        """Opens `path`, or a store in memory. Calls `on_trouble` when `trouble` comes or goes."""
        self.trouble: str | None = None
        """Why nothing can be stored at the moment, or None if all is well."""
        self._on_trouble = on_trouble
        self._steps: dict[str, object] = {}
        self._on_stored: list[Callable[[], None]] = []
        self._sweeper = steps.Sweeper()
        self._changes: list[_Work] = []
        self._waiting: list[asyncio.Future[Any]] = []
        """The future of each change's caller."""
        self._must_sync = False
        self._flushing: asyncio.Task[None] | None = None
        self._syncer: tuple[Sql, ThreadPoolExecutor] | None = None
        self._syncing: asyncio.Task[None] | None = None
        with ExitStack() as stack:
            if path and not stack.enter_context(lock_arena(path)):
                cause = "another arena is running on it, or `turnwire admin` is at work on it"
                raise TurnwireError(Code.FORBIDDEN, f"{path}: {cause}")
            self._writer = self._reader = _with_thread(create_or_migrate(path), stack)
            if path:
                self._reader = _with_thread(open_arena(path), stack)
                self._syncer = _with_thread(open_arena(path), stack)
            self._resources = stack.pop_all()

    async def read(self, query: Callable[[Sql, *Arguments], T], *arguments: *Arguments) -> T:
        """Calls `query` with a connection and the arguments, and returns its value."""
        sql, thread = self._reader
        return await asyncio.wrap_future(thread.submit(query, sql, *arguments))

    async def write(self, change: Callable[[Sql, *Arguments], T], *arguments: *Arguments) -> T:
        """Makes a change atomically, and syncs it before anyone can read it. It may be retried."""
        self._must_sync = True
        return await self.write_unsynced(change, *arguments)

    async def write_unsynced(
        self, change: Callable[[Sql, *Arguments], T], *arguments: *Arguments
    ) -> T:
        """Makes a change as `write` does, but without waiting for the disk to sync it."""
        self._changes.append(lambda sql: change(sql, *arguments))
        done: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._waiting.append(done)
        self._flushing = self._flushing or asyncio.create_task(self._flush())
        return await done

    def add_step(self, game: str, step: object, on_stored: Callable[[], None]) -> None:
        """Stores one change to a game in progress, without waiting for the disk to sync it.

        The game's next step must wait until `on_stored` has been called.
        """
        self._steps[game] = step
        self._on_stored.append(on_stored)
        self._flushing = self._flushing or asyncio.create_task(self._flush())

    def note_dead_steps(self, count: int) -> None:
        """Notes that a game with so many steps is ending. The next changes then sweep some away."""
        self._sweeper.owe(count)

    def require_room(self) -> None:
        """Raises `limit` while nothing can be stored."""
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

    async def _flush(self) -> None:
        while self._steps or self._changes:
            added, on_stored = to_json(self._steps).decode(), self._on_stored
            changes, waiting, sync = self._changes, self._waiting, self._must_sync
            self._steps, self._on_stored = {}, []
            self._changes, self._waiting, self._must_sync = [], [], False
            if changes and (sweep := self._sweeper.take()):
                changes.append(sweep)
            values = await self._until_done(partial(_commit, added, changes, sync))
            for done, value in zip(waiting, values, strict=False):
                if not done.done():
                    (done.set_exception if isinstance(value, Exception) else done.set_result)(value)
            for callback in on_stored:
                try:
                    callback()
                except Exception:
                    log.exception("a stored step could not be announced")
            if self._syncer and not self._syncing:
                self._syncing = asyncio.create_task(self._sync(*self._syncer))
            if (rest := _REST_FOR_A_STEP * len(on_stored)) > _SHORTEST_REST:
                await asyncio.sleep(min(rest, _LONGEST_REST))
        self._flushing = None

    async def _until_done(self, commit: Callable[[Sql], list[Any]]) -> list[Any]:
        """Runs a commit on the writer's thread, again and again while the disk refuses it."""
        sql, thread = self._writer
        while True:
            try:
                values = await asyncio.wrap_future(thread.submit(commit, sql))
            except sqlite3.Error as error:
                self._set_trouble(f"play is paused, since the arena cannot store it: {error}")
                await asyncio.sleep(_RETRY_SECONDS)
            else:
                self._set_trouble(None)
                return values

    async def _sync(self, sql: Sql, thread: ThreadPoolExecutor) -> None:
        """Syncs the latest commits a little later, on a thread of its own so that no move waits."""
        await asyncio.sleep(_SYNC_SECONDS)
        self._syncing = None
        try:
            await asyncio.wrap_future(thread.submit(_checkpoint, sql))
        except (sqlite3.Error, OSError) as error:
            log.warning("the arena's file could not be synced", extra={"cause": str(error)})

    def _set_trouble(self, trouble: str | None) -> None:
        before, self.trouble = self.trouble, trouble
        if bool(before) != bool(trouble):
            log.log(logging.ERROR if trouble else logging.WARNING, trouble or "play goes on")
            self._on_trouble()


def _commit(added: str, changes: list[_Work], sync: bool, sql: Sql) -> list[Any]:
    """Returns each change's value, or the error that it raised. An error undoes only its change."""
    if not changes:
        steps.add(sql, added)
        return []
    values = []
    with _full_sync(sql) if sync else nullcontext(), transaction(sql):
        steps.add(sql, added)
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
def _full_sync(sql: Sql) -> Iterator[None]:
    sql.execute("PRAGMA synchronous = FULL")
    try:
        yield
    finally:
        sql.execute("PRAGMA synchronous = NORMAL")


def _checkpoint(sql: Sql) -> None:
    """Syncs the log and checkpoints it. SQLite would skip the sync if a reader blocked that."""
    [[_, _, path]] = sql.execute("PRAGMA database_list")
    with open(f"{path}-wal", "r+b") as write_ahead_log:
        flush_to_disk(write_ahead_log)
    sql.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()


def _with_thread(sql: Sql, stack: ExitStack) -> tuple[Sql, ThreadPoolExecutor]:
    """Sets a connection up and gives it a thread. Both end when `stack` is closed."""
    stack.callback(sql.close)
    sql.execute("PRAGMA synchronous = NORMAL")
    sql.execute(f"PRAGMA wal_autocheckpoint = {_LOG_PAGES}")
    return sql, stack.enter_context(ThreadPoolExecutor(1, "store"))


@contextmanager
def lock_arena(path: Path) -> Iterator[bool]:
    """Holds an arena's lock during the block. Yields False if another process has it.

    A missing file is created so that only its owner can read it, since it will hold passwords.
    """
    with try_lock(lock_path(path), path) as is_ours:
        try:
            if is_ours and not path.exists():
                path.touch(0o600)
        except OSError as error:
            raise TurnwireError(Code.BAD_FILE, f"cannot write {path}: {error.strerror}") from None
        yield is_ours
