import pytest
import pytest_asyncio
from playwright.async_api import async_playwright

from tests.plugin_game import plugin_environment
from tests.support import program, serving
from tests.web.visitor import PATIENCE_MS, Visitor

DESKTOP = {"width": 1280, "height": 720}
PHONE = {"width": 360, "height": 740}
NO_GPU = ["--disable-gpu", "--disable-software-rasterizer"]


@pytest.fixture(scope="session")
def address(tmp_path_factory):
    with serving("--web-port", "0", env=plugin_environment(tmp_path_factory.mktemp("web"))) as one:
        yield one.read_web_address()


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def browser():
    chromium = program("chromium")
    async with async_playwright() as playwright:
        yield await playwright.chromium.launch(executable_path=chromium, args=NO_GPU)


@pytest_asyncio.fixture(loop_scope="session")
async def visit(browser, address):
    """Opens the page, at the stored game if one is given. Any console error fails the test."""
    visitors = []

    async def visit(storage=None, hand="mouse", at=address, motion="reduce"):
        items = [{"name": name, "value": value} for name, value in (storage or {}).items()]
        context = await browser.new_context(
            viewport=PHONE if hand == "touch" else DESKTOP,
            has_touch=hand == "touch",
            reduced_motion=motion,
        )
        context.set_default_timeout(PATIENCE_MS)
        await context.add_init_script(
            f"for (const item of {items}) localStorage[item.name] ??= item.value"
        )
        visitor = Visitor(await context.new_page(), hand)
        visitors.append(visitor)
        await visitor.page.goto(at + "".join(f"#{i['name'].split('.')[-1]}" for i in items))
        if storage:
            await visitor.page.locator(".room[data-ply]").wait_for()
        return visitor

    yield visit
    for visitor in visitors:
        await visitor.page.context.close()
    assert [error for visitor in visitors for error in visitor.errors] == []
