"""The rules, compiled.

A move is `cell | what << 9 | triple << 18`, and 0 is the pass. A push takes the piece on
`cell` to the cell `what`; a placement puts the hand's kind number `what` on `cell`.
A triple is `first cell << 3 | shape`, and 0 is none.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

from turnwire.engine.games.five_elements.position import (
    ELEMENTS,
    Piece,
    Position,
    PositionError,
    locate,
)

if TYPE_CHECKING:
    from turnwire.engine.games.five_elements import cells as c
    from turnwire.engine.search.bits import ctz

    memcpy: Any
else:
    from cython.cimports.libc.string import memcpy
    from cython.cimports.turnwire.engine.games.five_elements import cells as c
    from cython.cimports.turnwire.engine.search.bits import ctz

LINES = cython.declare(cython.int, 2)  # the first two shapes; the other four are Ls
_GOALS = {
    "clear": c.CLEAR,
    "only": c.ONLY,
    "yin-yang": c.YIN_YANG,
    "harmony": c.HARMONY,
    "make": c.MAKE,
}


def _encode(piece: Piece) -> int:
    return piece.wear * c.WEAR | (ELEMENTS.index(piece.element) + 1) << 4 | piece.level


def _decode(piece: cython.int) -> Piece:
    return Piece(ELEMENTS[c.element_of(piece) - 1], c.level_of(piece), piece // c.WEAR)


def _mask(elements: str) -> int:
    return sum(2 << ELEMENTS.index(element) for element in elements)


@cython.final
@cython.cclass
class Moves:
    """Room for the moves of any position."""

    if TYPE_CHECKING:
        codes: Any


@cython.final
@cython.cclass
class Board:
    """A settled position. It trusts `read_position` for sizes, and `legal` for moves."""

    if TYPE_CHECKING:
        stride: int
        hand_kind: Any
        floor: Any
        hand: Any
        occupied: Any
        cells: Any
        spots: Any
        sums: Any
        found: Any
        region: Any

    def __init__(self, position: Position) -> None:
        self.start = position
        self._lay_out(position)
        self._set_goal(position)
        self.drain = position.drain
        self.keeper = self.names.index(position.keeper) if position.keeper else 0
        kinds = sorted(set(position.hand))
        self.kinds = len(kinds)
        for slot, piece in enumerate(kinds):
            self.hand_kind[slot] = _encode(piece)
            self.hand[slot] = position.hand.count(piece)
        self._require_settled()
        self.solved = self.meets_goal()

    def _lay_out(self, position: Position) -> None:
        self.stride = down = position.width + 1
        self.size = (position.height + 2) * down + 1
        self.words = ((position.height + 1) * down + 63) // 64
        self.names = [""] * down + [name for row in position.rows for name in (*row, "")]
        self.sides = [-down, -1, 1, down]
        # From a triple's first cell: its three cells, then the one that gets the new piece.
        self.shapes = [
            [0, 1, 2, 1],
            [0, down, 2 * down, down],
            [0, 1, down, 0],
            [0, 1, down + 1, 1],
            [0, down - 1, down, down],
            [0, down, down + 1, down],
        ]
        for cell, name in enumerate(self.names):
            if name and name not in position.walls:
                c.flip(self.floor, cell)
            if name in position.pieces:
                self.put(cell, _encode(position.pieces[name]))

    def _set_goal(self, position: Position) -> None:
        kind, elements, self.goal_level = position.goal
        self.goal = _GOALS[kind]
        self.goal_element = ELEMENTS.index(elements[0]) + 1 if elements else 0
        self.unwanted = 0
        if kind == "clear":
            self.unwanted = _mask(elements or ELEMENTS)
        elif kind == "only":
            self.unwanted = _mask(ELEMENTS) - _mask(elements)

    def _require_settled(self) -> None:
        count = self.survey()
        restless = [self.names[cell] for cell in self.spots[:count] if not self.is_calm(cell)]
        if restless:
            message = f"the position is not settled: {', '.join(restless)} would react"
            raise PositionError(message, self.start.height - locate(restless[0])[1])

    # What Python sees.

    def position(self) -> Position:
        count = self.survey()
        pieces = {self.names[cell]: _decode(self.cells[cell]) for cell in self.spots[:count]}
        hand: list[Piece] = []
        for slot in range(self.kinds):
            hand += [_decode(self.hand_kind[slot])] * self.hand[slot]
        keeper = self.names[self.keeper] or None
        return self.start._replace(pieces=pieces, keeper=keeper, hand=tuple(hand))

    def copy(self) -> Board:
        twin: Board = Board(self.start)
        twin.load(self)
        return twin

    def legal(self) -> dict[str, int]:
        """The moves by their spelling. A placer's choices come in the order of settling."""
        moves: Moves = Moves()
        count = self.generate(moves.codes)
        return {self.spell(move): move for move in moves.codes[:count]}

    def spell(self, move: cython.int) -> str:
        cell, what, triple = move & 511, move >> 9 & 511, move >> 18
        if not move:
            return "pass"
        if self.keeper:
            return f"{self.names[cell]}{self.names[what]}"
        choice = f"+{self._partners(triple, cell)}" if triple else ""
        return f"{_decode(self.hand_kind[what])}@{self.names[cell]}{choice}"

    def partners(self, piece: Piece, name: str) -> list[str]:
        """The pairs of cells that would make a triple with a piece placed on an empty cell."""
        cell = self.names.index(name)
        count = self.choices(cell, _encode(piece))
        return [self._partners(triple, cell) for triple in self.found[:count]]

    def _partners(self, triple: cython.int, cell: cython.int) -> str:
        members = [(triple >> 3) + self.shapes[triple & 7][i] for i in range(3)]
        return "".join([self.names[member] for member in members if member != cell])

    def trace(self, move: cython.int) -> list[tuple[str, Position]]:
        """Play a move as `play` does, noting each rule applied and the position after it."""
        self.act(move)
        stages = [("turn", self.position()), *self._trace_settling(move >> 18)]
        if self.drain:
            self.wear()
            stages += [("drain", self.position()), *self._trace_settling(0)]
        self.solved = self.meets_goal()
        return stages

    def _trace_settling(self, chosen: cython.int) -> list[tuple[str, Position]]:
        stages = []
        while True:
            if self.control():
                stages.append(("control", self.position()))
            triple, chosen = chosen or self.first_triple(), 0
            if not triple:
                return stages
            self.merge(triple)
            stages.append(("increase" if triple & 7 < LINES else "generate", self.position()))

    # The board.

    def load(self, other: Board) -> cython.void:
        """Take the position of another board of the same level."""
        self.solved = other.solved
        self.keeper = other.keeper
        memcpy(self.hand, other.hand, cython.sizeof(self.hand))
        memcpy(self.occupied, other.occupied, cython.sizeof(self.occupied))
        memcpy(self.cells, other.cells, self.size * cython.sizeof(cython.ushort))

    def put(self, cell: cython.int, piece: cython.int) -> cython.void:
        self.cells[cell] = piece
        c.flip(self.occupied, cell)

    def take(self, cell: cython.int) -> cython.int:
        piece: cython.int = self.cells[cell]
        self.cells[cell] = 0
        c.flip(self.occupied, cell)
        return piece

    def survey(self) -> cython.int:
        """List the pieces' cells in `spots`, in reading order, and count them."""
        count: cython.int = 0
        word: cython.int
        for word in range(self.words):
            bits: cython.ulonglong = self.occupied[word]
            while bits:
                self.spots[count] = word * 64 + ctz(bits)
                count += 1
                bits &= bits - 1
        return count

    def is_free(self, cell: cython.int) -> cython.bint:
        return c.has(self.floor, cell) and not self.cells[cell]

    def walk(self) -> cython.int:
        """Flood `region` with the cells that the keeper can reach, and return the first."""
        down: cython.int = self.stride
        word: cython.int
        for word in range(c.WORDS):
            self.region[word] = 0
        c.flip(self.region, self.keeper)
        grew: cython.bint = True
        while grew:
            grew = False
            for word in range(self.words):
                free: cython.ulonglong = self.floor[word] & ~self.occupied[word]
                bits: cython.ulonglong = self.region[word]
                if word:
                    bits |= self.region[word - 1] >> 63 | self.region[word - 1] >> (64 - down)
                if word + 1 < self.words:
                    bits |= self.region[word + 1] << 63 | self.region[word + 1] << (64 - down)
                bits &= free
                before: cython.ulonglong = 0
                while bits != before:
                    before = bits
                    bits |= (bits << 1 | bits >> 1 | bits << down | bits >> down) & free
                grew |= self.words > 1 and bits != self.region[word]
                self.region[word] = bits
        word = 0
        while not self.region[word]:
            word += 1
        return word * 64 + ctz(self.region[word])

    # Moves.

    def generate(self, moves: cython.p_int) -> cython.int:
        """Fill the `codes` of a `Moves` with the legal moves, and count them."""
        if self.solved:
            return 0
        count: cython.int = self.pushes(moves) if self.keeper else self.placements(moves)
        moves[count] = 0
        return count + 1

    def pushes(self, moves: cython.p_int) -> cython.int:
        count: cython.int = 0
        i: cython.int
        side: cython.int
        self.walk()
        for i in range(self.survey()):
            cell: cython.int = self.spots[i]
            for side in range(4):
                step: cython.int = self.sides[side]
                if c.has(self.region, cell - step) and self.is_free(cell + step):
                    moves[count] = cell | (cell + step) << 9
                    count += 1
        return count

    def placements(self, moves: cython.p_int) -> cython.int:
        count: cython.int = 0
        slot: cython.int
        cell: cython.int
        i: cython.int
        for slot in range(self.kinds):
            if not self.hand[slot]:
                continue
            for cell in range(self.stride, self.size - self.stride):
                if not self.is_free(cell):
                    continue
                triples: cython.int = self.choices(cell, self.hand_kind[slot])
                for i in range(max(triples, 1)):
                    moves[count] = cell | slot << 9 | (self.found[i] << 18 if triples > 1 else 0)
                    count += 1
        return count

    def choices(self, cell: cython.int, kind: cython.int) -> cython.int:
        """List in `found` the triples that a piece placed here is part of after control.

        Control cannot take its partners: they touched no controller before it came.
        """
        count: cython.int = 0
        shape: cython.int
        member: cython.int
        self.cells[cell] = kind
        if not self.is_calm(cell) and not self.falls(cell):
            for shape in range(6):
                for member in range(3):
                    first: cython.int = cell - self.shapes[shape][member]
                    if first < 0 or not self.is_triple(first, shape):
                        continue
                    triple: cython.int = first << 3 | shape
                    at: cython.int = count
                    while at and _rank(self.found[at - 1]) > _rank(triple):
                        self.found[at] = self.found[at - 1]
                        at -= 1
                    self.found[at] = triple
                    count += 1
        self.cells[cell] = 0
        return count

    def play(self, move: cython.int) -> cython.void:
        cell: cython.int = self.act(move)
        changed: cython.bint = cell != 0 and not self.keeper
        if cell and not self.is_calm(cell):
            self.settle(move >> 18)
            changed = True
        if self.drain and self.wear():
            self.settle(0)
            changed = True
        if changed:
            self.solved = self.meets_goal()

    def act(self, move: cython.int) -> cython.int:
        """Push or place, and return the cell where the piece arrives; 0 for the pass."""
        cell: cython.int = move & 511
        what: cython.int = move >> 9 & 511
        if not move:
            return 0
        if self.keeper:
            self.put(what, self.take(cell))
            self.keeper = cell
            return what
        self.hand[what] -= 1
        self.put(cell, self.hand_kind[what])
        return cell

    # Reactions.

    def is_calm(self, cell: cython.int) -> cython.bint:
        """Whether the piece here takes no part in control or in a triple."""
        kind: cython.int = self.cells[cell] & c.KIND
        victim: cython.int = c.onward(c.element_of(kind), 2)
        controller: cython.int = c.onward(c.element_of(kind), 3)
        twins: cython.bint = False
        i: cython.int
        for i in range(4):
            other: cython.int = self.cells[cell + self.sides[i]] & c.KIND
            if c.element_of(other) == victim or c.element_of(other) == controller:
                return False
            twins |= other == kind
        if twins:
            for i in range(18):
                first: cython.int = cell - self.shapes[i // 3][i % 3]
                if first >= 0 and self.is_triple(first, i // 3):
                    return False
        return True

    def pressure(self, cell: cython.int) -> cython.int:
        """By how much the levels that a piece controls exceed its own."""
        victim: cython.int = c.onward(c.element_of(self.cells[cell]), 2)
        excess: cython.int = -c.level_of(self.cells[cell])
        side: cython.int
        for side in range(4):
            other: cython.int = self.cells[cell + self.sides[side]]
            if c.element_of(other) == victim:
                excess += c.level_of(other)
        return excess

    def falls(self, cell: cython.int) -> cython.bint:
        """Whether control removes the piece here."""
        controller: cython.int = c.onward(c.element_of(self.cells[cell]), 3)
        side: cython.int
        for side in range(4):
            other: cython.int = cell + self.sides[side]
            if c.element_of(self.cells[other]) == controller and self.pressure(other) <= 1:
                return True
        return self.pressure(cell) >= 1

    def control(self) -> cython.bint:
        """Apply control everywhere at once. It leaves no piece touching one that it controls."""
        fallen: cython.int = 0
        i: cython.int
        for i in range(self.survey()):
            if self.falls(self.spots[i]):
                self.spots[fallen] = self.spots[i]
                fallen += 1
        for i in range(fallen):
            self.take(self.spots[i])
        return fallen != 0

    def is_triple(self, first: cython.int, shape: cython.int) -> cython.bint:
        kind: cython.int = self.cells[first] & c.KIND
        return (
            kind != 0
            and self.cells[first + self.shapes[shape][1]] & c.KIND == kind
            and self.cells[first + self.shapes[shape][2]] & c.KIND == kind
            and (shape >= LINES or c.level_of(kind) < 9)
        )

    def first_triple(self) -> cython.int:
        bent: cython.int = 0
        i: cython.int
        shape: cython.int
        for i in range(self.survey()):
            first: cython.int = self.spots[i]
            for shape in range(LINES if bent else 6):
                if self.is_triple(first, shape):
                    if shape < LINES:
                        return first << 3 | shape
                    bent = first << 3 | shape
                    break
        return bent

    def merge(self, triple: cython.int) -> cython.void:
        first: cython.int = triple >> 3
        shape: cython.int = triple & 7
        kind: cython.int = self.take(first) & c.KIND
        self.take(first + self.shapes[shape][1])
        self.take(first + self.shapes[shape][2])
        generated: cython.int = c.onward(c.element_of(kind), 1) << 4 | c.level_of(kind)
        self.put(first + self.shapes[shape][3], kind + 1 if shape < LINES else generated)

    def settle(self, chosen: cython.int) -> cython.void:
        self.control()
        triple: cython.int = chosen or self.first_triple()
        while triple:
            self.merge(triple)
            self.control()
            triple = self.first_triple()

    def is_drained(self, cell: cython.int) -> cython.bint:
        drainer: cython.int = c.onward(c.element_of(self.cells[cell]), 1)
        drained: cython.bint = (
            (c.element_of(self.cells[cell - 1]) == drainer)
            | (c.element_of(self.cells[cell + 1]) == drainer)
            | (c.element_of(self.cells[cell - self.stride]) == drainer)
            | (c.element_of(self.cells[cell + self.stride]) == drainer)
        )
        return drained

    def wear(self) -> cython.bint:
        """Drain every piece at once, and say whether one lost a level."""
        spent: cython.int = 0
        i: cython.int
        for i in range(self.survey()):
            cell: cython.int = self.spots[i]
            if not self.is_drained(cell):
                self.cells[cell] &= c.KIND
                continue
            self.cells[cell] += c.WEAR
            if self.cells[cell] >= self.drain * c.WEAR:
                self.spots[spent] = cell
                spent += 1
        for i in range(spent):
            lower: cython.int = (self.take(self.spots[i]) & c.KIND) - 1
            if c.level_of(lower):
                self.put(self.spots[i], lower)
        return spent != 0

    def meets_goal(self) -> cython.bint:
        """Also leaves in `sums` each element's levels on the board."""
        sums: cython.p_int = self.sums
        present: cython.int = 0
        best: cython.int = 0
        i: cython.int
        for i in range(6):
            sums[i] = 0
        for i in range(self.survey()):
            piece: cython.int = self.cells[self.spots[i]]
            sums[c.element_of(piece)] += c.level_of(piece)
            present |= 1 << c.element_of(piece)
            if c.element_of(piece) == self.goal_element:
                best = max(best, c.level_of(piece))
        if self.goal == c.MAKE:
            return best >= self.goal_level
        if self.goal == c.YIN_YANG:
            yang: cython.int = sums[c.WOOD] + sums[c.FIRE]
            yin: cython.int = sums[c.METAL] + sums[c.WATER]
            return 0 < yang == yin
        if self.goal == c.HARMONY:
            equal: cython.bint = 0 < sums[1] == sums[2] == sums[3] == sums[4] == sums[5]
            return equal
        for i in range(self.kinds):
            if self.hand[i]:
                present |= 1 << c.element_of(self.hand_kind[i])
        return not present & self.unwanted and (self.goal == c.CLEAR or best > 0)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _rank(triple: cython.int) -> cython.int:
    """Orders triples as settling takes them: lines first, then by their cells."""
    return triple if triple & 7 < LINES else triple | 1 << 12
