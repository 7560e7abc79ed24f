"""What a person has made survives a stray click, Back, and Save followed by Load."""

import re

import pytest
from playwright.async_api import expect

from tests.clients.web.visitor import stored

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_a_draft_outlasts_a_stray_click_esc_and_back(visit):
    you = await visit()
    await you.page.evaluate("location.hash = 'five-elements'")
    await you.press("Edit level")
    await you.page.mouse.click(3, 3)
    await expect(you.dialog).to_have_count(0)  # Nothing had been changed.
    address = you.page.url

    async def slip():
        await you.page.mouse.click(3, 300)
        await you.keys("Escape", "Escape", "Escape")
        await you.page.evaluate(
            "new Promise((done) => { addEventListener('hashchange', done); history.back(); })"
        )
        await expect(you.dialog).to_contain_text("still here")
        assert you.page.url == address

    await you.press("Edit level")
    await you.press("Clear the board")
    drawn = await you.dialog.get_by_role("textbox", name="Position").input_value()
    await slip()
    await expect(you.dialog.get_by_role("textbox", name="Position")).to_have_value(drawn)
    await you.press("Close")
    await you.press("Comment")
    await you.dialog.get_by_role("textbox").press_sequentially("Start on the left.")
    await slip()
    await you.press("Keep")
    await expect(you.page.locator(".status .comment")).to_have_text("Start on the left.")
    await you.press("Comment")
    await you.keys("Escape")
    await expect(you.dialog).to_have_count(0)
    await you.press("Rules")
    await you.page.go_back()
    await expect(you.page.locator(".room")).to_be_hidden()
    await expect(you.dialog).to_have_count(0)


@pytest.mark.parametrize(
    ("ruleset", "board", "fields"),
    [
        ("belife", "CWEMG/C4/5/5/5", "captures=2,1 enterprises=b5-c5-d5-e5-a4"),
        ("go", "XX3/5/5/5/O4", "captures=2,1 handicap=2"),
    ],
)
async def test_an_edited_position_keeps_what_its_score_depends_on(visit, ruleset, board, fields):
    you = await visit(stored(ruleset, settings={"size": 5}, start=f"{board} b {fields}"))
    await you.press("Edit position")
    text = you.dialog.get_by_role("textbox", name="Position")
    await you.dialog.locator('[data-cell="e1" i]').click()
    await expect(text).to_have_value(re.compile(f" black {fields}$"))
    await expect(you.dialog.get_by_label("Captured by Black")).to_have_value("2")
    await you.dialog.get_by_label("Captured by White").fill("7")
    await you.press("Play")
    await expect(you.dialog).to_have_count(0)
    await you.open(await you.saved(), 0)
    assert fields.replace("2,1", "2,7") in (await you.saved()).replace("\n", "")


async def test_an_edited_chess_position_keeps_its_rights_and_counts(visit):
    you = await visit(stored("chess", start="r3k3/8/8/3pP3/8/8/8/4K3 w q d6 0 20"))
    await you.press("Edit position")
    await you.dialog.locator('[data-cell="b3"]').click()
    await you.dialog.get_by_label("Halfmove clock").fill("7")
    text = you.dialog.get_by_role("textbox", name="Position")
    await expect(text).to_have_value("r3k3/8/8/3pP3/8/1K6/8/8 w q d6 7 20")
    await you.press("Close")


@pytest.mark.parametrize(
    ("ruleset", "players", "move"),
    [("go", ("black", "white"), "D4"), ("chess", ("white", "black"), "e2e4")],
)
async def test_a_game_undone_to_its_start_loads_as_an_empty_board(visit, ruleset, players, move):
    you = await visit(stored(ruleset, move, players))
    await you.press("Undo")
    await you.reaches(0)
    await you.open(await you.saved(), 0)
    await expect(you.page.locator(".commentary button")).to_have_count(1)
    await you.type(move)
    await you.reaches(1)
    assert "Undone" not in await you.saved()


async def test_a_format_without_tags_leaves_out_the_moves_that_were_undone(visit):
    you = await visit(stored("go"))
    await you.open("position startpos moves 7g7f", 1)
    await you.press("Undo")
    await you.reaches(0)
    await you.press("Save")
    async with you.page.expect_download() as started:
        await you.press("Download USI")
    text = (await (await started.value).path()).read_text(encoding="utf-8")
    assert "startpos" in text and "7g7f" not in text


async def test_a_level_keeps_its_name_and_par_in_a_file(visit):
    you = await visit(stored("five-elements"))
    await you.open("format: five-elements 1\n\nname: Mine\npar: 2\n@A1..F1 - clear:F 0\n", 0)
    await you.open(await you.saved(), 0)
    await expect(you.page.locator(".task h2")).to_have_text("Mine")
    await expect(you.headline).to_have_text("0 turns · par 2")
    await you.press("Edit level")
    await expect(you.dialog.get_by_label("Name")).to_have_value("Mine")
    await you.dialog.get_by_label("Name").fill('Push "it"')
    await expect(you.dialog.get_by_role("status")).to_contain_text("Solvable in 2 turns")
    await you.press("Play")
    await you.open(await you.saved(), 0)
    await expect(you.page.locator(".task h2")).to_have_text('Push "it"')
    await expect(you.headline).to_have_text("0 turns · par 2")


async def test_back_twice_at_once_and_then_forward(visit):
    you = await visit()
    await you.page.evaluate("location.hash = 'go'")
    await you.reaches(0)
    await you.open("(;SZ[9];B[cc])", 1)
    await you.open("(;SZ[9];B[cc];W[dd])", 2)
    await you.open("(;SZ[9];B[cc];W[dd];B[ee])", 3)
    await you.page.evaluate(
        "addEventListener('hashchange', () => history.back(), { once: true }); history.back()"
    )
    await you.reaches(1)
    for ply in (2, 3):
        await you.page.go_forward()
        await you.reaches(ply)
