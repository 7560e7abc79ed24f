"""The squares of a variant's board, and where its pieces can reach from them."""

from collections.abc import Iterator
from typing import NamedTuple

from turnwire.engine.games.fairy.guide.betza import BetzaMove, Offset, lame_path
from turnwire.engine.games.fairy.kernels.spelling import SQUARES
from turnwire.engine.games.fairy.notation import read_layout

Region = frozenset[int]
_STRIDE = SQUARES["a2"]


class Way(NamedTuple):
    """One square that a movement reaches, and those before it, as differences of squares."""

    delta: int
    path: list[int]


class BoardGeometry:
    def __init__(self, fen: str) -> None:
        layout = read_layout(fen)
        self.columns, self.rows = layout.columns, layout.rows
        self.squares = [SQUARES[file + rank] for rank in self.rows[::-1] for file in self.columns]
        self.everywhere = frozenset(self.squares)
        self._regions: dict[tuple[str, int], Region] = {}

    def region(self, cells: str, side: int = 0) -> Region:
        """Returns a list of cells such as `a1 *8`, mirrored if it is wanted for Black (1)."""
        if (cells, side) not in self._regions:
            ranks = self.rows if side else self.rows[::-1]
            self._regions[cells, side] = frozenset(
                SQUARES[file + rank]
                for pattern in cells.split()
                for file in self.columns
                for own_rank, rank in enumerate(ranks, 1)
                if pattern in ("*", f"*{own_rank}", f"{file}{own_rank}")
            )
        return self._regions[cells, side]

    def ways(self, movement: BetzaMove, side: int) -> Iterator[Way]:
        """Yields each way of a movement that fits the board. Black's are turned about."""

        def delta(offset: Offset) -> int:
            return (offset[0] + _STRIDE * offset[1]) * (-1 if side else 1)

        for right, ahead in movement.offsets:
            lame = lame_path((right, ahead)) if movement.is_lame else []
            count = 1 + movement.hops
            while abs(right) * count < len(self.columns) and abs(ahead) * count < len(self.rows):
                if count > movement.reach and not movement.hops:
                    break
                path = [*lame, *((right * step, ahead * step) for step in range(1, count))]
                yield Way(delta((right * count, ahead * count)), list(map(delta, path)))
                count += 1
