"""Lists the squares that a piece can reach, as the kernels' struct `Reach` has them."""

from collections.abc import Callable, Iterator
from typing import Any

from turnwire.engine.games.fairy.compiled.geometry import Region
from turnwire.engine.games.fairy.compiled.side_rules import SideRules
from turnwire.engine.games.fairy.guide.betza import BetzaMove, read_betza

Struct = dict[str, Any]
Zone = Callable[[Region], int]
"""Gives a region its number in the kernels' tables."""

_LONGEST_PATH = 10
_ON_DIAGONALS = {
    read_betza(straight): read_betza(slanting)
    for straight, slanting in (("W", "F"), ("R", "F2"), ("pR", "pB"), ("fsW", "fF"))
}
"""What each of janggi's pieces may also do on the diagonals of a palace."""
_FIRST_MOVES = {"K": "mfsN", "M": "mfD"}
"""The leaps that Cambodian chess allows an unmoved piece."""


def reaches_of(rules: SideRules, piece: str, zone: Zone) -> list[Struct]:
    """Returns a piece's reaches, in the order of their deltas."""
    # A king that would turn to stone may not capture, so it gives no check either.
    is_harmless = piece == "K" and rules.lists("petrifyOnCaptureTypes", piece)
    must_cross_river = piece == "P" and "crossedRegionWhite" in rules.table
    reaches: list[Struct] = []
    for movement, origins, targets, needs_gate in _movements(rules, piece):
        for delta, path in rules.board.ways(movement, rules.side):
            is_sideways = abs(delta) == 1
            starts = rules.region("crossedRegion") if must_cross_river and is_sideways else origins
            reach = {
                "delta": delta,
                "length": len(path),
                "path": path + [0] * (_LONGEST_PATH - len(path)),
                "hurdles": movement.hops,
                "origins": zone(starts),
                "targets": zone(targets),
                "moves": movement.moves,
                "captures": movement.captures and not is_harmless,
                "lands_behind": movement.hops and movement.reach == 1,
                "is_double_step": movement.is_initial,
                "needs_gate": needs_gate,
            }
            reaches.append(reach)
    return sorted(reaches, key=lambda reach: reach["delta"])


def _movements(rules: SideRules, piece: str) -> Iterator[tuple[BetzaMove, Region, Region, bool]]:
    """Yields each movement, where it may begin and end, and whether it must begin on a gate."""
    anywhere, targets = rules.board.everywhere, rules.range_of(piece, rules.side)
    for movement in rules.movements[piece]:
        origins = rules.region("doubleStepRegion", "*2") if movement.is_initial else anywhere
        yield movement, origins, targets, False
    if diagonals := rules.region("diagonalLines"):
        for movement in _ON_DIAGONALS.get(rules.movements[piece], ()):
            yield movement, diagonals, diagonals & targets, False
    if rules.table.get("cambodianMoves"):
        for movement in read_betza(_FIRST_MOVES.get(piece, "")):
            yield movement, anywhere, targets, True
