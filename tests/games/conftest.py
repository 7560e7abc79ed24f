import pytest

from tests.plugin_game import plugin_installed


@pytest.fixture
def plugin(tmp_path):
    """The name of the example ruleset, which is installed for the test."""
    with plugin_installed(tmp_path) as name:
        yield name
