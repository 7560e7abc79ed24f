"""The arena has the same boards, words and notation as the board's own page."""

import sqlite3
from contextlib import closing

import pytest
from playwright.async_api import expect

from tests.clients.web.arena.actions import join
from tests.support import ROOT

pytestmark = pytest.mark.asyncio(loop_scope="session")
OPENING = [("11-15", "b6a5"), ("8-11", "c7b6"), ("9-13", "d8c7"), ("4-8", "f6e5")]


async def test_a_typed_double_jump_is_one_move(arena, two):
    arena.open()
    you, friend = two[0], arena.guest()
    game = await join(you, arena, friend, ruleset="spiel:checkers")
    for ply, (own, reply) in enumerate(OPENING):
        await you.type(own)
        await you.reaches(2 * ply + 1)
        friend.ask("play", game, 2 * ply + 2, reply)
        await you.reaches(2 * ply + 2)
        await expect(you.headline).to_have_text("Your move")
    await you.type("15x22x31")
    await expect(you.moves.last).to_have_text("15x22x31")
    await expect(you.page.locator(".near small")).to_contain_text("Red")


async def test_a_released_game_that_was_lost_by_a_pawn_drop_mate_opens_whole(arena, two):
    with closing(sqlite3.connect(arena.db)) as sql:
        sql.executescript((ROOT / "tests/released/samples/arena/version-1.sql").read_text())
        sql.executescript("""
            UPDATE games SET plies = 1, heading = json_set(heading, '$.ruleset', 'fairy:shogi'),
                record = json_set(record, '$.ruleset', 'fairy:shogi',
                    '$.start', '8k/9/6NG1/9/9/9/9/9/K8[P] w - - 0 1',
                    '$.plies', json('[["white", "P@i8", 599, 1]]'))
        """)
        [(game,)] = sql.execute("SELECT id FROM games")
    arena.open()
    await two[0].page.goto(f"{arena.web}/#/game/{game}")
    await expect(two[0].moves).to_have_text(["P*1b"])
    await expect(two[0].headline).to_contain_text("Bob wins")
    assert "+0012FU" in arena.get(f"games/{game}.csa")
