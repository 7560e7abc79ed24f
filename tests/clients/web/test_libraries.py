"""The libraries' games: their boards, and their place in the lobby."""

import pytest
from playwright.async_api import expect

from tests.clients.web.visitor import stored
from tests.support import program

pytestmark = pytest.mark.asyncio(loop_scope="session")
WHITE_FIRST = ("white", "black")


async def drag(you, origin, target):
    await you.cell(origin).hover()
    await you.page.mouse.down()
    await you.cell(target).hover()
    await you.page.mouse.up()


@pytest.mark.parametrize("hand", ["mouse", "touch", "keys"])
async def test_a_piece_in_hand_is_dropped(visit, hand):
    you = await visit(stored("fairy:crazyhouse", "e2e4 d7d5 e4d5 d8d5", WHITE_FIRST), hand)
    await you.sees("hand-0-0", "in hand, White Pawn")
    if hand == "mouse":
        await drag(you, "hand-0-0", "e8")
        await expect(you.notice).to_contain_text("only on an empty square")
        await drag(you, "hand-0-0", "e4")
    else:
        await (you.keys("1") if hand == "keys" else you.pick("hand-0-0"))
        await you.sees("e4", "legal move")
        await you.pick("e4")
    await expect(you.moves.last).to_have_text("P@e4")
    await you.sees("hand-0-0", "^in hand$")


async def test_crazyhouse_marks_a_piece_that_was_a_pawn(visit):
    start = "k7/6P1/8/8/8/8/8/1QK5[] w"
    you = await visit(stored("fairy:crazyhouse", "g7g8q", WHITE_FIRST, start=start))
    await you.sees("g8", "White Queen promoted")
    await expect(you.page.locator(".room .board .was-pawn")).to_have_count(1)


async def test_shogi_asks_whether_to_promote(visit):
    you = await visit(stored("fairy:shogi", "c3c4 g7g6", WHITE_FIRST))
    await you.pick("b2", "h8")
    await expect(you.page.locator(".chooser .koma")).to_have_count(2)
    await you.press("promote")
    await you.sees("h8", "2b, Sente Horse")
    await you.sees("hand-0-0", "Sente Bishop")


async def test_a_game_that_was_lost_by_a_pawn_drop_mate_opens_whole(visit):
    you = await visit(stored("fairy:shogi", "", WHITE_FIRST))
    start = '[Variant "shogi"] [FEN "8k/9/6NG1/9/9/9/9/9/K8[P] w"]'
    await you.open(f'{start} [Result "0-1"] 1. P@i8# 0-1', 1)
    await expect(you.moves).to_have_text(["P*1b"])
    await expect(you.headline).to_have_text("Gote wins by an illegal move")
    assert "歩打" in await you.saved()
    await you.press("Previous move")
    await you.type("P*1b")
    await expect(you.notice).to_contain_text("a dropped pawn may not give mate")


async def test_a_duck_is_placed_after_the_move(visit):
    you = await visit(stored("fairy:duck"))
    await drag(you, "e2", "e4")
    await you.sees("e4", "White Pawn")
    await you.pick("e2")
    await expect(you.moves.last).to_have_text("e4,e2")
    await you.sees("e2", "Duck")


async def test_a_king_castles_onto_its_rook(visit):
    you = await visit(stored("chess960", start="1k6/8/8/8/8/8/8/5KR1 w G - 0 1"))
    await you.play("f1-g1")
    await expect(you.moves.last).to_have_text("O-O")


async def test_hexagons_take_clicks_and_the_keys_keep_to_the_board(visit):
    you = await visit(stored("spiel:y", settings={"board_size": 5}))
    await expect(you.page.locator("[data-cell]")).to_have_count(15)
    await you.play("b3")
    await you.keys("b", *["ArrowUp"] * 5, *["ArrowRight"] * 5, "ArrowDown", "Enter")
    await expect(you.moves).to_have_text(["b3", "e1"])


async def test_an_amazon_is_dragged_and_then_shoots(visit):
    you = await visit(stored("spiel:amazons"))
    await drag(you, "d10", "d5")
    await you.reaches(2)
    await you.pick("f5")
    await expect(you.moves).to_have_text(["from d10", "to d5", "shoot f5"])


async def test_a_disc_falls_from_anywhere_in_its_column(visit):
    you = await visit(stored("spiel:connect_four"), "touch")
    await you.play("d6")
    await you.sees("d1", "Red Disc")


async def test_the_lobby_finds_a_game_that_has_only_a_diagram(visit):
    you = await visit()
    await expect(you.page.locator(".cards h2").nth(0)).to_have_text("Chess")
    await expect(you.page.locator(".cards h2").nth(1)).to_have_text("Go")
    await you.page.get_by_label("Search the games").fill("MAN cala")
    await expect(you.page.locator(".catalogue a").first).to_be_in_viewport()
    await expect(you.page.locator(".catalogue a")).to_have_text(["Mancala"])
    await you.page.locator(".catalogue a").click()
    await expect(you.page.locator(".lettering")).to_contain_text("-4-4-4-4-4-4-")
    await you.press("1")
    await expect(you.moves.first).to_have_text("1")


async def test_the_lobby_says_how_to_install_a_missing_extra(visit):
    you = await visit()
    missing = {"spiel": "pipx runpip turnwire install it"}
    await you.page.route("**/missing-extras", lambda route: route.fulfill(json=missing))
    await you.page.reload()
    await expect(you.page.locator(".catalogue code")).to_have_text(missing["spiel"])


async def test_fairy_stockfish_plays_its_variants_and_our_engine_the_rest(visit):
    program("fairy-stockfish")
    you = await visit(stored("fairy:minishogi", "", WHITE_FIRST, seats={"black": 0}))
    await you.pick("a2", "a3")
    await you.reaches(2)
    await expect(you.page.locator(".far b")).to_contain_text("Fairy-Stockfish")
    await you.page.evaluate("location.hash = 'go'")
    await you.pick("E5")
    await you.reaches(2)
    await expect(you.page.locator(".far b")).to_contain_text("Turnwire")


async def test_analysis_shows_the_score_and_who_owns_each_point(visit):
    you = await visit(stored("go", "C3 pass", settings={"size": 5}))
    await you.page.get_by_role("switch").click()
    await expect(you.page.locator(".analysis > small")).to_contain_text("points")
    await expect(you.page.locator(".mark-owner.tone-dark").first).to_be_visible()
