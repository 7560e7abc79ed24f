"""The tournament's page, on a real match."""

import re
import subprocess
from contextlib import contextmanager

import pytest
from aiohttp import web
from aiohttp.test_utils import TestClient, TestServer
from playwright.async_api import expect

from tests.clients.web.inspection import SMALL_PHONE, inspect
from tests.support import TURNWIRE
from turnwire.cli.match_page import serve_match_page
from turnwire.clients.reports.event.report import EventReport
from turnwire.clients.tournament.feed import Feed
from turnwire.clients.tournament.running.summary import plan_event
from turnwire.clients.tournament.store.event_store import EventStore
from turnwire.clients.web.match import MatchPage

pytestmark = pytest.mark.asyncio(loop_scope="session")

HOSTILE = "<img/src/onerror>"
LONG_NAME = "Wolfgang-Amadeus-" + "W" * 15
GATED_BOT = """import os, time

moves = 0


def choose(game, limit):
    global moves
    moves += len(game.history) > 1
    while moves > 1 and not os.path.exists({gate!r}):
        time.sleep(0.05)
    return game.legal()[0]
"""


@contextmanager
def showing(*arguments, to_its_end=False):
    command = [TURNWIRE, *map(str, arguments), "--web-port", "0"]
    how = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, **how) as process:
        try:
            yield next(url[0] for line in process.stdout if (url := re.search(r"http://\S+", line)))
            if to_its_end:
                process.communicate()
        finally:
            process.terminate()


async def test_a_running_match_shows_boards_table_and_sprt(visit, tmp_path):
    players = ["builtin", "builtin", "--player", 1, f"name={HOSTILE}"]
    terms = ["--ruleset", "belife size=5 max-plies=12", "--move-time", 0.05, "--margin", 30]
    terms += ["--games", 2000, "--sprt", "0,1", "--out", tmp_path / "match.db"]
    with showing("match", *players, *terms) as address:
        you = await visit(at=address)
        await expect(you.page.locator(".boards .piece").first).to_be_attached()
        await expect(you.page.get_by_role("rowheader", name=HOSTILE)).to_be_visible()
        await expect(you.page.locator(".verdict")).to_contain_text("LLR")
        await expect(you.page.locator(".results li").first).to_contain_text(HOSTILE)
        await expect(you.page.locator("img")).to_have_count(0)
        drawn = "async (t) => (await import('/assets/dom.js')).h('b', {title: t}, t).outerHTML"
        assert await you.page.evaluate(drawn, "a\u202e\u2067z") == '<b title="az">az</b>'
        await you.page.close()


async def test_the_graph_takes_each_score_from_its_movers_side(visit, tmp_path):
    store, book = tmp_path / "match.db", tmp_path / "queen-up.epd"
    book.write_text("rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -\n")
    terms = ["--ruleset", "chess", "--depth", "2", "--openings", book, "--max-plies", "6"]
    match = [TURNWIRE, "match", "builtin", "builtin", *terms, "--games", "1", "--out", store]
    subprocess.run(match, check=True, capture_output=True)
    with showing("report", store) as address:
        you = await visit(at=address)
        await you.page.locator(".results li button").first.click()
        curve = await you.page.locator(".replay .curve").get_attribute("d")
        heights = [float(y) for y in re.findall(r"\d+\.\d", curve)]
        assert len(heights) == 6
        assert max(heights) < 30  # White's side is the top
        await you.page.close()


async def test_a_stored_game_is_replayed(visit, tmp_path):
    store = tmp_path / "match.db"
    terms = ["--ruleset", "chess", "--nodes", "1", "--random-plies", "2", "--max-plies", "6"]
    match = [TURNWIRE, "match", "random", "random", *terms, "--games", "2", "--out", store]
    subprocess.run(match, check=True, capture_output=True)
    with showing("report", store) as address:
        you = await visit(at=address)
        await expect(you.page.locator(".event")).to_contain_text("2 of 2 games · finished")
        await you.page.locator(".results li button").first.click()
        await expect(you.moves).to_have_count(6)
        await you.keys("Home")
        await expect(you.page.locator('[aria-label*="last move"]')).to_have_count(0)
        await you.keys("ArrowRight")
        await expect(you.moves.first).to_have_attribute("aria-current", "true")
        refused = await you.page.request.get(f"{address}/match/live", headers={"Host": "a.test"})
        assert refused.status == 403
        await you.page.close()


async def test_results_are_in_plain_words_and_a_replay_outlasts_its_server(visit, tmp_path):
    swiss, puzzles = tmp_path / "swiss.db", tmp_path / "puzzles.db"
    terms = ["--ruleset", "go size=3", "--format", "swiss", "--rounds", "1", "--out", swiss]
    subprocess.run([TURNWIRE, "match", *["random"] * 3, *terms], check=True, capture_output=True)
    terms = ["--ruleset", "five-elements level=30", "--games", "1", "--max-plies", "1"]
    match = [TURNWIRE, "match", "random", *terms, "--out", puzzles]
    subprocess.run(match, check=True, capture_output=True)
    with showing("report", puzzles) as address:
        you = await visit(at=address)
        await expect(you.page.locator(".results li")).to_contain_text("Level 30: randomNot solved")
        await you.page.close()
    with showing("report", swiss) as address:
        you = await visit(at=address)
        await expect(you.page.get_by_role("region", name="Table")).to_contain_text("such byes")
        await expect(you.page.locator(".results li").first).to_contain_text(
            re.compile(r"\d wins|m wins")
        )
        await you.page.locator(".results li button").first.click()
        await expect(you.moves.first).to_be_visible()
    await you.moves.first.click()
    await expect(you.moves.first).to_have_attribute("aria-current", "true")
    await you.page.close()
    you.errors[:] = [error for error in you.errors if "ERR_CONNECTION" not in error]


async def test_a_page_says_how_to_see_the_games_that_were_not_copied(visit, tmp_path, monkeypatch):
    store, feed = tmp_path / "match.db", Feed()
    terms = ["--ruleset", "chess", "--max-plies", "2", "--games", "160", "--out", store]
    subprocess.run([TURNWIRE, "match", "random", "random", *terms], check=True, capture_output=True)
    with EventStore.read(store) as stored:
        report = EventReport(stored)
        events = plan_event(report.plan), {"event": "result", "game": 160}, report.summary
    monkeypatch.setattr("turnwire.clients.web.match._COPY_SHARE", 0)
    monkeypatch.setattr("turnwire.clients.web.match._MOST_COPY_SECONDS", 600)
    async with serve_match_page(store, 0, feed) as address:
        for event in events:
            feed.publish(event)
        you = await visit(at=address)
        await expect(you.page.locator(".results li")).to_have_count(10)
    await you.press("Earlier")
    games = you.page.locator(".results li button")
    await expect(games).to_have_count(50)
    await games.nth(39).click()  # This is the 50th game from the end.
    await expect(you.moves).to_have_count(2)
    for control in (games.nth(40), you.page.get_by_role("button", name="Earlier")):
        await you.press("Close")
        await control.click()
        await expect(you.dialog).to_contain_text(f"--web-port {address.rpartition(':')[2]}")
    await you.page.close()
    you.errors[:] = [error for error in you.errors if "ERR_CONNECTION" not in error]


async def test_a_match_waits_for_nothing_once_its_page_has_been_closed(tmp_path):
    page, app = MatchPage(tmp_path / "match.db"), web.Application()
    page.add_routes(app)
    page.listener({"event": "result", "game": 1})
    async with TestClient(TestServer(app)) as client:
        await client.get("/match/live")
        await (await client.ws_connect("/match/ending")).close()
        await client.get("/match/live")
        with pytest.raises(StopIteration):
            page.hand_over().send(None)


async def test_a_match_is_followed_and_its_games_open_after_the_end(visit, tmp_path, monkeypatch):
    """The first player waits for a file in its second game, so the page sees the match run."""
    monkeypatch.chdir(tmp_path)
    bot, gate = tmp_path / "gated.py", tmp_path / "gate"
    bot.write_text(GATED_BOT.format(gate=str(gate)), encoding="utf-8")
    players = ["python:gated:choose", "random", "random", "--player", 1, f"name={LONG_NAME}"]
    terms = ["--ruleset", "belife size=5 max-plies=4", "--move-time", 100, "--games", 2]
    terms += ["--concurrency", 1, "--out", tmp_path / "match.db"]
    with showing("match", *players, *terms, to_its_end=True) as address:
        you = await visit(at=address, hand="touch")
        await you.page.set_viewport_size(SMALL_PHONE)
        await expect(you.page.locator(".event")).to_contain_text(re.compile("[1-5] of 6 games"))
        await expect(you.page.locator(".boards .board")).to_be_visible()
        await inspect(you.page, "match-running")
        gate.touch()
    await expect(you.page.locator(".event")).to_contain_text("6 of 6 games · finished")
    await inspect(you.page, "match-ended")
    await you.page.locator(".results li button").last.tap()
    await expect(you.moves).to_have_count(4)
    await you.press("First position")
    await expect(you.dialog.locator(".board .piece")).to_have_count(0)
    await inspect(you.page, "match-replay")
    await you.page.close()
    you.errors[:] = [error for error in you.errors if "ERR_CONNECTION" not in error]
