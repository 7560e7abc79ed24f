"""A person at the page, with a mouse, a keyboard or a finger."""

import asyncio
import json
import re

from playwright.async_api import expect

PATIENCE_MS = 60_000
DOUBLE_TAP_SECONDS = 0.4
"""The page drops a second tap on the same spot that comes sooner than this."""
expect.set_options(timeout=PATIENCE_MS)


def stored(ruleset, moves="", players=("black", "white"), **fields):
    """Returns a game in version 1 of the page's storage. Without `seats`, two people play."""
    plies = [{"player": players[n % len(players)], "move": m} for n, m in enumerate(moves.split())]
    game = {"ruleset": ruleset, "settings": {}, "start": None, "plies": plies, "values": []}
    game |= {"seats": {}, "names": {}, "control": None, "clocks": {}, "ending": None, **fields}
    return {f"turnwire.game.{ruleset}": json.dumps({"version": 1, "value": game})}


SEEN_TOGETHER = """[".room .board", ".headline", ".status .notice", ".stepper", ".actions"].every(
    (part) => {
        const { left, top, right, bottom } = document.querySelector(part).getBoundingClientRect();
        return left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight;
    }
) && document.documentElement.scrollWidth <= innerWidth"""
PHONES = [(320, 568), (360, 640), (390, 720), (740, 360), (568, 320)]


class Visitor:
    def __init__(self, page, hand):
        self.page = page
        self.hand = hand
        self.errors = []
        self._last_tapped = None
        self.headline = page.locator(".headline")
        self.notice = page.locator(".status .notice")
        self.moves = page.locator(".moves button")
        self.dialog = page.get_by_role("dialog")
        page.on("console", lambda line: line.type == "error" and self.errors.append(line.text))
        page.on("pageerror", lambda error: self.errors.append(error.stack))

    def cell(self, name):
        return self.page.locator(f'[data-cell="{name}"]')

    async def sees(self, name, words):
        """Waits until a screen reader would say these words of a cell."""
        await expect(self.cell(name)).to_have_attribute("aria-label", re.compile(words))

    async def reaches(self, ply):
        await expect(self.page.locator(".room")).to_have_attribute("data-ply", str(ply))

    async def use(self, control):
        if self.hand == "keys":
            await expect(control).to_be_enabled()
            await control.press("Enter")
        elif self.hand == "mouse":
            await control.click()
        else:
            if repr(control) == self._last_tapped:
                await asyncio.sleep(DOUBLE_TAP_SECONDS)
            self._last_tapped = repr(control)
            await control.tap()

    async def press(self, name):
        await self.use(self.page.get_by_role("button", name=name, exact=True))

    async def keys(self, *keys):
        for key in keys:
            await self.page.keyboard.press(key)

    async def pick(self, *names):
        for name in names:
            if self.hand == "keys":
                await self._walk_cursor(name)
                await self.keys("Enter")
            else:
                await self.use(self.cell(name))

    async def play(self, *moves):
        """Plays moves. Each is given as its cells joined by `-`, or as the name of its button."""
        for move in moves:
            ply = int(await self.page.locator(".room").get_attribute("data-ply"))
            await (self.pick(*move.split("-")) if move[-1].isdigit() else self.press(move))
            await self.reaches(ply + 1)

    async def choose(self, number):
        """Takes a piece from the palette."""
        if self.hand == "keys":
            await self.keys(str(number))
        else:
            await self.use(self.page.locator(".tool").nth(number - 1))

    async def load(self, text):
        await self.press("Load")
        await self.dialog.get_by_label("Paste it").fill(text)
        await self.use(self.dialog.get_by_role("button", name="Load"))

    async def type(self, move):
        await self.page.get_by_label("Type a move").fill(move)
        await self.keys("Enter")

    async def saved(self):
        """Returns the game's text from the Save dialog, in the ruleset's usual format."""
        await self.press("Save")
        text = await self.dialog.get_by_label("The game").input_value()
        await self.press("Close")
        return text

    async def open(self, text, ply):
        await self.load(text)
        await expect(self.dialog).to_have_count(0)
        await self.reaches(ply)

    async def _walk_cursor(self, name):
        await self.keys("b")
        place = "cell => [cell.x.baseVal.value / 100, cell.y.baseVal.value / 100]"
        x, y = await self.page.locator(".cursor").evaluate(place)
        to_x, to_y = await self.cell(name).evaluate(place)
        await self.keys(*["ArrowRight" if to_x > x else "ArrowLeft"] * int(abs(to_x - x)))
        await self.keys(*["ArrowDown" if to_y > y else "ArrowUp"] * int(abs(to_y - y)))
