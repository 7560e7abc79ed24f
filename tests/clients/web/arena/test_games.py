"""Two people at an arena, each in a browser of their own."""

import re

import pytest
from playwright.async_api import expect

from tests.clients.web.arena.actions import choose, join, log_in, move, press_play, same_guest
from tests.clients.web.inspection import GAME_PARTS, inspect
from tests.clients.web.visitor import SEEN_TOGETHER
from tests.server.arena.rig import play

pytestmark = pytest.mark.asyncio(loop_scope="session")
CLICK_WHILE_LEAVING = """(address) => new Promise((done) => {
    const cell = document.querySelector("[data-cell=C3]");
    const click = () => done(cell.dispatchEvent(new MouseEvent("click", { bubbles: true })));
    addEventListener("hashchange", click, { once: true });
    location.hash = address;
})"""


async def test_friends_play_go_by_a_link_from_serve(arena, two):
    ann, bob = two
    await ann.page.goto(arena.open(command="serve").web)
    await ann.page.get_by_role("link", name="Send a friend a link").click()
    await ann.press("Play a friend")
    await choose(ann, game="go", colour="black")
    await ann.dialog.locator("[name=option-size]").fill("5")
    await ann.press("Make the link")
    await bob.page.goto(await ann.page.get_by_label("Link", exact=True).input_value())
    await bob.press("Accept")
    await move(ann, "C3")
    await move(bob, "B1")
    await bob.press("Take back")
    await ann.press("Accept")
    await bob.reaches(1)
    await move(bob, "A1")
    await bob.reaches(2)
    await bob.page.reload()
    for visitor in two:
        await move(visitor)
        await visitor.press("Pass")
    await ann.press("Play on")
    await expect(bob.page.locator(".words")).to_contain_text("so play goes on")
    await move(ann, "D4")
    for visitor in (bob, ann):
        await move(visitor)
        await visitor.press("Pass")
    await expect(ann.headline).to_have_text("Mark the dead stones")
    advice = bob.page.locator(".words")
    await expect(advice).to_contain_text("As marked")
    before = await advice.text_content()
    await ann.use(ann.cell("A1"))
    await expect(advice).not_to_have_text(before)
    assert await bob.page.evaluate(SEEN_TOGETHER)
    for visitor in two:
        await visitor.press("Accept the count")
    await expect(bob.headline).to_have_text(re.compile("wins by .* points"))
    await ann.press("Rematch")
    await bob.press("Accept")
    await expect(bob.headline).to_have_text("Your move")


async def test_a_game_that_is_resigned_after_two_passes_shows_no_count(arena, two):
    you, friend = two[0], arena.open("--ruleset", "go size=5", "--no-house").guest()
    game = await join(you, arena, friend, ruleset="go size=5")
    play(game, (friend, await same_guest(you, arena)), ["C3", "A1", "pass", "pass"])
    await you.sees("A1", "dead")
    friend.ask("act", game, "resign")
    for _ in range(2):
        await expect(you.headline).to_contain_text("wins by resignation")
        await you.sees("A1", "White Stone$")
        await you.page.reload()


async def test_a_click_that_comes_as_another_game_opens_plays_in_neither(arena, two):
    you, friend = two[0], arena.open("--ruleset", "go size=5", "--no-house").guest()
    games = [await join(you, arena, friend, "black", ruleset="go size=5") for _ in range(2)]
    await you.page.evaluate(CLICK_WHILE_LEAVING, f"#/game/{games[0]}")
    await you.type("A1")
    await you.reaches(1)
    assert [friend.ask("watch", game)["moves"] for game in games] == [["A1"], []]


async def test_a_rated_game_outlives_a_kill_and_is_reviewed(arena, two):
    ann, bob = two
    arena.open()
    for visitor, name in zip(two, ("Ann", "Bob"), strict=True):
        await visitor.page.goto(arena.web)
        await log_in(visitor, name)
    await press_play(ann, ladder="chess", colour="white")
    await expect(bob.page.get_by_role("button", name="Accept")).to_be_visible()
    await bob.press("Accept")
    await move(ann, "f2", "f3")
    await move(bob, "e7", "e5")
    await ann.reaches(2)
    await expect(
        ann.page.get_by_role("button", name=re.compile("Review|Analy|Hint"))
    ).to_have_count(0)
    arena.process.kill()
    for visitor in two:
        await expect(visitor.notice).to_contain_text("out of reach")
    arena.kill_and_open()
    for visitor in two:
        await expect(visitor.notice).to_be_empty()
    await move(ann, "g2", "g4")
    await move(bob, "d8", "h4")
    await expect(ann.headline).to_have_text("Bob wins by checkmate")
    await expect(bob.page.locator(".near")).to_contain_text("+162")

    await bob.page.get_by_role("navigation").get_by_role("link", name="Bob").tap()
    await expect(bob.page.get_by_role("img", name="The rating after")).to_be_visible()
    await bob.page.get_by_role("link", name="Chess", exact=True).tap()
    await expect(bob.page.get_by_role("row").nth(1)).to_contain_text("1. Bob1662?")
    await ann.page.reload()
    await ann.press("Download")
    await expect(ann.dialog.get_by_label("The game")).to_have_value(re.compile(r"2\. g4"))
    await ann.press("Close")
    await ann.press("Review")
    await expect(ann.page).to_have_url(re.compile("/board#chess/"))
    await ann.reaches(4)
    await ann.page.goto(arena.web)
    await expect(ann.page.get_by_text("Who is here")).to_be_visible()


async def test_a_guest_is_watched_against_the_house_and_claims_against_a_leaver(arena, two):
    ann, bob = two
    arena.open("--ruleset", "chess", settings="[arena]\nabsence = 0.5")
    for visitor in two:
        await visitor.page.goto(arena.web)
    await ann.page.get_by_role("button", name="Challenge").first.click()
    await choose(ann, colour="white")
    await ann.dialog.get_by_role("button", name="Play").click()
    await bob.page.get_by_role("link", name="Watch").tap()
    await move(ann, "e2", "e4")
    await bob.reaches(2)
    await expect(bob.page.locator(".actions button")).to_have_count(0)
    resign = ann.page.get_by_role("button", name=re.compile("[Rr]esign"))
    await resign.press("Enter")
    await ann.page.get_by_role("button", name="Really resign").press("Enter")
    await expect(bob.headline).to_have_text("house-novice wins by resignation")

    leaver = arena.guest()
    game = leaver.ask("seek", ladder="chess", colour="white")
    await bob.page.goto(f"{arena.web}#/game/{game}")
    await bob.press("Accept")
    leaver.hear("began")
    leaver.socket.close()
    await expect(bob.page.locator(".words")).to_contain_text("Your opponent has left.")
    await inspect(bob.page, "arena-claim", GAME_PARTS, axe=False)
    await bob.press("Claim the game")
    await expect(bob.headline).to_have_text("Aborted")
