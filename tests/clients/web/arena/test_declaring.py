"""Declaring a win at shogi in the arena."""

import pytest
from playwright.async_api import expect

from tests.clients.web.arena.actions import reads, same_guest
from tests.clients.web.inspection import GAME_PARTS, SMALL_PHONE, inspect
from tests.server.arena.rig import begin, play

pytestmark = pytest.mark.asyncio(loop_scope="session")
ENTERING = """
e1f2 a7a6 a1a2 b8f8 c1c2 f7f6 i3i4 c9b8 h2g2 g9g8 d1e1 e9e8 g1h2 f8f7 f3f4 d9e9 f2f3 i7i6 f3g4 h8i7
g4h5 b9a7 h5i6 a7b5 g2d2 e8d9 f1g2 d9e8 c3c4 e8d9 b2f6 d9c9 f6g7 e7e6 g7i9 c9b9 L@i8 e6e5 g2f2 d7d6
i9h8 b9a8 h8i7+ f9e8 B@c9 a6a5 i7h7 c7c6 h7g8 e5e4 S@i9 f7f4 P@f7 P@g2 i6h7 b5c3+ b1c3 a8b9 N@g7
f4i4 i1i4 a9a6 i4i7 P@f3 R@c8 e9f9 g7f9+ a5a4 G@g9 e8e9 c9b8 e9d9 S@c9 e4e3 f2e3 g2g1+ g8h9 P@i5
h2g1 f3f2+
"""
"""After these moves, sente's king and ten other pieces are in gote's camp."""


async def test_the_button_appears_once_a_declaration_would_win(arena, two):
    _, you = two
    await you.page.set_viewport_size(SMALL_PHONE)
    friend, moves = arena.open("--ruleset", "chess", "--no-house").guest(), ENTERING.split()
    await you.page.goto(arena.web)
    await reads(you, "You are Guest")
    players = await same_guest(you, arena), friend
    await you.page.goto("about:blank")
    play(game := begin(*players, ruleset="shogi"), players, moves[:-1])
    await you.page.goto(f"{arena.web}/#/game/{game}")
    declare = you.page.get_by_role("button", name="Declare")
    await you.reaches(len(moves) - 1)
    await expect(declare).to_have_count(0)
    play(game, players, moves[-1:], after=len(moves) - 1)
    await expect(declare).to_be_visible()
    await inspect(you.page, "arena-declare", GAME_PARTS, axe=False)
    await you.press("Declare")
    await expect(you.headline).to_contain_text("declaration")
    assert friend.state(game)["result"]["winner"] == "white"
