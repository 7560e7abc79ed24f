"""Gives a board a canonical form, so that its rotations, mirrors and colour swaps agree."""

from functools import cache

from turnwire.engine.games.goban.game import enemy_of
from turnwire.engine.games.goban.grid import Grid

Turn = dict[int, int]
"""A symmetry maps each point to its image."""


def standard_form(colours: dict[int, int], grid: Grid) -> tuple[dict[int, int], list[Turn]]:
    """Returns the least of a board's 16 forms, and each symmetry that maps it back to the board."""
    forms = [
        (sorted((turn[p], enemy_of(c) if swapped else c) for p, c in colours.items()), turn)
        for turn in _turns(grid)
        for swapped in (False, True)
    ]
    first = min(form for form, _ in forms)
    ways_back = [{q: p for p, q in turn.items()} for form, turn in forms if form == first]
    return dict(first), ways_back


@cache
def _turns(grid: Grid) -> list[Turn]:
    last = grid.size - 1
    quarter = {p: grid.point(grid.place(p)[1], last - grid.place(p)[0]) for p in grid.names}
    mirror = {p: grid.point(*reversed(grid.place(p))) for p in grid.names}
    turns = [{p: p for p in grid.names}, mirror]
    while len(turns) < 8:
        turns.append({p: quarter[q] for p, q in turns[-2].items()})
    return turns
