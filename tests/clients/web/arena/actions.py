"""What visitors to an arena do again and again."""

from playwright.async_api import expect

from tests.server.arena.rig import PASSWORD

_GUEST_KEY = "JSON.parse(localStorage['turnwire.arena.guest']).value"


async def choose(visitor, **fields):
    for name, value in fields.items():
        await visitor.dialog.locator(f"select[name={name}]").select_option(value)


async def move(visitor, *cells):
    await expect(visitor.headline).to_have_text("Your move")
    for cell in cells:
        await visitor.use(visitor.cell(cell))


async def log_in(visitor, name, how="Sign up"):
    await visitor.press(how)
    await visitor.dialog.get_by_label("Name").fill(name)
    await visitor.dialog.get_by_label("Password").fill(PASSWORD)
    await visitor.use(visitor.dialog.get_by_role("button", name=how))
    await expect(visitor.page.get_by_role("button", name="Log out")).to_be_visible()


async def press_play(visitor, **fields):
    """Asks for a game on the lobby's first ladder."""
    await visitor.use(visitor.page.get_by_role("button", name="Play", exact=True).first)
    await choose(visitor, **fields)
    await visitor.use(visitor.dialog.get_by_role("button", name="Play"))


async def reads(visitor, text):
    await expect(visitor.page.get_by_text(text).locator("visible=true").first).to_be_visible()


async def same_guest(visitor, arena):
    """Returns a caller who is the visitor's guest too, and so can move faster than a page."""
    return arena.guest(await visitor.page.evaluate(_GUEST_KEY))


async def join(visitor, arena, opponent, colour="white", **terms):
    """Has a visitor, who takes `colour`, accept a caller's seek. Returns the game's id."""
    other = {"white": "black", "black": "white"}[colour]
    game = opponent.ask("seek", colour=other, link=True, **terms)
    await visitor.page.goto(f"{arena.web}/#/game/{game}")
    await visitor.use(visitor.page.get_by_label("The game").get_by_role("button", name="Accept"))
    await expect(visitor.headline).to_be_visible()
    return game
