"""What is synced to the disk, and when."""

import asyncio
import os
import random
from contextlib import closing

from turnwire.engine.records.arena_reader import open_arena
from turnwire.engine.support.sqlite import fetch_value
from turnwire.server.arena.games import stored_games
from turnwire.server.arena.store import steps
from turnwire.server.arena.store.arena_store import ArenaStore, Sql

NORMAL, FULL = 1, 2


def synchronous(sql):
    return sql.execute("PRAGMA synchronous").fetchone()[0]


async def test_a_write_is_synced_by_its_own_commit(tmp_path):
    store = ArenaStore(tmp_path / "arena.db", lambda: None)
    assert await asyncio.gather(store.write_unsynced(synchronous), store.write(synchronous)) == [
        FULL,
        FULL,
    ]
    assert await store.write_unsynced(synchronous) == NORMAL
    await store.close()


async def test_a_move_is_synced_while_a_reader_holds_a_cursor(tmp_path, monkeypatch):
    path, synced, fsync = tmp_path / "arena.db", asyncio.Queue(), os.fsync
    store, loop = ArenaStore(path, lambda: None), asyncio.get_running_loop()

    def note(file):
        fsync(file)
        loop.call_soon_threadsafe(synced.put_nowait, os.path.basename(file.name))

    monkeypatch.setattr(os, "fsync", note)
    with closing(open_arena(path)) as reader:
        cursor = reader.execute("SELECT * FROM sqlite_master")
        await store.write_unsynced(stored_games.note_alive)
        assert await synced.get() == "arena.db-wal"
        store.add_step("game", [], lambda: None)
        assert await synced.get() == "arena.db-wal"
        cursor.close()
    await store.close()


async def test_the_steps_of_ended_games_are_swept_and_all_others_kept():
    store, dice, played = ArenaStore(None, lambda: None), random.Random(1), {}
    for number in range(150):
        played[newest := f"game{number}"] = []
        await store.write(Sql.execute, "INSERT INTO live VALUES (?, '', '')", [newest])
        for game, texts in played.items():
            store.add_step(game, [number], lambda: None)
            texts.append(f"[{number}]")
        ended = dice.choice(list(played)[1:]) if len(played) > 10 else None  # One outlasts all.
        store.note_dead_steps(len(played.pop(ended, ())))
        await store.write(Sql.execute, "DELETE FROM live WHERE id = ?", [ended])
    assert await store.read(steps.read, list(played)) == played
    rows = await store.read(fetch_value, "SELECT count(*) FROM steps")
    assert rows < 2 * sum(map(len, played.values()))
    await store.close()
