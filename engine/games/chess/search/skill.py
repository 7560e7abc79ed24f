"""Weakens play by searching several moves shallowly, and then choosing among them at random."""

import math
from collections.abc import Sequence
from random import Random

from turnwire.engine.games.chess.search.worker import MATE
from turnwire.engine.search.searcher import FULL_SKILL
from turnwire.protocol.values import Limit, Line


def handicapped(limit: Limit, skill: int) -> Limit:
    depth = 1 + skill // 2
    lines = max(limit.lines, 3 + (FULL_SKILL - skill) ** 2 // 16)
    return limit._replace(depth=min(depth, limit.depth or depth), lines=lines)


def worth(line: Line) -> int:
    """Returns a line's score on a scale that also ranks mates."""
    if line.mate is None:
        return line.score or 0
    return MATE - line.mate if line.mate > 0 else -MATE - line.mate


def choose(lines: Sequence[Line], skill: int, random: Random) -> Line:
    """Picks a line at random. Its odds fall by a factor of e for each `tolerance` that it loses."""
    tolerance = 5 + (FULL_SKILL - skill) ** 3 / 25
    best = max(map(worth, lines))
    return random.choices(lines, [math.exp((worth(line) - best) / tolerance) for line in lines])[0]
