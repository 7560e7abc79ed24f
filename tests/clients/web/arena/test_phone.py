"""Every page and state of the arena, on a small phone and with the widest names allowed."""

import pytest
import pytest_asyncio
from playwright.async_api import expect

from tests.clients.web.arena.actions import join, log_in, move, press_play, reads
from tests.clients.web.inspection import GAME_PARTS, SMALL_PHONE, inspect
from tests.server.arena.rig import MATE, begin, play

pytestmark = pytest.mark.asyncio(loop_scope="session")

OWN, OTHER, THIRD = "W" * 32, "w" + "M" * 31, "M" * 32
SETTINGS = f"""
[arena]
absence = 3600
[arena.house.{"H" * 32}]
engine = "random"
[arena.ladders.chess]
time = "3600+30"
[arena.ladders.belife]
time = "3600"
byo-yomi = "5x30"
[arena.ladders.go]
ruleset = "go size=9"
time = "3600"
"""


@pytest_asyncio.fixture(loop_scope="session")
async def phone(two):
    await two[1].page.set_viewport_size(SMALL_PHONE)
    return two[1]


async def check(visitor, name, text, *, axe=False):
    """Inspects the page once it shows this text. axe is slow, so it runs where markup is new."""
    await reads(visitor, text)
    is_game = await visitor.headline.is_visible() and not await visitor.dialog.count()
    await inspect(visitor.page, f"arena-{name}", GAME_PARTS if is_game else (), axe=axe)


async def check_dialog(visitor, button, text):
    await visitor.use(visitor.page.get_by_role("button", name=button, exact=True).first)
    await expect(visitor.dialog).to_be_visible()
    await check(visitor, button.lower().replace(" ", "-"), text, axe=True)
    await visitor.keys("Escape")


async def test_the_lobby_and_the_other_pages(arena, phone):
    arena.open(settings=SETTINGS)
    others = other, third = arena.person(OTHER), arena.person(THIRD)
    play(begin(*others, ladder="chess", rated=True), others, MATE)
    live = begin(*others, ladder="chess", rated=True)
    third.ask("seek", ladder="belife", rated=True, colour="white")
    await phone.page.goto(arena.web)
    await check(phone, "guest", "Who is here")
    await check_dialog(phone, "Sign up", "At least 8")
    await log_in(phone, OWN)
    other.ask("seek", ladder="go", to=OWN, rated=True)
    await check(phone, "lobby", "challenges you", axe=True)
    await check_dialog(phone, "Challenge", "Opponent")
    await check_dialog(phone, "Play a friend", "Make the link")
    for name, address, text in [
        ("ladder", "ladder/Chess", "1662?"),
        ("player", f"player/{OTHER}", "1338?"),
        ("spectator", f"game/{live}", "to move"),
        ("missing", f"player/{'X' * 32}", "Not found"),
        ("invitation", f"game/{third.ask('seek', ladder='go', link=True)}", "An invitation"),
        ("account", f"player/{OWN}", "No rated games yet"),
    ]:
        await phone.page.goto(f"{arena.web}/#/{address}")
        await check(phone, name, text, axe=True)
    await check_dialog(phone, "Change password", "Once more")

    await phone.page.emulate_media(color_scheme="dark")
    await phone.page.goto(f"{arena.web}/#")
    for name, opponent, text in (("link", " link", "Copy"), ("waiting", THIRD, "Waiting for M")):
        await press_play(phone, to=opponent)
        await check(phone, name, text, axe=name == "link")
        await phone.page.go_back()
    await reads(phone, "Open seeks")
    third.ask("cancel", third.hear("challenge")["id"])
    await check(phone, "declined", f"Your challenge to {THIRD} is off: it was declined.", axe=True)


async def test_a_game_in_every_state(arena, phone):
    arena.open(settings=SETTINGS)
    other, third = arena.person(OTHER), arena.person(THIRD)
    await phone.page.goto(arena.web)
    await log_in(phone, OWN)

    game = await join(phone, arena, other, "black", ladder="belife", rated=True)
    await check(phone, "belife", "score")
    await phone.use(phone.cell("c3"))
    await phone.reaches(1)
    other.ask("play", game, 2, "W@d4")
    await phone.reaches(2)
    await move(phone, "e5")
    await phone.reaches(3)
    await phone.use(phone.cell("f6"))
    await reads(phone, "It is White's move.")
    other.ask("act", game, "offer-draw")
    await check(phone, "offer", "White offers a draw.")
    await expect(phone.notice).to_be_visible()
    other.ask("act", game, "offer-take-back")
    third.ask("seek", ladder="chess", to=OWN)
    await reads(phone, "challenges you")
    await check(phone, "everything-at-once", "asks to take back", axe=True)
    await phone.use(phone.page.get_by_role("button", name="Accept").last)
    await check(phone, "allowing", "Really allow")
    await phone.press("Really allow the take-back")
    await check(phone, "taken-back", "take-back request was accepted")
    other.ask("play", game, 2, "W@d4")
    await phone.reaches(2)
    await phone.press("Resign")
    await check(phone, "question", "Really resign")
    await check_dialog(phone, "Log out", "in progress")
    await phone.press("Really resign")
    await check(phone, "resigned", "−162")
    await phone.press("Decline")
    other.ask("seek", rematch=game)
    await check(phone, "rematch", "offers a rematch", axe=True)
    await check_dialog(phone, "Download", "The game")
    await check_dialog(phone, "Rules", "Keys")

    await phone.page.emulate_media(color_scheme="dark")
    game = await join(phone, arena, other, "white", ladder="go", rated=True)
    other.ask("play", game, 1, "pass")
    await check(phone, "passed", "passed.")
    await phone.press("Pass")
    await phone.press("Really pass")
    await reads(phone, "As marked")
    other.ask("act", game, "agree")
    await check(phone, "marking", "accepts.", axe=True)
    await phone.press("Play on")
    await reads(phone, "so play goes on")
    other.socket.close()
    await check(phone, "away", "You can claim the game in")

    await join(phone, arena, third, ruleset="chess", time="0.2")
    await check(phone, "flag", "wins on time")
    await expect(phone.page.locator(".near .clock")).to_have_text("0:00")
    await phone.page.reload()
    await expect(phone.page.locator(".near .clock")).to_have_text("0:00")
    arena.process.kill()
    await check(phone, "offline", "out of reach")
