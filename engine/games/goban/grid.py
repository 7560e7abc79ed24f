"""The names of a square board's points, and the board as one word."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache

from turnwire.protocol.errors import Code, TurnwireError, shown

COLUMNS = "ABCDEFGHJKLMNOPQRSTUVWXYZ"
_RUN_OR_PIECE = re.compile(r"([0-9]{1,2})|(.)", re.DOTALL)


def bad_position(cause: str) -> TurnwireError:
    return TurnwireError(Code.BAD_POSITION, cause)


class Grid:
    """Points are the kernels' numbers, which rise in reading order."""

    def __init__(self, size: int, upper_case: bool) -> None:
        self.size = size
        self.columns = list(COLUMNS[:size] if upper_case else COLUMNS[:size].lower())
        self.rows = [str(row) for row in range(size, 0, -1)]
        self.names = {
            self.point(down, across): column + row
            for down, row in enumerate(self.rows)
            for across, column in enumerate(self.columns)
        }
        self._points = {name.lower(): point for point, name in self.names.items()}
        steps = (-size - 1, -1, 1, size + 1)
        self._sides = {
            point: tuple(point + step for step in steps if point + step in self.names)
            for point in self.names
        }

    def point(self, down: int, across: int) -> int:
        """The point so many steps from the top left corner."""
        return (down + 1) * (self.size + 1) + across + 1

    def place(self, point: int) -> tuple[int, int]:
        """The inverse of `point`."""
        return divmod(point - self.point(0, 0), self.size + 1)

    def find(self, name: str) -> int | None:
        return self._points.get(name.lower()) if name.isascii() else None

    def sides(self, point: int) -> tuple[int, ...]:
        return self._sides[point]

    def spread(self, points: Iterable[int], joined: Callable[[int, int], bool]) -> set[int]:
        """These points, and all that they reach by steps between `joined` neighbours."""
        reached = set(points)
        frontier = list(reached)
        for point in frontier:
            fresh = [p for p in self.sides(point) if p not in reached and joined(point, p)]
            reached.update(fresh)
            frontier += fresh
        return reached

    def within(self, points: set[int], steps: int) -> set[int]:
        """These points, and all that lie up to so many steps from one of them."""
        for _ in range(steps):
            points = points.union(*map(self.sides, points))
        return points

    def parts(self, points: set[int]) -> list[set[int]]:
        """The connected parts of a set of points, in reading order."""
        parts, seen = [], set[int]()
        for point in sorted(points):
            if point not in seen:
                parts.append(self.spread([point], lambda _, other: other in points))
                seen |= parts[-1]
        return parts

    def star_lines(self) -> tuple[int, int, int]:
        """The near, middle and far lines that star points stand on, from 0."""
        near = 3 if self.size >= 12 else 2
        return near, self.size // 2, self.size - 1 - near

    def stars(self) -> list[int]:
        if self.size < 7:
            return []
        near, middle, far = self.star_lines()
        lines = (near, middle, far) if self.size % 2 and self.size >= 15 else (near, far)
        centre = {self.point(middle, middle)} if self.size % 2 else set()
        return sorted({self.point(down, across) for down in lines for across in lines} | centre)

    def write(self, letters: Mapping[int, str]) -> str:
        """Rows from the top, joined by `/`, with a number for each run of empty points."""
        span = range(self.size)
        rows = (
            "".join(letters.get(self.point(down, across), ".") for across in span) for down in span
        )
        return re.sub(r"\.+", lambda run: str(len(run[0])), "/".join(rows))

    def read(self, diagram: str, pieces: str) -> dict[int, str]:
        """The letters in what `write` wrote. A dot is an empty point too."""
        rows = diagram.split("/")
        if len(rows) != self.size:
            raise bad_position(f"the position has {len(rows)} rows, but the size is {self.size}")
        letters = {}
        for down, row in enumerate(rows):
            across = 0
            for run, letter in _RUN_OR_PIECE.findall(row[: 2 * self.size + 2]):
                if letter and letter != ".":
                    if letter not in pieces:
                        raise bad_position(
                            f"{shown(letter)} is no piece; pieces: {' '.join(pieces)}"
                        )
                    letters[self.point(down, across)] = letter
                across += int(run or 1)
            if across != self.size or len(row) > 2 * self.size:
                raise bad_position(
                    f"row {self.rows[down]} must have {self.size} points: {shown(row)}"
                )
        return letters


@cache
def grid(size: int, *, upper_case: bool) -> Grid:
    return Grid(size, upper_case)
