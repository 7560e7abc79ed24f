"""A release's surface only grows, and a search changes only on purpose."""

import subprocess
from pathlib import Path

import pytest

from tests.released.surface import facts
from tests.support import TURNWIRE

SIGNATURE = {
    "go size=9": 20_000,
    "go size=19": 4_000,
    "belife size=9": 12_000,
    "chess": 61_693,
    "asymmetric-chess white=elf black=orc": 72_289,
    "five-elements level=52": 132_258,
}
"""A commit that changes a search states the new total in its message, as `Bench: N`."""
MONTE_CARLO_MOVES = {
    "go size=9": "C5 G4 F7 C3",
    "go size=19": "C4 B3 O16 O15",
    "belife size=9": "G@f7 C@c5 C@g4 C@f3",
}
"""These searches spend whatever they are allowed, so only their moves show a change."""


@pytest.mark.parametrize(
    "release", sorted(Path(__file__).parent.glob("*.txt")), ids=lambda p: p.stem
)
def test_all_that_was_released_still_holds(release):
    released = set(release.read_text(encoding="utf-8").splitlines())
    assert len(released) > 500
    assert sorted(released - set(facts())) == []


def test_the_searches_keep_their_signature():
    printed = subprocess.run([TURNWIRE, "bench"], capture_output=True, text=True, check=True).stdout
    _, *rows, total = printed.splitlines()
    readings = {row[:38].strip(): row[38:].split() for row in rows}
    assert {ruleset: int(words[0]) for ruleset, words in readings.items()} == SIGNATURE
    assert {name: " ".join(readings[name][3:]) for name in MONTE_CARLO_MOVES} == MONTE_CARLO_MOVES
    assert total == f"Nodes searched: {sum(SIGNATURE.values())}"
