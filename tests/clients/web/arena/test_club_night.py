"""What people do at an arena besides playing a game straight through."""

import pytest
from playwright.async_api import expect

from tests.clients.web.arena.actions import join, log_in, move, press_play, reads
from tests.clients.web.inspection import GAME_PARTS, SMALL_PHONE, inspect
from tests.server.arena.rig import CHESS, PASSWORD

pytestmark = pytest.mark.asyncio(loop_scope="session")

COUNT_NOTES = """window.notes = 0;
const { start } = AudioScheduledSourceNode.prototype;
AudioScheduledSourceNode.prototype.start = function (when) { notes++; start.call(this, when); };"""


async def tap_twice(visitor, name):
    """Presses a button, and then whatever has come to stand in its place."""
    box = await visitor.page.get_by_role("button", name=name, exact=True).bounding_box()
    spot = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    await visitor.page.mouse.click(*spot)
    await reads(visitor, "Do you want to")
    await visitor.page.mouse.click(*spot)


async def test_no_slip_decides_a_rated_game(arena, two):
    _, ann = two
    bob = arena.open("--ruleset", "go", "--time", "600", "--no-house").person("Bob")
    await ann.page.set_viewport_size(SMALL_PHONE)
    await ann.page.goto(arena.web)
    await log_in(ann, "Ann")
    game = await join(ann, arena, bob, "black", ladder="go", rated=True)
    await move(ann, "K10", "C3")
    await reads(ann, "Do you want to play C3?")
    await inspect(ann.page, "arena-placing", GAME_PARTS, axe=False)
    await ann.press("Really play C3")
    bob.ask("watch", game)
    await ann.reaches(1)
    bob.ask("play", game, 2, "D4")
    await ann.reaches(2)
    for name in ("Resign", "Offer a draw", "Pass"):
        await tap_twice(ann, name)
        await ann.keys("Escape")
    await ann.keys("p", "p")
    await reads(ann, "Do you want to pass?")
    await ann.keys("Enter")
    resign = ann.page.get_by_role("button", name="Resign", exact=True)
    before = await resign.bounding_box()
    bob.ask("act", game, "offer-draw")
    await reads(ann, "Bob offers a draw.")
    assert await resign.bounding_box() == before
    await tap_twice(ann, "Accept")
    await ann.keys("Escape")
    await ann.press("Decline")
    await reads(ann, "Bob's draw offer was declined.")
    bob.ask("act", game, "offer-take-back")
    await tap_twice(ann, "Accept")
    await ann.press("Decline")
    await reads(ann, "Bob's take-back request was declined.")
    state = bob.state(game)
    assert (state["phase"], state["plies"], state["offers"]) == ("playing", 2, [])

    await ann.keys("p")
    await ann.press("Really pass")
    await ann.reaches(3)
    bob.ask("play", game, 4, "pass")
    await expect(ann.page.locator(".words").get_by_role("timer")).to_contain_text("2:")
    bob.ask("act", game, "agree")
    await reads(ann, "Bob accepts.")
    await ann.press("Accept the count")
    await ann.press("Really accept the count")
    await expect(ann.headline).to_contain_text("wins")


async def test_an_account_and_a_guest_who_press_play_meet(arena, two):
    ann, guest = two
    await ann.page.goto(arena.open(*CHESS).web)
    await log_in(ann, "ann")
    await press_play(ann, colour="white")
    await reads(ann, "rated if possible")
    await ann.page.go_back()
    await ann.press("Play a friend")
    await guest.page.goto(arena.web)
    await press_play(guest)
    await expect(ann.headline).to_have_text("Your move")
    await expect(ann.dialog).to_have_count(0)
    await expect(ann.page.locator(".about")).to_contain_text("unrated")


async def test_two_guests_meet_and_one_signs_up_and_changes_her_password(arena, two):
    ann, bob = two
    arena.open(*CHESS)
    await bob.page.add_init_script(COUNT_NOTES)
    for visitor, colour in zip(two, ("white", ""), strict=True):
        await visitor.page.goto(arena.web)
        await press_play(visitor, colour=colour)
    await expect(ann.headline).to_have_text("Your move")
    await log_in(ann, "ann")
    await expect(bob.headline).to_have_text("ann to move")

    await bob.page.goto(f"{arena.web}/#/ladder/Chess")
    await expect(bob.page.get_by_role("heading", level=1)).to_have_text("Chess")
    assert await bob.page.evaluate("notes") == 0
    await move(ann, "e2", "e4")
    await expect(bob.page).to_have_title("Your move · Turnwire arena")
    assert await bob.page.evaluate("notes") > 0

    await log_in(bob, "ann", "Log in")
    await ann.page.get_by_role("navigation").get_by_role("link", name="ann").click()
    await ann.press("Change password")
    fields = {"Old password": PASSWORD, "New password": "another one", "Once more": "another"}
    for label, text in fields.items():
        await ann.dialog.get_by_label(label).fill(text)
    await ann.keys("Enter")
    await reads(ann, "The two new passwords differ")
    await ann.dialog.get_by_label("Once more").fill("another one")
    await ann.keys("Enter")
    await reads(ann, "Your password is changed")
    await reads(bob, "You have been logged out")
    await bob.page.get_by_role("link", name="It is your move in another game.").tap()
    await move(bob, "e7", "e5")
    await bob.reaches(2)
    assert arena.stranger().ask("login", "ann", "another one")["name"] == "ann"
