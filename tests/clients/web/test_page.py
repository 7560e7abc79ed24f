"""The board's page around the board itself: the lobby, dialogs, analysis and reconnecting."""

import json
import re

import pytest
from playwright.async_api import expect

from tests.clients.web.visitor import stored
from tests.support import serving

pytestmark = pytest.mark.asyncio(loop_scope="session")

WHITE_FIRST = ("white", "black")
HOSTILE = "<img src=x onerror=alert(1)>"


async def test_a_newcomer_plays_the_engine_after_one_click(visit, address):
    you = await visit()
    await you.page.get_by_role("region", name="Go").get_by_role("link", name="Play").click()
    await you.pick("E5")
    await you.reaches(2)
    await expect(you.page.locator(".log")).to_contain_text("genmove white")
    await you.press("Undo")
    await you.reaches(0)
    await you.press("Resign")
    await expect(you.headline).to_have_text("White wins by resignation")
    loaded = await you.page.evaluate("performance.getEntriesByType('resource').map(r => r.name)")
    assert all(url.startswith(address) for url in loaded)


async def test_a_cards_picture_and_title_start_its_game(visit):
    you = await visit()
    for part in (".cover", "h2 a"):
        await you.page.get_by_role("region", name="Go").locator(part).click()
        await expect(you.cell("E5")).to_be_visible()
        await you.page.go_back()


async def test_two_engines_play_a_game_that_was_set_up(visit):
    you = await visit(stored("belife"))
    await you.press("New game")
    for player in ("Black", "White"):
        await you.dialog.get_by_label(f"{player} player").select_option(label="Engine: Beginner")
    await you.dialog.get_by_label("Clock").select_option("10+5")
    await you.dialog.get_by_label("Size").fill("5")
    await you.dialog.get_by_label("Max plies").fill("4")
    await you.press("Start")
    await expect(you.headline).to_have_text(re.compile("wins|Draw"))
    await expect(you.page.get_by_role("gridcell")).to_have_count(25)
    await expect(you.page.get_by_role("timer")).to_have_count(2)


async def test_a_flag_falls(visit):
    control = {"control": {"base": 60, "increment": 0}, "clocks": {"white": 0.3}}
    you = await visit(stored("go", "D4", **control))
    await expect(you.headline).to_have_text("Black wins on time")


async def test_dragging_typing_and_refusals(visit):
    you = await visit(stored("chess", "e2e4 e7e5 d2d4 f8b4", WHITE_FIRST))
    await you.cell("g1").drag_to(you.cell("f3"))
    await expect(you.notice).to_contain_text(re.compile("g1f3 is illegal: .*(check|king)"))
    await you.cell("c2").drag_to(you.cell("c3"))
    await you.sees("c3", "White Pawn")
    await you.page.get_by_label("Type a move").fill("Bxc3")
    await you.keys("Enter")
    await you.sees("c3", "Black Bishop")
    await expect(you.notice).to_be_empty()


async def test_a_refused_placement_says_why(visit):
    you = await visit(stored("go", "A2 E5 B1", settings={"size": 9}))
    await you.pick("A1")
    await expect(you.notice).to_contain_text(re.compile("A1 is illegal: .*(suicide|libert)"))
    await expect(you.moves).to_have_count(3)


async def test_stepping_and_analysis(visit):
    you = await visit(stored("chess", "e2e4 e7e5 d1h5 b8c6 f1c4 g8f6", WHITE_FIRST))
    await you.page.get_by_role("switch", name="Analysis").click()
    await expect(you.page.locator(".candidates li").first).to_contain_text("Qxf7#")
    await expect(you.page.get_by_role("img", name="Evaluation graph: white 100%")).to_be_visible()
    await you.keys("Home")
    await you.sees("e2", "White Pawn")
    await you.press("Review game")
    await expect(you.page.locator(".curve")).to_have_attribute("d", re.compile(r"M(\S+ ){13}"))
    await you.moves.nth(1).click()
    await you.keys("ArrowLeft")
    await you.reaches(1)
    await you.press("Play from here")
    await you.play("c7-c5")
    await expect(you.moves).to_contain_text(["e4", "c5", "e5", "Qh5"])


async def test_a_file_is_loaded_as_text_and_saved_whole(visit):
    you = await visit(stored("go"))
    await you.load("1. e4 e4")
    await expect(you.dialog.get_by_role("alert")).to_contain_text("line 1")
    pgn = f'[White "{HOSTILE}"]\r\n[Black "Zoë"]\r\n\r\n1. e4 e5 {{{HOSTILE}}} 1-0\r\n'
    file = {"name": "game.pgn", "mimeType": "text/plain", "buffer": pgn.encode("utf-16")}
    await you.dialog.get_by_label("Or choose a file").set_input_files(file)
    await expect(you.page.locator(".who b")).to_have_text(["Zoë", HOSTILE])
    await expect(you.page.locator(".status .comment")).to_have_text(HOSTILE)
    await expect(you.page.locator("img")).to_have_count(0)
    await you.press("Save")
    await expect(you.dialog.get_by_label("The position shown")).to_have_value(re.compile("4p3/4P3"))
    async with you.page.expect_download() as download:
        await you.press("Download PGN")
    saved = (await (await download.value).path()).read_text(encoding="utf-8")
    assert all(part in saved for part in ['[Black "Zoë"]', "1. e4 e5", HOSTILE, '"1-0"'])


async def test_a_typed_command_is_answered_and_harms_no_game(visit):
    you = await visit(stored("go", "D4"))
    for line in ("play Q16", "history"):
        await you.page.get_by_label("Command").fill(line)
        await you.keys("Enter")
    await expect(you.page.locator(".log")).to_contain_text("player=white move=Q16")
    await you.play("Q16")


async def test_each_game_has_rules_and_fits_a_phone(visit):
    you = await visit(hand="touch")
    await expect(you.page.locator(".cards .card")).to_have_count(7)
    for card in await you.page.locator(".cards .card").all():
        title = await card.get_attribute("aria-label")
        await card.get_by_role("link", name="Play").tap()
        await you.press("Rules")
        await expect(you.dialog).to_contain_text(f"Rules: {title}")
        await you.press("Close")
        assert await you.page.evaluate("document.documentElement.scrollWidth <= innerWidth"), title
        await you.page.go_back()


async def test_no_game_is_lost_to_a_reload_or_a_restart_with_a_token(visit):
    async def give_token(token):
        await you.dialog.get_by_label("Token").fill(token)
        await you.keys("Enter")

    with serving("--web-port", "0", "--token", "open sesame") as first:
        address = first.read_web_address()
        you = await visit(at=f"{address}#chess")
        await give_token("wrong")
        await expect(you.dialog).to_contain_text("That token is wrong")
        await give_token("open sesame")
        await you.pick("e2", "e4")
        await you.reaches(2)
        await you.page.reload()
        await give_token("open sesame")
        await you.reaches(2)
    await expect(you.headline).to_contain_text("Reconnecting")
    with serving("--web-port", re.search(r":(\d+)", address)[1], "--token", "open sesame"):
        await expect(you.headline).to_have_text("Your move")
        await you.pick("g1", "f3")
        await you.reaches(4)
        kept = await you.page.evaluate("JSON.stringify([localStorage, sessionStorage])")
        assert "sesame" not in kept + await you.page.content()
        await you.page.close()
    you.errors[:] = [error for error in you.errors if not error.startswith("WebSocket connection")]


@pytest.mark.parametrize("damaged", ["{", json.dumps({"version": 1, "value": {"ruleset": "go"}})])
async def test_damaged_storage_gives_a_new_game(visit, damaged):
    you = await visit({"turnwire.game.go": damaged})
    await expect(you.headline).to_have_text("Your move")
