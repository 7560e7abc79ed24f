"""Opens, creates and locks the file that holds an event."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from turnwire.clients.tournament.plan import Plan
from turnwire.clients.tournament.store.schema import EVENT_FORMAT, VERSION_1, migrate
from turnwire.engine.support.file_lock import try_lock
from turnwire.engine.support.sqlite import lock_path
from turnwire.engine.support.system import replace_file
from turnwire.protocol.errors import Code, TurnwireError

is_event = EVENT_FORMAT.recognises


def open_for_reading(path: Path) -> sqlite3.Connection:
    """Opens an existing file, which may lie in a read-only folder."""
    if not path.is_file():
        cause = "a folder, not a file" if path.is_dir() else "no such file"
        raise TurnwireError(Code.BAD_FILE, f"{path}: {cause}")
    # SQLite writes an index of its log beside the file. If there is no log, it can do without.
    is_frozen = not os.access(path.parent, os.W_OK) and not Path(f"{path}-wal").exists()
    return EVENT_FORMAT.open(path, "immutable=1" if is_frozen else "mode=rw")


def create(path: Path, plan: Plan) -> None:
    """Creates an event's file under another name and then renames it, so it is never half made."""
    path = Path(os.path.realpath(path))
    draft = path.with_name(f".{path.name}.turnwire-draft")
    # A log that a deleted event has left behind would be taken for the new event's.
    for stale in (draft, f"{draft}-journal", f"{draft}-wal", f"{path}-wal", f"{path}-shm"):
        Path(stale).unlink(missing_ok=True)
    with closing(EVENT_FORMAT.open(draft, "mode=rwc")) as sql:
        EVENT_FORMAT.migrate(sql, [VERSION_1])
        sql.execute("INSERT INTO event (plan) VALUES (?)", (plan.dumps(),))
        migrate(sql)
        sql.execute("PRAGMA journal_mode = WAL")
    replace_file(draft, path)


@contextmanager
def lock(path: Path) -> Iterator[None]:
    """Makes this process the event's only manager during the block, or raises `forbidden`."""
    with try_lock(lock_path(path), path, remove=True) as is_ours:
        if not is_ours:
            raise TurnwireError(Code.FORBIDDEN, f"{path}: another manager is running it")
        yield
