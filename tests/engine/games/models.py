"""Go and Belife as their rules read, slowly and with no thought for the kernels.

A cell is (rows from the top, columns from the left), so sorting gives reading order.
"""

from copy import copy
from functools import cache
from itertools import product

COLUMNS = "abcdefghjklmnopqrstuvwxyz"
SIDES = ((-1, 0), (1, 0), (0, -1), (0, 1))
CORNERS = ((-1, -1), (-1, 1), (1, -1), (1, 1))
OTHER = {"black": "white", "white": "black"}


@cache
def neighbours(size, cell, steps):
    cells = [(cell[0] + down, cell[1] + across) for down, across in steps]
    return [c for c in cells if min(c) >= 0 and max(c) < size]


class Model:
    """An immutable position. `after` returns the next one, or None for an illegal move."""

    def __init__(self, size):
        self.size = size
        self.cells = list(product(range(size), repeat=2))
        self.colours = {}
        self.turn = "black"
        self.passes = 0
        self.lost = {"black": 0, "white": 0}
        self.past = ()

    def name(self, cell):
        return f"{COLUMNS[cell[1]]}{self.size - cell[0]}"

    def around(self, cell, steps=SIDES):
        return neighbours(self.size, cell, steps)

    def region(self, cell):
        """Returns the connected cells that are like this one, and what borders them."""
        found, borders = [cell], set()
        for member in found:
            for other in self.around(member):
                if self.colours.get(other) != self.colours.get(cell):
                    borders.add(self.colours.get(other))
                elif other not in found:
                    found.append(other)
        return found, borders

    def smothered(self, colour):
        unseen, found = {c for c in self.colours if self.colours[c] == colour}, []
        while unseen:
            group, borders = self.region(unseen.pop())
            unseen -= set(group)
            found += [] if None in borders else group
        return found

    def capture(self, colour):
        taken = self.smothered(colour)
        self.colours = {c: owner for c, owner in self.colours.items() if c not in taken}
        self.lost = {**self.lost, colour: self.lost[colour] + len(taken)}
        return taken

    def enclosed(self, colour):
        return sum(c not in self.colours and self.region(c)[1] == {colour} for c in self.cells)

    def successor(self, passing=False):
        new = copy(self)
        new.turn, new.past = OTHER[self.turn], (*self.past, self)
        new.passes = self.passes + 1 if passing else 0
        return new

    def options(self):
        """Returns the position after each legal move."""
        if self.over:
            return {}
        tried = {**dict(self.tries()), "pass": self.successor(passing=True)}
        return {move: new for move, new in tried.items() if new}


class GoModel(Model):
    def __init__(self, size, rules):
        super().__init__(size)
        self.rules = rules

    @property
    def over(self):
        return self.passes >= 2

    def tries(self):
        return ((self.name(c).upper(), self.place(c)) for c in self.cells if c not in self.colours)

    def place(self, cell):
        new = self.successor()
        new.colours = {**self.colours, cell: self.turn}
        new.capture(new.turn)
        if new.capture(self.turn) and self.rules not in ("tromp-taylor", "new-zealand"):
            return None
        barred = self.past[-1:] if self.rules == "japanese" else new.past
        if self.rules in ("aga", "new-zealand"):
            barred = [self, *(old for old in new.past if old.turn == new.turn)]
        return None if any(old.colours == new.colours for old in barred) else new

    def area(self, colour):
        return self.enclosed(colour) + list(self.colours.values()).count(colour)


class BelifeModel(Model):
    def __init__(self, size, max_plies):
        super().__init__(size)
        self.max_plies = max_plies
        self.kinds = {}
        self.enterprises = []

    @property
    def over(self):
        return self.passes >= 2 or 0 < self.max_plies <= len(self.past)

    def score(self, colour):
        own = sum(self.colours[min(members)] == colour for members in self.enterprises)
        return self.enclosed(colour) + 3 * own - self.lost[colour]

    def is_free(self, cell):
        return not any(cell in members for members in self.enterprises)

    def connected(self, cells):
        found = [min(cells)]
        for cell in found:
            found += [
                c for c in self.around(cell, SIDES + CORNERS) if c in cells and c not in found
            ]
        return len(found) == len(cells)

    def qualifying(self, colour):
        free = {c for c in self.colours if self.colours[c] == colour and self.is_free(c)}
        sets = {frozenset([cell]) for cell in free}
        for _ in range(4):
            sets = {
                cells | {other}
                for cells in sets
                for cell in cells
                for other in free.intersection(self.around(cell, SIDES + CORNERS))
                if self.kinds[other] not in [self.kinds[member] for member in cells]
            }
        return sorted(sets, key=sorted)

    def tries(self):
        for cell in self.cells:
            if cell not in self.colours:
                for kind in "CWEMG":
                    yield f"{kind}@{self.name(cell)}", self.change({cell: kind})
            elif (
                self.colours[cell] != self.turn and self.kinds[cell] in "WM" and self.is_free(cell)
            ):
                hired = copy(self)
                hired.colours = {**self.colours, cell: self.turn}
                if hired.qualifying(self.turn):
                    yield f"H@{self.name(cell)}", self.change({cell: self.kinds[cell]})
        for members in self.enterprises:
            if self.colours[min(members)] == self.turn:
                for origin, target in product(members, self.cells):
                    yield self.name(origin) + self.name(target), self.shift(members, origin, target)

    def shift(self, members, origin, target):
        kind = self.kinds[origin]
        if kind == "C":
            fits = target in members and self.kinds[target] in "WMG"
            return fits and self.change({origin: self.kinds[target], target: "C"})
        down, across = abs(origin[0] - target[0]), abs(origin[1] - target[1])
        in_line = (kind in "WM" and 0 in (down, across)) or (kind in "GM" and down == across)
        moved = members - {origin} | {target}
        if not in_line or target in self.colours or not self.connected(moved):
            return None
        enterprises = [moved if other == members else other for other in self.enterprises]
        return self.change({target: kind}, origin, enterprises)

    def change(self, kinds, vacated=None, enterprises=None):
        new = self.successor()
        new.colours = {**self.colours, **dict.fromkeys(kinds, self.turn)}
        new.colours.pop(vacated, None)
        taken = new.capture(new.turn)
        new.kinds = {cell: {**self.kinds, **kinds}[cell] for cell in new.colours}
        if new.smothered(self.turn):
            return None
        if any((old.colours, old.kinds) == (new.colours, new.kinds) for old in new.past):
            return None
        if taken and self.past and new.colours == self.past[-1].colours:
            return None
        new.enterprises = [e for e in enterprises or self.enterprises if e.isdisjoint(taken)]
        return new

    def formed(self):
        """Forms the enterprises. This is slow and no part of legality, so it waits for a move."""
        for colour in OTHER:
            while sets := self.qualifying(colour):
                self.enterprises = [*self.enterprises, sets[0]]
        return self
