"""Gives a board a canonical form, so that its rotations, mirrors and colour swaps agree."""

from functools import cache

from turnwire.engine.games.goban.game import enemy_of
from turnwire.engine.games.goban.grid import Grid

Symmetry = dict[int, int]
"""A symmetry maps each point to its image."""


def canonical_form(colours: dict[int, int], grid: Grid) -> tuple[dict[int, int], list[Symmetry]]:
    """Returns the least of a board's 16 forms, and each symmetry that maps it back to the board."""
    forms = [
        (sorted((image[p], enemy_of(c) if swapped else c) for p, c in colours.items()), image)
        for image in _symmetries(grid)
        for swapped in (False, True)
    ]
    first = min(form for form, _ in forms)
    ways_back = [{q: p for p, q in image.items()} for form, image in forms if form == first]
    return dict(first), ways_back


@cache
def _symmetries(grid: Grid) -> list[Symmetry]:
    last = grid.size - 1
    quarter = {p: grid.point(grid.place(p)[1], last - grid.place(p)[0]) for p in grid.names}
    mirror = {p: grid.point(*reversed(grid.place(p))) for p in grid.names}
    images = [{p: p for p in grid.names}, mirror]
    while len(images) < 8:
        images.append({p: quarter[q] for p, q in images[-2].items()})
    return images
