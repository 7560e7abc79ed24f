import pytest

from tests.tournament.helpers import Event


@pytest.fixture
def event(tmp_path):
    return Event(tmp_path / "event.db")
