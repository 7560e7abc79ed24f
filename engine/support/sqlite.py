"""Opens, recognises, migrates, locks and copies SQLite files, and explains their errors.

An event's file and an arena's file are each described by a `DatabaseFormat`.
"""

import os
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import quote

from turnwire.protocol.errors import Code, TurnwireError

_MAGIC = b"SQLite format 3\0"
_APPLICATION_ID = slice(68, 72)
"""Where the application id lies in a file's header."""


@dataclass(frozen=True)
class DatabaseFormat:
    """One kind of SQLite file."""

    name: str
    """What messages call such a file: `event` or `arena`."""
    application_id: bytes
    """The four bytes in the header that mark the file as this kind."""
    version: int
    """The present version of the tables, which is stored as SQLite's `user_version`."""
    timeout: float
    """The seconds that a connection waits for another's lock."""
    cache_kib: int = 2000
    messages: Mapping[str, str] = field(default_factory=dict)
    """Our own wording, by the start of an SQLite error's name. `{}` stands for SQLite's wording."""

    def recognises(self, path: Path) -> bool:
        """Returns whether a file is of this kind. Only its header is read."""
        return is_database(path) and _header(path)[_APPLICATION_ID] == self.application_id

    def open(
        self, path: Path | None, access: str = "mode=rw", *, may_be_empty: bool = True
    ) -> sqlite3.Connection:
        """Opens and checks a file, or opens a new database in memory if there is no path.

        `access` is the query of an SQLite URI. The connection may be used from any thread, and
        begins no transaction by itself.
        """
        # `Path.as_uri` would turn a Windows network share into a host, which SQLite refuses.
        uri = f"file:{quote(bytes(path.absolute()), safe='')}?{access}" if path else ":memory:"
        with self.explaining_errors(path), ExitStack() as on_failure:
            sql = sqlite3.connect(
                uri, timeout=self.timeout, isolation_level=None, check_same_thread=False, uri=True
            )
            on_failure.callback(sql.close)
            sql.execute(f"PRAGMA cache_size = -{self.cache_kib}")
            sql.execute("PRAGMA fullfsync = ON")  # Otherwise macOS does not really sync.
            self.check(sql, path, may_be_empty=may_be_empty)
            on_failure.pop_all()
        return sql

    def check(
        self, sql: sqlite3.Connection, path: Path | None, *, may_be_empty: bool = True
    ) -> bool:
        """Returns whether a database has tables. Refuses other kinds and later versions."""
        application_id = fetch_value(sql, "PRAGMA application_id")
        if application_id != int.from_bytes(self.application_id):
            has_tables = fetch_value(sql, "SELECT count(*) FROM sqlite_master")
            if may_be_empty and not (application_id or has_tables):
                return False
            raise TurnwireError(Code.BAD_FILE, f"{path}: not a Turnwire {self.name}")
        if (version := version_of(sql)) > self.version:
            cause = f"its format is version {version}, and this Turnwire reads {self.version}"
            raise TurnwireError(Code.BAD_FILE, f"{path}: {cause}")
        return True

    def migrate(self, sql: sqlite3.Connection, migrations: Sequence[str]) -> None:
        """Runs the migrations that a database lacks, in one transaction.

        `migrations[n]` is the script that turns version n into version n + 1. An empty database
        has version 0, so the first script creates the tables.
        """
        if scripts := migrations[version_of(sql) :]:
            with sql:
                sql.executescript(
                    f"BEGIN IMMEDIATE; {''.join(scripts)}"
                    f"PRAGMA application_id = {int.from_bytes(self.application_id)};"
                    f"PRAGMA user_version = {len(migrations)};"
                )

    @contextmanager
    def explaining_errors(self, path: Path | None) -> Iterator[None]:
        """Turns an SQLite error in the block into a `bad-file` error that names the file."""
        try:
            yield
        except sqlite3.Error as error:
            name = getattr(error, "sqlite_errorname", "")
            wordings = (text for start, text in self.messages.items() if name.startswith(start))
            cause = next(wordings, "{}").format(error)
            raise TurnwireError(Code.BAD_FILE, f"{path}: {cause}") from None

    def back_up(self, sql: sqlite3.Connection, copy: Path) -> None:
        """Copies a database, as it is at one moment, to a new file that only its owner can read."""
        try:
            copy.touch(0o600, exist_ok=False)
        except OSError as error:
            raise TurnwireError(Code.BAD_FILE, f"cannot make {copy}: {error.strerror}") from None
        try:
            with self.explaining_errors(copy), closing(self.open(copy)) as target:
                sql.backup(target)
        except BaseException:
            copy.unlink()
            raise


def is_database(path: Path) -> bool:
    return _header(path).startswith(_MAGIC)


def version_of(sql: sqlite3.Connection) -> int:
    return int(fetch_value(sql, "PRAGMA user_version"))


def fetch_value(sql: sqlite3.Connection, query: str, *parameters: object) -> Any:
    """Returns the first column of a query's first row."""
    return sql.execute(query, parameters).fetchone()[0]


@contextmanager
def transaction(sql: sqlite3.Connection) -> Iterator[None]:
    """Takes the write lock, and commits the block's changes unless it raises an error."""
    with sql:
        sql.execute("BEGIN IMMEDIATE")
        yield


def lock_path(path: Path) -> Path:
    """Returns the file that a database's one writer locks.

    On some systems a lock on the database itself would hinder SQLite's own locks.
    """
    return Path(f"{os.path.realpath(path)}-lock")


def _header(path: Path) -> bytes:
    """Returns the start of a plain file. A pipe is left unread, since it can be read only once."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(100)
    return b""
