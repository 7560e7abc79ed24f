import pytest

from tests.clients.tournament.helpers import Event
from turnwire.clients.tournament.running.board import LocalBoard


@pytest.fixture
def event(tmp_path):
    return Event(tmp_path / "event.db")


@pytest.fixture
def move_times(monkeypatch, skip_ahead):
    """The seconds that each move takes, by its player's name, for a test to fill in.

    The boards of this process see no other time pass, however long an engine really takes.
    """
    seconds, spent, timed = {}, [], LocalBoard.timed

    async def charged(board, search):
        spent.append(seconds.get(board.contest.players[board.contest.turn], 0))
        skip_ahead(spent[-1])
        return await search

    monkeypatch.setattr(LocalBoard, "timed", lambda b, search: timed(b, charged(b, search)))
    for module in ("board", "flag"):
        name = f"turnwire.clients.tournament.running.{module}.perf_counter"
        monkeypatch.setattr(name, lambda: sum(spent, 1.0))
    monkeypatch.setattr("turnwire.engine.driver.stalls.perf_counter", lambda: 1.0)
    return seconds
