"""The rows of the pages. They give the processor time of Chromium and the server together."""

import atexit
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache

import psutil
from playwright.sync_api import Browser, Page, sync_playwright

from bench.programs import peer
from bench.survey.inputs import input_file
from bench.survey.interfaces import SERVE
from bench.survey.rows import Row, Timer
from bench.survey.servers import ARENA, started, web_address

_STEPS = 20
_TICK = 0.01
"""The system counts processor time in steps of so many seconds."""
_SEE = """(selector) => new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error(`${selector} has not appeared`)), 60_000);
    const drawn = () => requestAnimationFrame(() => setTimeout(resolve));
    const look = () => document.querySelector(selector) && (observer.disconnect(), drawn());
    const observer = new MutationObserver(look);
    observer.observe(document, { subtree: true, childList: true, attributes: true });
    look();
})"""
"""Resolves once a frame with such an element has been drawn."""
_COPY_SAVED_GAME = """(count) => {
    const key = Object.keys(localStorage).find((name) => name.includes(".games."));
    const [saved, id] = [localStorage[key], key.split(".").pop()];
    for (let n = 1; n < count; n++) localStorage[key + n] = saved.replaceAll(id, id + n);
}"""

Visit = Callable[[Page, str, int], float]
"""Takes a new tab, the site's address and the size, and returns the seconds."""


@cache
def _browser() -> Browser:
    playwright = sync_playwright().start()
    atexit.register(playwright.stop)
    program = peer("chromium-headless-shell")
    return playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])


@contextmanager
def _address(site: str, size: int) -> Iterator[str]:
    """Yields the address of a server's command, or of an input that is a folder of pages."""
    if " " not in site:
        yield input_file(site, size).as_uri()
        return
    with started(site, size) as server:
        yield web_address(server)


def _visiting(site: str, visit: Visit) -> Timer:
    def timer(size: int) -> float:
        with ExitStack() as stack:
            address = stack.enter_context(_address(site, size))
            page = stack.enter_context(_browser().new_context(reduced_motion="reduce")).new_page()
            return visit(page, address, size)

    return timer


def _until(page: Page, selector: str, action: Callable[[], object]) -> float:
    before = _milliseconds_by_process()
    action()
    page.evaluate(_SEE, selector)
    return max((_milliseconds_by_process() - before).total() / 1000, _TICK)


def _milliseconds_by_process() -> Counter[int]:
    """Returns the processor time of each of our descendants, other than Playwright's driver."""
    used = Counter[int]()
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            if not process.name().startswith("node"):
                used[process.pid] = round(1000 * sum(process.cpu_times()[:2]))
    return used


def _opening(path: str, selector: str) -> Visit:
    return lambda page, site, _: _until(page, selector, lambda: page.goto(site + path))


def _loading(page: Page, site: str, plies: int) -> float:
    page.goto(f"{site}#chess")
    page.get_by_role("button", name="Load").click()
    chooser, file = page.locator("input[type=file]"), input_file("long.pgn", plies)
    return _until(page, f'.room[data-ply="{plies}"]', lambda: chooser.set_input_files(file))


def _reloading(page: Page, site: str, plies: int) -> float:
    _loading(page, site, plies)
    return _until(page, f'.room[data-ply="{plies}"]', page.reload)


def _listing(page: Page, site: str, games: int) -> float:
    _loading(page, site, 100)
    page.goto(f"{site}/health")
    page.evaluate(_COPY_SAVED_GAME, games)
    return _opening("#/games", ".my-games li")(page, site, games)


def _stepping(arrive: Visit) -> Visit:
    """Returns a visit that times one step back, near the end of the game."""

    def visit(page: Page, site: str, plies: int) -> float:
        def step_back() -> None:
            for _ in range(_STEPS):
                page.keyboard.press("ArrowLeft")

        arrive(page, site, plies)
        shown = f".moves li:nth-child({(plies - _STEPS) // 2}) [aria-current]:last-child"
        return _until(page, shown, step_back) / _STEPS

    return visit


def _replaying_result(page: Page, site: str, _: int) -> float:
    page.goto(site)
    (result := page.locator(".results li button").first).wait_for()
    return _until(page, ".moves button", lambda: result.dispatch_event("click"))


def _following_player(page: Page, site: str, _: int) -> float:
    page.goto(f"{site}/index.html")
    path = page.locator("a[href^='players/']").first.get_attribute("href")
    return _opening(f"/{path}", "table")(page, site, 0)


def _row(name: str, size: int, unit: str, site: str, visit: Visit) -> Row:
    blank = _visiting("echo http", lambda page, site, _: _opening("", "body")(page, site, 0))
    return Row(name, size, unit, _visiting(site, visit), {"An empty page": blank})


_ARENA, _REPLAY = f"{ARENA} --db arena.db", _opening("/game.html#1", ".moves button")

ROWS = [
    _row("The board's lobby", 0, "", SERVE, _opening("", ".cards .card")),
    _row("The board: loading a game", 100, "plies", SERVE, _loading),
    _row("The board: opening it again", 100, "plies", SERVE, _reloading),
    _row("The board: a step back", 100, "plies", SERVE, _stepping(_loading)),
    _row("The board: My games", 30, "games", SERVE, _listing),
    _row("The arena's lobby", 2000, "games", _ARENA, _opening("", ".listing")),
    _row("The arena: a player", 2000, "games", _ARENA, _opening("#/player/p0", ".listing li")),
    _row("The arena: a game", 2000, "games", _ARENA,
         _opening(f"#/game/{0:016x}", ".moves button")),
    _row("A match's page", 10_000, "games", "turnwire report short.db --web-port 0",
         _opening("", ".results li")),
    _row("A match's page: a replay", 100, "plies", "turnwire report long.db --web-port 0",
         _replaying_result),
    _row("A queue's page", 1, "tests", "turnwire queue run tests --web-port 0",
         _opening("", "h2")),
    _row("The HTML report", 2000, "games", "short-site", _opening("/report.html", "table")),
    _row("A site's standings", 2000, "games", "short-site", _opening("/index.html", "table")),
    _row("A site: a player", 2000, "games", "short-site", _following_player),
    _row("A site: a replay", 100, "plies", "long-site", _REPLAY),
    _row("A site: a step back", 100, "plies", "long-site", _stepping(_REPLAY)),
]  # fmt: skip
