"""`python:` players in a tournament, where each has a process of its own."""

import pytest

from tests.clients.tournament.helpers import Event, turnwire

LEARNER, LOCKED = (f"python:tests.engine.driver.plugins:{name}" for name in ("Learner", "Locked"))


@pytest.fixture
def event(tmp_path):
    return Event(tmp_path / "event.db")


def test_one_that_cannot_be_made_again_forfeits(event, tmp_path, monkeypatch):
    monkeypatch.setenv("SABOTAGE", str(tmp_path / "lock"))
    event.run(LOCKED, "random", "--games", 2)
    assert event.endings == [("random", "crash")] * 2


def test_one_that_exits_as_it_is_imported_is_no_success(event, tmp_path, monkeypatch):
    (tmp_path / "quitter.py").write_text("import os\nos._exit(0)\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert "exited with status 0" in event.refusal("python:quitter:choose", "random")


def test_a_file_that_a_player_writes_can_be_declared(event, tmp_path):
    (book := tmp_path / "book.dat").touch()
    plan = LEARNER, "random", "--games", 6, "--player", 1, f"book={book}"
    assert "writes=FILE" in event.refusal(*plan)
    event.run(*plan, "--player", 1, f"writes={book}")
    assert [game.result.versions for game in event.games] == [(1, 1)] * 6


def test_a_long_secret_is_hidden_even_where_a_message_cuts_it_short(event, tmp_path):
    secret = "Zq8" + "abcdefghijklmnopqrstuvwxyz" * 3
    output = event.run(LEARNER, "random", "--games", 1, "--player", 1, f"api-key={secret}")
    turnwire("report", event.path, "--html", tmp_path / "page.html", "--details")
    assert event.endings == [("random", "illegal")]
    for text in (output.encode(), *(path.read_bytes() for path in tmp_path.iterdir())):
        assert secret[:8].encode() not in text
