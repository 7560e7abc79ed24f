"""The survey of speeds stays complete. It is not run here, since it takes minutes."""

import re

import click

from bench.survey.__main__ import TABLES
from bench.survey.rows import Row, measure
from turnwire.cli import main


def test_every_command_has_a_row():
    names = "\n".join(row.name for rows in TABLES.values() for row in rows)
    timed = set(re.findall(r"^`(\w+)", names, re.MULTILINE))
    assert timed == set(main.list_commands(click.Context(main)))


def test_a_row_gives_both_sizes_beside_each_peer():
    peers = {"Slow": lambda size: size / 10, "Flat": lambda size: 0.002}
    assert list(measure(Row("Work", 100, "games", lambda size: size / 1000, peers), 0)) == [
        "| Work | 100 and 1,000 games | 0.1, 1 s | Slow | 10, 100 s | 100×, 100× |",
        "|  |  |  | Flat | 2, 2 ms | 0.02×, 0.002× |",
    ]
