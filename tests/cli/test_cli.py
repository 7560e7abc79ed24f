"""What holds for every command."""

import click
import pytest
from click.testing import CliRunner

from turnwire.cli import main

COMMANDS = main.list_commands(click.Context(main))


@pytest.mark.parametrize("name", COMMANDS)
def test_help_and_an_unknown_flag(name):
    shown = CliRunner().invoke(main, [name, "--help"], catch_exceptions=False)
    assert shown.exit_code == 0 and f" {name} [OPTIONS]" in shown.output
    refused = CliRunner().invoke(main, [name, "--no-such-flag"], catch_exceptions=False)
    assert refused.exit_code == 2 and "--no-such-flag" in refused.stderr


@pytest.mark.parametrize("seconds", ["nan", "inf", "-1", "soon"])
@pytest.mark.parametrize(
    "line", ["check random --timeout", "play --move-time", "solve 1 --time", "levels check --time"]
)
def test_seconds_are_a_finite_number(line, seconds):
    result = CliRunner().invoke(main, [*line.split(), seconds], catch_exceptions=False)
    assert result.exit_code == 1 and f"{line.split()[-1]} must be a number" in result.stderr
