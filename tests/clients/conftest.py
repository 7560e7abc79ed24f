import pytest

from tests.clients.tournament.helpers import Event
from turnwire.engine.driver.local import LocalDriver


@pytest.fixture
def event(tmp_path):
    return Event(tmp_path / "event.db")


@pytest.fixture
def move_times(monkeypatch, skip_ahead):
    """The seconds that each move takes, by its player's name, for a test to fill in.

    The drivers of this process see no other time pass, however long an engine really takes.
    """
    seconds, spent, timed = {}, [], LocalDriver._timed

    async def charged(driver, search):
        spent.append(seconds.get(driver.contest.players[driver.contest.turn], 0))
        skip_ahead(spent[-1])
        return await search

    monkeypatch.setattr(LocalDriver, "_timed", lambda d, search: timed(d, charged(d, search)))
    for module in ("local", "timer"):
        clock = f"turnwire.engine.driver.{module}.perf_counter"
        monkeypatch.setattr(clock, lambda: sum(spent, 1.0))
    monkeypatch.setattr("turnwire.engine.driver.stalls.perf_counter", lambda: 1.0)
    return seconds
