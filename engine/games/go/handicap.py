"""Chooses the points for handicap stones."""

from turnwire.engine.games.goban.grid import Grid
from turnwire.protocol.errors import Code, TurnwireError


def fixed_points(grid: Grid, count: int) -> list[int]:
    """Returns the placement that GTP 2 prescribes."""
    if not 2 <= count <= _most_fixed(grid):
        allowed = f"2 to {_most_fixed(grid)} stones" if _most_fixed(grid) else "no stones"
        raise TurnwireError(Code.BAD_ARGUMENT, f"a fixed handicap on this board has {allowed}")
    near, middle, far = grid.star_lines()
    places = [(far, near), (near, far), (near, near), (far, far)]
    places += [(middle, near), (middle, far), (far, middle), (near, middle)]
    if count >= 5 and count % 2:
        places.insert(count - 1, (middle, middle))
    return [grid.point(*place) for place in places[:count]]


def free_points(grid: Grid, count: int) -> list[int]:
    """Returns the fixed placement as far as it goes, then the points with the most room."""
    if not 2 <= count < grid.size**2:
        message = f"a handicap on this board has 2 to {grid.size**2 - 1} stones"
        raise TurnwireError(Code.BAD_ARGUMENT, message)
    fixed = fixed_points(grid, min(count, _most_fixed(grid))) if _most_fixed(grid) else []
    places = {point: grid.place(point) for point in grid.names}
    # A point's room is its squared distance to a stone, or to the edge counted 1.5 times as far.
    room = {p: 2.25 * (min(*at, grid.size - 1 - max(at)) + 0.5) ** 2 for p, at in places.items()}
    chosen: list[int] = []
    for index in range(count):
        chosen.append(fixed[index] if index < len(fixed) else max(room, key=room.__getitem__))
        down, across = places[chosen[-1]]
        del room[chosen[-1]]
        for point in room:
            row, column = places[point]
            room[point] = min(room[point], (row - down) ** 2 + (column - across) ** 2)
    return chosen


def _most_fixed(grid: Grid) -> int:
    return 0 if grid.size < 7 else 9 if grid.size % 2 and grid.size > 7 else 4
