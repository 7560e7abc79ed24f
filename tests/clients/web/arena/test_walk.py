"""Two people take random steps in two browsers. After each, both pages must agree with the server.

TURNWIRE_WALK_STEPS lengthens the walk, and TURNWIRE_WALK_SEED chooses another.
"""

import asyncio
import os
import random
import time

import pytest

from tests.clients.web.arena.agreement import disagreements, read_page, replayed
from tests.clients.web.arena.cable import Cable
from tests.server.arena.rig import PASSWORD, PATIENCE

pytestmark = pytest.mark.asyncio(loop_scope="session")

STEPS = int(os.environ.get("TURNWIRE_WALK_STEPS", "30"))
SEED = int(os.environ.get("TURNWIRE_WALK_SEED", "1"))
SETTINGS = """
[arena]
house = false
absence = 2
[arena.ladders.chess]
time = "3600"
[arena.ladders.go]
ruleset = "go size=5"
time = "3600"
[arena.limits]
logins = 100000
seeks = 100000
acts = 100000
"""
BUTTON_WEIGHTS = {
    **{"Accept": 12, "Decline": 5, "Accept the count": 6, "Claim the game": 6, "Pass": 16},
    **{"Take back": 2, "Offer a draw": 1, "Play on": 2, "Rematch": 3, "Your move": 12, "Open": 8},
    **{"Resign": 0.5, "Abort": 0.3, "Cancel": 2, "Play": 6, "Challenge": 8, "Play a friend": 2},
    **{"Watch": 1, "Turnwire": 1, "Sign up": 2, "Log in": 3, "Log out": 0.3},
}
CONFIRMING_WEIGHT = 30
_CONTROLS = """const controls = [...document.querySelectorAll("button:enabled, a")]
    .filter((one) => one.checkVisibility());
const label = (one) => one.getAttribute("aria-label") ?? one.textContent;"""
LABELS = f"() => {{ {_CONTROLS} return controls.map(label); }}"
# The server may take a button away at any moment, so finding and pressing it are one step.
PRESS = f"""([name, choice]) => {{ {_CONTROLS}
    const found = controls.filter((one) => label(one) === name);
    found[choice % found.length]?.click();
}}"""
CHOICES = [
    {"ladder": "go", "game": "chess"},
    {"ladder": "go", "stakes": "2", "game": "go", "option-size": "5"},
    {"ladder": "chess", "stakes": "2", "game": "chess", "colour": "white"},
    {"ladder": "go", "game": "chess", "clock": "5", "to": " link"},
]
"""What is chosen in a dialog, as far as it has these fields."""
CHOOSE = """(dialog, choices) => Object.entries(choices).forEach(([name, value]) => {
    const field = dialog.querySelector(`[name=${name}]`);
    if (field) Object.assign(field, { value }).dispatchEvent(new Event("change"));
})"""
PICK = """(cells) => cells.forEach((cell) => document.querySelector(`[data-cell="${cell}"]`)
    ?.dispatchEvent(new MouseEvent("click", { bubbles: true })))"""


class Walker:
    """One of the two people, who does whatever their page lets them do."""

    def __init__(self, name, visitor, cable, arena, dice):
        self.name, self.visitor, self.page, self.cable = name, visitor, visitor.page, cable
        self.arena, self.dice = arena, dice
        self.accounts, self.address = [], ""

    async def steps(self, other):
        """Returns the possible steps, each as its weight, its name, and what takes it."""
        if not self.cable.is_whole:
            return [(8, "mend", self.mend), (1, "pick", self.pick)]
        steps = [(1.5, "reload", self.page.reload), (1, "cut", self.cut)]
        for label in sorted(set(await self.page.evaluate(LABELS))):
            weight = CONFIRMING_WEIGHT if label.startswith("Really") else BUTTON_WEIGHTS.get(label)
            if weight and (label != "Log in" or self.accounts):
                steps.append((weight, label, lambda label=label: self.press(label)))
        if await self.page.locator(".room").is_visible():
            is_on_turn = await self.visitor.headline.text_content() == "Your move"
            steps += [(14 * is_on_turn, "move", self.move), (2, "pick", self.pick)]
            steps.append((1, "key p", lambda: self.visitor.keys("p")))
        if other.address not in ("", self.address):
            steps.append((4, "follow link", lambda: self.page.goto(self.home + other.address)))
        return steps

    @property
    def home(self):
        return f"{self.cable.address}/"

    async def cut(self):
        self.cable.cut()

    async def mend(self):
        self.cable.mend()

    async def pick(self):
        cell = self.dice.choice("ABCDEabcde") + self.dice.choice("12345")
        await self.page.evaluate(PICK, [cell])

    async def move(self):
        game = replayed(self.arena.get(f"games/{self.address.rpartition('/')[2]}"))
        await self.visitor.type(self.dice.choice(sorted(game.legal())))
        await self.page.get_by_label("Type a move").blur()

    async def press(self, label):
        await self.page.evaluate(PRESS, [label, self.dice.randrange(60)])
        dialog = self.visitor.dialog
        if not await dialog.count():
            return
        if label == "Sign up":
            self.accounts.append(f"{self.name}{len(self.accounts)}")
        if label in ("Sign up", "Log in"):
            await dialog.get_by_label("Name").fill(self.accounts[-1])
            await dialog.get_by_label("Password").fill(PASSWORD)
        await dialog.evaluate(CHOOSE, self.dice.choice(CHOICES))
        await dialog.locator("[type=submit]").press("Enter")
        await self.page.wait_for_selector("dialog [type=submit]:disabled", state="detached")
        await self.page.evaluate(PRESS, ["Close", 0])  # A refusal leaves the dialog open.

    async def faults(self):
        seen = await read_page(self.page)
        self.address = seen["address"].removesuffix("#")
        if self.cable.is_whole:
            return await asyncio.to_thread(disagreements, self.arena, seen)
        return {} if "out of reach" in seen["notice"] else {"notice": seen["notice"]}


async def settle(walkers, path):
    """Waits until both pages agree with the server."""
    deadline = time.monotonic() + PATIENCE
    await asyncio.sleep(0.05)
    while any(faults := [await walker.faults() for walker in walkers]):
        assert time.monotonic() < deadline, f"{faults} after {len(path)} steps: {path[-15:]}"
        await asyncio.sleep(0.1)


@pytest.mark.timeout(180 + 5 * STEPS)
async def test_both_pages_agree_with_the_server_after_every_step(arena, two):
    arena.open(settings=SETTINGS)
    dice, path = random.Random(SEED), []
    async with Cable(arena.web_port) as one, Cable(arena.web_port) as another:
        walkers = [
            Walker(name, visitor, cable, arena, dice)
            for name, visitor, cable in zip(("ann", "Bob"), two, (one, another), strict=True)
        ]
        for walker in walkers:
            await walker.page.goto(walker.home)
        await settle(walkers, path)
        for _ in range(STEPS):
            steps = [
                (weight, f"{walker.name}: {name}", take)
                for walker, other in (walkers, walkers[::-1])
                for weight, name, take in await walker.steps(other)
            ]
            [(_, name, take)] = dice.choices(steps, [weight for weight, *_ in steps])
            path.append(name)
            await take()
            await settle(walkers, path)
    print(*path, sep="\n")
