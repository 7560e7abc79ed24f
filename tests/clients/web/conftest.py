import json
import shutil

import pytest
import pytest_asyncio
from playwright.async_api import async_playwright

from tests.clients.web.visitor import PATIENCE_MS, Visitor
from tests.plugin_game import plugin_environment
from tests.support import program, serving

DESKTOP = {"width": 1280, "height": 720}
PHONE = {"width": 360, "height": 740}
FLAGS = ["--disable-gpu", "--disable-software-rasterizer", "--disable-background-networking"]


@pytest.fixture(scope="session")
def address(tmp_path_factory):
    with serving("--web-port", "0", env=plugin_environment(tmp_path_factory.mktemp("web"))) as one:
        yield one.read_web_address()


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def windows():
    """Opens a desktop window and a phone's. Tests share them, since a new tab is far cheaper."""
    chromium = shutil.which("chromium-headless-shell") or program("chromium")  # lighter first
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium, args=FLAGS)
        desktop = await browser.new_context(viewport=DESKTOP)
        phone = await browser.new_context(viewport=PHONE, has_touch=True)
        for context in (desktop, phone):
            context.set_default_timeout(PATIENCE_MS)
            await context.new_page()  # keeps the window open
        yield {"mouse": desktop, "keys": desktop, "touch": phone}


@pytest_asyncio.fixture(loop_scope="session")
async def visit(windows, address):
    """Opens the page, at the stored game if one is given. Any console error fails the test."""
    visitors = []

    async def visit(storage=None, hand="mouse", at=address, motion="reduce"):
        page = await windows[hand].new_page()
        visitors.append(Visitor(page, hand))
        await page.emulate_media(reduced_motion=motion)
        await page.add_init_script(
            f"""if (location.host && !sessionStorage.seeded) {{
                sessionStorage.seeded = true;
                localStorage.clear();
                Object.assign(localStorage, {json.dumps(storage or {})});
            }}"""
        )
        await page.goto(at + "".join(f"#{name.split('.')[-1]}" for name in storage or {}))
        if storage:
            await page.locator(".room[data-ply]").wait_for()
        return visitors[-1]

    yield visit
    for visitor in visitors:
        if not visitor.page.is_closed():
            await visitor.page.goto("about:blank")  # The page saves now, not during the next test.
            await visitor.page.close()
    assert [error for visitor in visitors for error in visitor.errors] == []
