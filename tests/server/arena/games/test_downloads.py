"""The files of finished games, of which a long one is written in another process."""

import asyncio
from urllib.error import HTTPError

import psutil
import pytest

from tests.server.arena.rig import begin, play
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


def test_a_game_is_offered_in_its_own_formats(arena):
    arena.open("--ruleset", "fairy:shogi", "--time", "600", "--no-house")
    two = ann, bob = arena.person("Ann"), arena.person("Bob")
    play(game := begin(ann, bob, ladder="fairy-shogi"), two, ["c3c4", "g7g6"])
    ann.ask("act", game, "resign")
    bob.hear("game", phase="over")
    assert "2 ３四歩(33)" in arena.get(f"games/{game}.kifu")
    assert "-3334FU" in arena.get(f"games/{game}.csa")
    for suffix, status in (("wxf", 400), ("doc", 404)):
        with pytest.raises(HTTPError, match=str(status)) as caught:
            arena.get(f"games/{game}.{suffix}")
        caught.value.close()
