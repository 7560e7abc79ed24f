"""Names the points of a square board, and reads and writes the board as one word."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache

from turnwire.protocol.errors import Code, TurnwireError, shown

COLUMNS = "ABCDEFGHJKLMNOPQRSTUVWXYZ"
_RUN_OR_PIECE = re.compile(r"([0-9]{1,2})|(.)", re.DOTALL)


def bad_position(cause: str) -> TurnwireError:
    return TurnwireError(Code.BAD_POSITION, cause)


class Grid:
    """The geometry of one board size. A point is the kernels' number, rising in reading order."""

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
        """Returns the point at these distances from the top left corner."""
        return (down + 1) * (self.size + 1) + across + 1

    def place(self, point: int) -> tuple[int, int]:
        """Returns a point's distances down and across from the top left corner."""
        return divmod(point - self.point(0, 0), self.size + 1)

    def find(self, name: str) -> int | None:
        return self._points.get(name.lower()) if name.isascii() else None

    def sides(self, point: int) -> tuple[int, ...]:
        return self._sides[point]

    def spread(self, points: Iterable[int], joined: Callable[[int, int], bool]) -> set[int]:
        """Flood-fills from `points`, stepping between the neighbours that `joined` accepts."""
        reached = set(points)
        frontier = list(reached)
        for point in frontier:
            fresh = [p for p in self.sides(point) if p not in reached and joined(point, p)]
            reached.update(fresh)
            frontier += fresh
        return reached

    def within(self, points: set[int], steps: int) -> set[int]:
        """Returns the points that are at most `steps` steps from one of `points`."""
        for _ in range(steps):
            points = points.union(*map(self.sides, points))
        return points

    def parts(self, points: set[int]) -> list[set[int]]:
        """Returns the connected components of a set of points, in reading order."""
        parts, seen = [], set[int]()
        for point in sorted(points):
            if point not in seen:
                parts.append(self.spread([point], lambda _, other: other in points))
                seen |= parts[-1]
        return parts

    def star_lines(self) -> tuple[int, int, int]:
        """Returns the near, middle and far lines that have star points, counting from 0."""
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
        """Returns the rows from the top, joined by `/`, with a number for each empty run."""
        span = range(self.size)
        rows = (
            "".join(letters.get(self.point(down, across), ".") for across in span) for down in span
        )
        return re.sub(r"\.+", lambda run: str(len(run[0])), "/".join(rows))

    def read(self, diagram: str, pieces: str) -> dict[int, str]:
        """Returns the letter on each point of a diagram from `write`. A dot is also empty."""
        rows = diagram.split("/")
        if len(rows) != self.size:
            raise bad_position(f"the position has {len(rows)} rows, but the size is {self.size}")
        letters = {}
        for down, row in enumerate(rows):
            across = 0
            for run, letter in _RUN_OR_PIECE.findall(row[: 2 * self.size + 2]):
                if letter and letter != ".":
                    if letter not in pieces:
                        known = " ".join(pieces)
                        raise bad_position(f"{shown(letter)} is no piece; pieces: {known}")
                    letters[self.point(down, across)] = letter
                across += int(run or 1)
            if across != self.size or len(row) > 2 * self.size:
                name = self.rows[down]
                raise bad_position(f"row {name} must have {self.size} points: {shown(row)}")
        return letters


@cache
def grid(size: int, *, upper_case: bool) -> Grid:
    return Grid(size, upper_case)
