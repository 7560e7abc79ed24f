import pytest

from tests.server.arena.rig import Venue

ROOMY = """
[arena]
house = false
absence = 0.5
[arena.ladders.chess]
[arena.limits]
per-address = 1000
"""


@pytest.fixture
def venue(tmp_path):
    with Venue(tmp_path) as one:
        yield one
    assert not (tmp_path / "log").exists() or "Traceback" not in one.log, one.log


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    with Venue(tmp_path_factory.mktemp("arena")) as one:
        yield one.open(settings=ROOMY)
    assert "Traceback" not in one.log, one.log
