import pytest

from tests.server.arena.rig import ArenaProcess

ROOMY = """
[arena]
house = false
absence = 0.5
[arena.ladders.chess]
[arena.limits]
per-address = 1000
"""


@pytest.fixture
def arena(tmp_path):
    with ArenaProcess(tmp_path) as one:
        yield one
    assert not (tmp_path / "log").exists() or "Traceback" not in one.log, one.log


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    with ArenaProcess(tmp_path_factory.mktemp("arena")) as one:
        yield one.open(settings=ROOMY)
    assert "Traceback" not in one.log, one.log
