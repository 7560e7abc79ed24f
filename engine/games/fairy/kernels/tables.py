"""Holds a variant's rules in the form that the other kernels read. `Rulebook` fills it in."""

from typing import TYPE_CHECKING, Any

import cython

if not cython.compiled:
    from turnwire.engine.games.fairy.kernels import layout as v


class VariantTables:
    """Each dictionary that it is given has the fields of a struct in `layout.pxd`."""

    if TYPE_CHECKING:
        rules: v.Rules

    def __init__(self) -> None:
        self.reach_count = 1  # so that 0 means no reach
        self.zones: dict[frozenset[int], int] = {frozenset(): 0}

    def zone(self, squares: frozenset[int]) -> int:
        """Returns the number of a set of squares."""
        if squares not in self.zones:
            assert len(self.zones) < v.MOST_ZONES
            for square in squares:
                assert 0 <= square < v.CELLS
                self.rules.zones[len(self.zones)][square] = True
            self.zones[squares] = len(self.zones)
        return self.zones[squares]

    def set_switches(self, switches: Any, squares: list[int]) -> None:
        self.rules.has, self.rules.square_count = switches, len(squares)
        for index, square in enumerate(squares):
            self.rules.squares[index] = square

    def add_piece(self, piece: cython.int, behaviour: Any, reaches: list[Any]) -> None:
        first, end = self.reach_count, self.reach_count + len(reaches)
        assert v.WALL < piece < v.PIECES and end < v.MOST_REACHES
        self.rules.pieces[piece] = behaviour | {"first_reach": first, "end_reach": end}
        self.reach_count = end
        if not piece & 1:
            self.rules.kinds[self.rules.kind_count] = piece
            self.rules.kind_count += 1
        for index in range(end - 1, first - 1, -1):
            self.rules.reaches[index] = reaches[index - first]
            self.rules.first_with_delta[piece][v.CELLS + self.rules.reaches[index].delta] = index
