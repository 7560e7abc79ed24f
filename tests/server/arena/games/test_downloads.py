"""A long game's file is written in another process."""

import asyncio

import psutil
import pytest

from turnwire.engine import new_game
from turnwire.engine.records.formats import write_record
from turnwire.engine.records.record import Record
from turnwire.protocol.errors import TurnwireError
from turnwire.server.arena.games.downloads import FileWriter


def writers():
    return [child for child in psutil.Process().children() if "downloads" in str(child.cmdline())]


async def test_it_gives_the_same_file_after_a_cancelled_call_and_a_lost_process():
    game, files = new_game("go"), FileWriter()
    for move in game.legal()[:320]:
        game.play(move)
    record = Record.of(game)
    try:
        assert await files.write(record, "sgf") == write_record(record, "sgf")
        abandoned = asyncio.create_task(files.write(record, "pgn"))
        await asyncio.sleep(0)
        abandoned.cancel()
        with pytest.raises(TurnwireError, match="no format"):
            await files.write(record, "doc")
        [process] = writers()
        process.kill()
        with pytest.raises(TurnwireError, match="could not be written"):
            await files.write(record, "sgf")
        assert await files.write(record, "pgn") == write_record(record, "pgn")
    finally:
        await files.close()
