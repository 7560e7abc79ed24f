"""What an event's file and an arena's file share."""

import sqlite3
from contextlib import closing

import pytest

from turnwire.clients.tournament.store import schema as event_schema
from turnwire.engine.records.arena_reader import ARENA_FORMAT
from turnwire.engine.support.sqlite import DatabaseFormat, fetch_value, is_database, version_of
from turnwire.protocol.errors import TurnwireError
from turnwire.server.arena.store import schema as arena_schema

DIARY = DatabaseFormat("diary", b"Test", 2, 1, messages={"SQLITE_CONSTRAINT": "{}. Try again"})
MIGRATIONS = ["CREATE TABLE days (day UNIQUE);", "INSERT INTO days VALUES (1);"]


@pytest.fixture
def sql(tmp_path):
    with closing(DIARY.open(tmp_path / "a b#%20.db", "mode=rwc")) as connection:
        yield connection


def test_each_format_has_a_migration_for_each_version():
    assert len(event_schema.MIGRATIONS) == event_schema.EVENT_FORMAT.version
    assert len(arena_schema.MIGRATIONS) == ARENA_FORMAT.version


def test_only_missing_migrations_are_run(sql):
    for known in (1, 2, 2):
        DIARY.migrate(sql, MIGRATIONS[:known])
        assert version_of(sql) == known
    assert fetch_value(sql, "SELECT count(*) FROM days") == 1


def test_a_failed_migration_changes_nothing_and_is_explained(sql):
    DIARY.migrate(sql, MIGRATIONS[:1])
    message = "^diary.db: UNIQUE .* Try again$"
    with pytest.raises(TurnwireError, match=message), DIARY.explaining_errors("diary.db"):
        DIARY.migrate(sql, [*MIGRATIONS, MIGRATIONS[1]])
    assert (version_of(sql), fetch_value(sql, "SELECT count(*) FROM days")) == (1, 0)


def test_empty_foreign_and_later_files_are_told_apart(sql):
    assert not DIARY.check(sql, "x", may_be_empty=True)
    with pytest.raises(TurnwireError, match="x: not a Turnwire diary"):
        DIARY.check(sql, "x", may_be_empty=False)
    DIARY.migrate(sql, MIGRATIONS)
    assert DIARY.check(sql, "x", may_be_empty=False)
    with pytest.raises(TurnwireError, match="x: not a Turnwire arena"):
        ARENA_FORMAT.check(sql, "x", may_be_empty=True)
    sql.execute("PRAGMA user_version = 3")
    with pytest.raises(TurnwireError, match="version 3, and this Turnwire reads 2"):
        DIARY.check(sql, "x", may_be_empty=False)


def test_a_backup_is_a_new_file_of_the_same_kind(sql, tmp_path):
    DIARY.migrate(sql, MIGRATIONS)
    DIARY.back_up(sql, copy := tmp_path / "copy")
    assert is_database(copy) and DIARY.recognises(copy) and not ARENA_FORMAT.recognises(copy)
    with pytest.raises(TurnwireError, match="cannot make"):
        DIARY.back_up(sql, copy)
    with closing(sqlite3.connect(copy)) as other:
        assert fetch_value(other, "SELECT day FROM days") == 1
