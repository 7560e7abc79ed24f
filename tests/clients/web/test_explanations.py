"""The board says what is wrong and what to do, and an accidental click is never a move."""

import re

import pytest
from playwright.async_api import expect

from tests.clients.web.visitor import PHONES, SEEN_TOGETHER, stored
from tests.support import program, serving

pytestmark = pytest.mark.asyncio(loop_scope="session")

WALLS = " ".join(f"E{row} F{row}" for row in range(1, 10))


async def test_belife_names_the_rule_and_fits_a_phone(visit):
    start = "4e/1C3/2WE1/1GM2/C3w b"
    terms = {"settings": {"size": 5}, "control": {"base": 600, "increment": 5}}
    you = await visit(stored("belife", start=start, **terms), "touch")
    for cells, rule in [
        (["e1"], "a hire must complete an enterprise"),
        (["e5"], "only an opponent's free Worker or Manager"),
        (["d3", "d5"], "Equipment never moves"),
        (["a1", "a3"], "only a member of an enterprise moves"),
        (["c3", "d4"], "a Worker moves along a row or column"),
        (["c5"], "must stay connected"),
        (["b4", "d3"], "Money only swaps"),
    ]:
        await you.pick(*cells)
        await expect(you.notice).to_contain_text(rule)
    await you.reaches(0)
    for width, height in PHONES:
        await you.page.set_viewport_size({"width": width, "height": height})
        assert await you.page.evaluate(SEEN_TOGETHER), (width, height)
    box = await you.page.get_by_role("button", name="Pass").bounding_box()
    for _ in range(2):
        await you.page.touchscreen.tap(box["x"] + 9, box["y"] + 9)
    await you.reaches(1)
    await you.press("Undo")  # This is queued after any second pass.
    await you.reaches(0)


async def test_chess_names_the_rule_and_reads_what_is_typed(visit):
    settings = {"promotion": "captured"}
    start = "4k3/P7/8/8/8/8/1r6/RNBQKBNR w - - 0 1"
    you = await visit(stored("asymmetric-chess", start=start, settings=settings))
    await you.pick("a7", "a8")
    await expect(you.notice).to_contain_text("none has been lost")
    await you.cell("b2").drag_to(you.cell("b3"))
    await expect(you.notice).to_contain_text("not theirs")
    await you.type("Ke2")
    await expect(you.notice).to_contain_text("in check")
    await you.type("Ng1-f3")
    await you.reaches(1)
    await you.open("4k3/P7/8/8/8/8/8/4K3 w - - 0 1", 0)
    await you.pick("a7", "a8")
    names = await you.page.locator(".chooser button").all_inner_texts()
    await you.keys("ArrowRight", "ArrowDown", "ArrowLeft", "Enter")
    await you.sees("a8", f"White {names[1]}")


async def test_the_players_settle_a_count(visit):
    you = await visit(stored("go", f"{WALLS} H5 C5 H6 C6 pass C7", settings={"size": 9}))
    await you.page.get_by_role("button", name="Pass", exact=True).dblclick(delay=60)
    await expect(you.headline).to_have_text("Black passed. White to move")
    await you.play("Pass")
    await you.press("Play on")
    await expect(you.headline).to_have_text("Black to move")
    await you.page.reload()
    await you.reaches(26)
    await you.play("Pass", "Pass")
    await expect(you.headline).to_have_text("Mark the dead stones")
    if "dead" in await you.cell("E5").get_attribute("aria-label"):
        await you.pick("C6")
    await you.sees("C5", "dead")
    await you.pick("H5")
    await you.sees("H6", "Stone$")
    await you.page.reload()
    await you.sees("H6", "Stone$")
    await you.pick("H6")
    await you.press("Accept the count")
    await expect(you.headline).to_have_text("Black wins by 1.5 points")
    assert "RE[B+1.5]" in await you.saved()


@pytest.mark.parametrize(("title", "count"), [("Belife", 9), ("Asymmetric Chess", 10)])
async def test_a_tutorial_is_taken(visit, title, count):
    you = await visit()
    await you.page.get_by_role("region", name=title).get_by_role("link", name="Learn").click()
    if title == "Belife":
        await you.pick("a1")
        await expect(you.notice).to_contain_text("Pick c2")
    for number in range(1, count + 1):
        await expect(you.headline).to_have_text(f"Lesson {number} of {count}")
        await you.keys("h")
        await you.type((await you.page.locator(".advice").inner_text()).removeprefix("Hint: "))
        await expect(you.headline).to_have_text("Well done")
        if (title, number) == ("Belife", count):
            await expect(you.page.locator("tfoot td")).to_have_text(["7", "5"])
        await you.press("Next lesson" if number < count else "Play a game")
    await expect(you.headline).to_have_text("Your move")


async def test_a_puzzle_hints_and_owns_up_to_a_dead_end(visit):
    you = await visit(stored("five-elements", settings={"level": 18}))
    await you.press("Hint")
    hint = re.search(r"on (\w+), (\w+ \d)", await you.page.locator(".advice").inner_text())
    await you.play(hint[1])
    await expect(you.page.locator(".steps")).to_contain_text(f"{hint[2]} is placed")
    await you.page.get_by_role("button", name="Level 8,").click()
    await you.reaches(0)
    await you.play("d3", "b2")
    await expect(you.headline).to_have_text("Dead end")
    await you.open("xW1x/W1.W1 W1 make:F1 0", 0)
    await you.pick("b1")
    made = ["makes Fire 1 on b1", "makes Fire 1 on b1", "makes Wood 2 on b1"]
    await expect(you.page.locator(".chooser b")).to_have_count(3)
    assert sorted(await you.page.locator(".chooser b").all_inner_texts()) == made


async def test_only_what_works_is_offered(visit):
    with serving("--web-port", "0", "--engine", f"gtp:{program('gnugo')} --mode gtp") as server:
        you = await visit(at=server.read_web_address())
        await expect(you.page.locator(".cards h2")).to_have_text(["Go"])
        drawn = """async () => {
            const board = new (await import("/assets/board/board.js")).Board({ label: "" });
            board.draw({ grid: "triangles" });
            return board.element.textContent;
        }"""
        assert "cannot draw" in await you.page.evaluate(drawn)
        await you.page.close()
