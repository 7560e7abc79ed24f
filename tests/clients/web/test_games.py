"""Each game, played to its end in a real browser."""

import pytest
from playwright.async_api import expect

from tests.clients.web.visitor import stored
from tests.plugin_game import PLUGIN_RULESET

pytestmark = pytest.mark.asyncio(loop_scope="session")
both_hands = pytest.mark.parametrize("hand", ["mouse", "keys"])

MANAGER = 4


@pytest.mark.parametrize("hand", ["mouse", "keys", "touch"])
async def test_chess(visit, hand):
    you = await visit(stored("chess"), hand)
    await you.play("f2-f3", "e7-e5", "g2-g4", "d8-h4")
    await expect(you.headline).to_have_text("Black wins by checkmate")
    await expect(you.moves).to_have_text(["f3", "e5", "g4", "Qh4#"])
    await you.sees("e1", "White King, in check")


@both_hands
async def test_asymmetric_chess_with_a_promotion(visit, hand):
    armies = {"white": "elf", "black": "orc"}
    you = await visit(
        stored("asymmetric-chess", settings=armies, start="7k/4P3/6K1/8/8/8/8/8 w - - 0 1"), hand
    )
    await you.pick("e7")
    await you.sees("f8", "legal move")
    await expect(you.page.get_by_role("img", name="Moves of the Fairy")).to_be_visible()
    await you.pick("f8")
    await you.use(you.page.locator(".chooser").get_by_role("button", name="Pegasus"))
    await you.sees("f8", "White Pegasus")
    await expect(you.headline).to_have_text("White wins by checkmate")


@both_hands
async def test_arranging_the_back_ranks(visit, hand):
    you = await visit(stored("asymmetric-chess", settings={"setup": "free"}), hand)
    await you.pick("a1", "e1")
    await you.sees("a1", "White King")
    await you.play("Confirm")
    await you.press("Shuffle")
    await you.play("Confirm", "e2-e4")
    await expect(you.moves.first).to_have_text("KNBQRBNR")


@both_hands
async def test_go(visit, hand):
    you = await visit(stored("go", "C1 A1 C2 D3 C3 D2 C4 D4 C5 D1", settings={"size": 5}), hand)
    await you.play("A2", "D5", "B1")
    await you.sees("A1", "^A1$")
    await expect(you.page.locator(".near")).to_contain_text("1 captured")
    await you.play("B5", "B4", "Pass", "Pass")
    await you.press("Accept the count")
    await expect(you.headline).to_have_text("White wins by 2.5 points")
    await you.sees("B5", "White Stone.*dead")
    await you.sees("A1", "black territory")


@both_hands
async def test_belife(visit, hand):
    you = await visit(stored("belife", "C@a2 C@a5 E@b2 E@b5 G@c2 W@e2", settings={"size": 5}), hand)
    await you.choose(MANAGER)
    await you.play("d2", "Pass")
    await you.sees("e2", "White Worker, legal hire")
    await you.play("e2", "Pass")
    await you.sees("e2", "Black Worker, in an enterprise")
    await you.sees("c1", "black territory")
    await expect(you.page.locator(".room .link")).to_have_count(4)
    await you.pick("a2")
    await you.sees("c2", "legal swap")
    await you.play("c2", "Pass", "e2-e3", "Pass", "Pass")
    await expect(you.moves.nth(10)).to_have_text("a2c2")
    await expect(you.page.get_by_role("row", name="Enterprises")).to_have_text("Enterprises × 330")
    await expect(you.headline).to_contain_text("Black wins by")


@both_hands
async def test_five_elements_with_a_keeper(visit, hand):
    you = await visit(stored("five-elements", start="....../.A1..F1./@..... - clear:F 0"), hand)
    if hand == "keys":
        await you.keys("ArrowUp")
        await you.sees("a2", "Keeper")
        await you.keys("ArrowRight", "ArrowRight")
    else:
        await you.play("b2-c2", "c2-d2")
    await expect(you.headline).to_have_text("Solved in 2 turns")
    await expect(you.page.locator(".steps")).to_contain_text("controls Fire 1 on e2")
    await (you.keys("r") if hand == "keys" else you.press("Restart"))
    await you.sees("e2", "Fire, level 1")


@both_hands
async def test_five_elements_with_the_placers_choice(visit, hand):
    you = await visit(stored("five-elements", start="xW1x/W1.W1 A2W1 make:F1 0"), hand)
    await you.choose(2)
    await you.pick("b1")
    await you.press("Wood 1 with b2 and c1")
    await expect(you.headline).to_have_text("Solved in 1 turn")
    await you.sees("a1", "Wood")


async def test_wear_shows_and_reactions_come_step_by_step(visit):
    you = await visit(stored("five-elements", start="@F1W1' - clear:W 3"), motion="no-preference")
    await you.sees("c1", "Wood, level 1, wear 1 of 3")
    await you.page.evaluate(
        """() => {
            const steps = (window.stepsShown = new Set());
            const current = () => document.querySelector("[aria-current=step]");
            const note = () => steps.add(current()?.textContent);
            new MutationObserver(note).observe(document.body, { subtree: true, attributes: true });
        }"""
    )
    await you.play("Wait", "Wait")
    await expect(you.headline).to_have_text("Solved in 2 turns")
    shown = await you.page.evaluate("[...stepsShown].filter(Boolean)")
    assert shown[0] == "Time passes."
    assert shown[-1].endswith("it vanishes.")


async def test_hints_solve_a_level_and_progress_is_kept(visit):
    you = await visit(stored("five-elements"))
    while "Solved" not in await you.headline.inner_text():
        await you.press("Hint")
        words = (await you.page.locator(".advice").inner_text()).split()
        await you.play(f"{words[2]}-{words[4]}" if words[1] == "push" else words[2].strip(","))
    await expect(you.headline).to_contain_text("par!")
    await you.press("Next level")
    await you.reaches(0)
    await you.page.reload()
    await expect(you.page.locator(".task h2")).to_contain_text("2. ")
    await expect(you.page.locator(".levels header")).to_contain_text("1 of")


@both_hands
async def test_the_plug_in_game(visit, hand):
    you = await visit(stored(PLUGIN_RULESET), hand)
    await you.play("a1", "b1", "a2", "b6", "a3", "b3", "a4")
    await you.sees("b2", "Disc")
    await expect(you.headline).to_contain_text("wins")
