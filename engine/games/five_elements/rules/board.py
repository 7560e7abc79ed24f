"""The compiled rules of Five Elements.

A move is `cell | what << 9 | triple << 18`, and 0 is the pass. A push takes the piece on `cell` to
the cell `what`; a placement puts the hand's kind number `what` on `cell`. A triple is `first cell
<< 3 | shape`, and 0 is none.

A turn begins on a settled board, so every reaction involves the piece that has just arrived, and
only its surroundings need checking.
"""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Any

import cython

from turnwire.engine.games.five_elements.rules.position import (
    ELEMENTS,
    LevelPiece,
    LevelPosition,
    PositionError,
    locate,
)

if not cython.compiled:
    from turnwire.engine.games.five_elements.rules import cells as c
    from turnwire.engine.support.intrinsics.bits import ctz, popcount
    from turnwire.engine.support.intrinsics.libc import memcpy, memset

LINES = cython.declare(cython.int, 2)  # the first two shapes; the other four are Ls
_GOALS = {
    "clear": c.CLEAR,
    "only": c.ONLY,
    "yin-yang": c.YIN_YANG,
    "harmony": c.HARMONY,
    "make": c.MAKE,
}


def _encode(piece: LevelPiece) -> int:
    return piece.wear * c.WEAR | (ELEMENTS.index(piece.element) + 1) << 4 | piece.level


def _decode(piece: cython.int) -> LevelPiece:
    return LevelPiece(ELEMENTS[c.element_of(piece) - 1], c.level_of(piece), piece // c.WEAR)


@cache
def _name(kind: int) -> str:
    return str(_decode(kind))


def _mask(elements: str) -> int:
    return sum(2 << ELEMENTS.index(element) for element in elements)


def _shapes(down: int) -> list[list[int]]:
    """Returns each triple's three cells and its product's cell, as offsets from its first cell."""
    return [
        [0, 1, 2, 1],
        [0, down, 2 * down, down],
        [0, 1, down, 0],
        [0, 1, down + 1, 1],
        [0, down - 1, down, down],
        [0, down, down + 1, down],
    ]


@cache
def _ways(down: int) -> list[tuple[int, int, int]]:
    """Returns the 18 triples that contain a cell, in settling order: lines first, then by cells.

    Each is three offsets from that cell: the triple, an adjacent partner, and the other partner.
    """
    ways = []
    for shape, (*members, _) in enumerate(_shapes(down)):
        for place in range(3):
            near, far = [
                member - members[place] for member in members[:place] + members[place + 1 :]
            ]
            if abs(near) not in (1, down):
                near, far = far, near
            ways.append((shape >= LINES, shape - 8 * members[place], near, far))
    return [way[1:] for way in sorted(ways)]


class Moves:
    """A buffer that is large enough for the moves of any position."""

    if TYPE_CHECKING:
        codes: Any


class LevelBoard:
    """A settled position. It trusts `read_position` for sizes, and `legal` for moves."""

    if TYPE_CHECKING:
        stride: int
        walked: bool
        hand_kind: Any
        floor: Any
        hand: Any
        occupied: Any
        cells: Any
        spots: Any
        counts: Any
        sums: Any
        wearing: Any
        found: Any
        region: Any

    def __init__(self, position: LevelPosition) -> None:
        self.start = position
        self.drain = position.drain
        self._lay_out(position)
        self._set_goal(position)
        self.keeper = self.names.index(position.keeper) if position.keeper else 0
        kinds = sorted(set(position.hand))
        self.kinds = len(kinds)
        for slot, piece in enumerate(kinds):
            self.hand_kind[slot] = _encode(piece)
            self.hand[slot] = position.hand.count(piece)
        self._require_settled()
        self.solved = self.meets_goal()

    def _lay_out(self, position: LevelPosition) -> None:
        self.stride = down = position.width + 1
        self.size = (position.height + 2) * down + 1
        self.words = ((position.height + 1) * down + 63) // 64
        self.names = [""] * down + [name for row in position.rows for name in (*row, "")]
        self.sides = [-down, -1, 1, down]
        self.shapes = _shapes(down)
        self.ways = _ways(down)
        for cell, name in enumerate(self.names):
            if name and name not in position.walls:
                c.flip(self.floor, cell)
            if name in position.pieces:
                self.put(cell, _encode(position.pieces[name]))

    def _set_goal(self, position: LevelPosition) -> None:
        kind, elements, self.goal_level = position.goal
        self.goal = _GOALS[kind]
        self.goal_element = ELEMENTS.index(elements[0]) + 1 if elements else 0
        self.unwanted = 0
        if kind == "clear":
            self.unwanted = _mask(elements or ELEMENTS)
        elif kind == "only":
            self.unwanted = _mask(ELEMENTS) - _mask(elements)

    def _require_settled(self) -> None:
        count = self.list_pieces()
        cells = [cell for cell in self.spots[:count] if self.is_opposed(cell) or self.triples(cell)]
        restless = [self.names[cell] for cell in cells]
        if restless:
            message = f"the position is not settled: {', '.join(restless)} would react"
            raise PositionError(message, self.start.height - locate(restless[0])[1])

    # The Python interface.

    def position(self) -> LevelPosition:
        count = self.list_pieces()
        pieces = {self.names[cell]: _decode(self.cells[cell]) for cell in self.spots[:count]}
        hand: list[LevelPiece] = []
        for slot in range(self.kinds):
            hand += [_decode(self.hand_kind[slot])] * self.hand[slot]
        keeper = self.names[self.keeper] or None
        return self.start._replace(pieces=pieces, keeper=keeper, hand=tuple(hand))

    def copy(self) -> LevelBoard:
        twin: LevelBoard = LevelBoard.__new__(LevelBoard)
        twin.start, twin.names, twin.drain = self.start, self.names, self.drain
        twin.stride, twin.size, twin.words = self.stride, self.size, self.words
        twin.goal, twin.unwanted, twin.kinds = self.goal, self.unwanted, self.kinds
        twin.goal_element, twin.goal_level = self.goal_element, self.goal_level
        memcpy(twin.sides, self.sides, cython.sizeof(self.sides))
        memcpy(twin.shapes, self.shapes, cython.sizeof(self.shapes))
        memcpy(twin.ways, self.ways, cython.sizeof(self.ways))
        memcpy(twin.hand_kind, self.hand_kind, cython.sizeof(self.hand_kind))
        memcpy(twin.floor, self.floor, cython.sizeof(self.floor))
        twin.load(self)
        return twin

    def legal(self) -> dict[str, int]:
        """Returns the moves' numbers by their text. A choice of triples is in settling order."""
        moves: Moves = Moves()
        count = self.generate(moves.codes)
        return {self.spell(move): move for move in moves.codes[:count]}

    def spell(self, move: cython.int) -> str:
        cell, what, triple = move & 511, move >> 9 & 511, move >> 18
        if not move:
            return "pass"
        if self.keeper:
            return self.names[cell] + self.names[what]
        choice = f"+{self._partners(triple, cell)}" if triple else ""
        return _name(self.hand_kind[what]) + "@" + self.names[cell] + choice

    def partners(self, piece: LevelPiece, name: str) -> list[str]:
        """Returns the pairs of cells that would make a triple with a piece placed on `name`."""
        cell = self.names.index(name)
        count = self.choices(cell, _encode(piece))
        return [self._partners(triple, cell) for triple in self.found[:count]]

    def _partners(self, triple: cython.int, cell: cython.int) -> str:
        members = [(triple >> 3) + self.shapes[triple & 7][i] for i in range(3)]
        return "".join([self.names[member] for member in members if member != cell])

    def trace(self, move: cython.int) -> list[tuple[str, LevelPosition]]:
        """Plays a move, and returns each rule that was applied with the position after it."""
        cell = self.act(move)
        stages = [("turn", self.position()), *self._trace_settling(cell, move >> 18)]
        if self.drain:
            self.wear()
            stages += [("drain", self.position()), *self._trace_settling(0, 0)]
        self.solved = self.meets_goal()
        return stages

    def _trace_settling(
        self, cell: cython.int, chosen: cython.int
    ) -> list[tuple[str, LevelPosition]]:
        stages = []
        while True:
            if cell and self.control(cell):
                stages.append(("control", self.position()))
            triple, chosen = chosen or self.first_triple(), 0
            if not triple:
                return stages
            cell = self.merge(triple)
            stages.append(("increase" if triple & 7 < LINES else "generate", self.position()))

    # The board.

    def load(self, other: LevelBoard) -> cython.void:
        """Copies the position of another board of the same level."""
        self.solved = other.solved
        self.keeper = other.keeper
        self.walked = other.walked
        memcpy(self.hand, other.hand, cython.sizeof(self.hand))
        memcpy(self.occupied, other.occupied, cython.sizeof(self.occupied))
        memcpy(self.counts, other.counts, cython.sizeof(self.counts))
        memcpy(self.sums, other.sums, cython.sizeof(self.sums))
        memcpy(self.wearing, other.wearing, cython.sizeof(self.wearing))
        memcpy(self.region, other.region, cython.sizeof(self.region))
        memcpy(self.cells, other.cells, self.size * cython.sizeof(cython.ushort))

    def empty(self) -> cython.void:
        """Takes every piece off the board."""
        self.walked = False
        memset(self.occupied, 0, cython.sizeof(self.occupied))
        memset(self.counts, 0, cython.sizeof(self.counts))
        memset(self.sums, 0, cython.sizeof(self.sums))
        memset(self.wearing, 0, cython.sizeof(self.wearing))
        memset(self.region, 0, cython.sizeof(self.region))
        memset(self.cells, 0, self.size * cython.sizeof(cython.ushort))

    def put(self, cell: cython.int, piece: cython.int) -> cython.void:
        element: cython.int = c.element_of(piece)
        self.cells[cell] = piece
        c.flip(self.occupied, cell)
        self.counts[element] += 1
        self.sums[element] += c.level_of(piece)
        near: cython.int = self.around(cell)
        if self.drain and (near > 1 or piece >= c.WEAR):
            self.note_draining(cell, near)

    def note_draining(self, cell: cython.int, near: cython.int) -> cython.void:
        """Adds a piece that has just arrived to `wearing`, along with the pieces that it drains."""
        piece: cython.int = self.cells[cell]
        element: cython.int = c.element_of(piece)
        source: cython.int = c.onward(element, 4)
        if piece >= c.WEAR or near >> c.onward(element, 1) & 1:
            c.mark(self.wearing, cell)
        if near >> source & 1:
            for side in range(4):
                if c.element_of(self.cells[cell + self.sides[side]]) == source:
                    c.mark(self.wearing, cell + self.sides[side])

    def take(self, cell: cython.int) -> cython.int:
        piece: cython.int = self.cells[cell]
        self.cells[cell] = 0
        self.walked = False
        c.flip(self.occupied, cell)
        self.counts[c.element_of(piece)] -= 1
        self.sums[c.element_of(piece)] -= c.level_of(piece)
        return piece

    def list_pieces(self) -> cython.int:
        """Lists the pieces' cells in `spots`, in reading order, and returns their count."""
        count: cython.int = 0
        for word in range(self.words):
            bits: cython.ulonglong = self.occupied[word]
            while bits:
                self.spots[count] = word * 64 + ctz(bits)
                count += 1
                bits &= bits - 1
        return count

    def around(self, cell: cython.int) -> cython.int:
        """Returns the elements that touch a cell, as a mask with bit `element` for each."""
        return (
            1 << c.element_of(self.cells[cell - 1])
            | 1 << c.element_of(self.cells[cell + 1])
            | 1 << c.element_of(self.cells[cell - self.stride])
            | 1 << c.element_of(self.cells[cell + self.stride])
        )

    def walk(self) -> cython.int:
        """Extends `region` to every cell that the keeper can reach, and returns the first."""
        word: cython.int = 0
        if not self.walked:
            self.flood()
            self.walked = True
        while not self.region[word]:
            word += 1
        return word * 64 + ctz(self.region[word])

    def flood(self) -> cython.void:
        down: cython.int = self.stride
        c.mark(self.region, self.keeper)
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
                    # The carry of an addition runs along a whole row at once.
                    bits |= ((free + bits) ^ free | bits >> 1 | bits << down | bits >> down) & free
                grew |= self.words > 1 and bits != self.region[word]
                self.region[word] = bits

    def push(self, cell: cython.int, to: cython.int) -> cython.void:
        """Pushes a piece, and keeps the keeper's region unless the piece may have cut it in two."""
        down: cython.int = self.stride
        one: cython.ulonglong = 1
        beside: cython.ulonglong = 2 | one << down | one << down + 2 | one << 2 * down + 1
        walked: cython.bint = self.walked
        self.put(to, self.take(cell))
        self.keeper = cell
        c.mark(self.region, cell)
        if not walked or self.is_bridge(to):
            memset(self.region, 0, cython.sizeof(self.region))
            return
        self.region[to >> 6] &= ~self.occupied[to >> 6]
        opened: cython.ulonglong = c.block(self.floor, cell, down) & beside
        opened &= ~(c.block(self.occupied, cell, down) | c.block(self.region, cell, down))
        self.walked = not opened

    def is_bridge(self, cell: cython.int) -> cython.bint:
        """Returns whether the region's cells beside this one are not all joined at its corners."""
        top: cython.ulonglong = c.block(self.region, cell, self.stride)
        middle: cython.ulonglong = top >> self.stride
        bottom: cython.ulonglong = middle >> self.stride
        sides: cython.ulonglong = middle & 5
        up: cython.ulonglong = top >> 1 & 1
        down: cython.ulonglong = bottom >> 1 & 1
        joins: cython.int = up * popcount(top & sides) + down * popcount(bottom & sides)
        return popcount(sides | up << 1 | down << 3) - joins > 1

    # Moves.

    def generate(self, moves: cython.p_int) -> cython.int:
        """Fills the `codes` of a `Moves` with the legal moves, and returns their count."""
        if self.solved:
            return 0
        count: cython.int = self.pushes(moves) if self.keeper else 0
        for slot in range(self.kinds):
            count += self.placements(moves + count, slot)
        moves[count] = 0
        return count + 1

    def pushes(self, moves: cython.p_int) -> cython.int:
        count: cython.int = 0
        down: cython.int = self.stride
        self.walk()
        for i in range(self.list_pieces()):
            cell: cython.int = self.spots[i]
            reach: cython.ulonglong = c.block(self.region, cell, down)
            free: cython.ulonglong = c.block(self.floor, cell, down)
            free &= ~c.block(self.occupied, cell, down)
            for side in range(4):
                step: cython.int = self.sides[side]
                moves[count] = cell | (cell + step) << 9
                count += reach >> down + 1 - step & free >> down + 1 + step & 1
        return count

    def placements(self, moves: cython.p_int, slot: cython.int) -> cython.int:
        """Lists the placements of one of the hand's kinds, and returns their count."""
        kind: cython.int = self.hand_kind[slot]
        few: cython.bint = self.counts[c.element_of(kind)] < 3  # too few to offer a choice
        count: cython.int = 0
        i: cython.int  # inference would make it a long, which is slower here
        for word in range(self.words if self.hand[slot] else 0):
            free: cython.ulonglong = self.floor[word] & ~self.occupied[word]
            while free:
                cell: cython.int = word * 64 + ctz(free)
                free &= free - 1
                triples: cython.int = 0 if few else self.choices(cell, kind)
                for i in range(max(triples, 1)):
                    moves[count] = cell | slot << 9 | (self.found[i] << 18 if triples > 1 else 0)
                    count += 1
        return count

    def choices(self, cell: cython.int, kind: cython.int) -> cython.int:
        """Lists in `found` the triples that a piece placed here would be in after control.

        Control cannot remove its partners, because they touched no controller before it arrived.
        """
        self.cells[cell] = kind
        count: cython.int = self.triples(cell)
        if count and self.losses(cell) & c.ITSELF:
            count = 0
        self.cells[cell] = 0
        return count

    def play(self, move: cython.int) -> cython.void:
        cell: cython.int = self.act(move)
        changed: cython.bint = not self.keeper
        if cell and self.around(cell) > 1:
            self.settle_from(cell, move >> 18)
            changed = True
        spent: cython.int = self.wear()
        if spent:
            self.settle_spent(spent)
        if changed or spent:
            self.solved = self.meets_goal()

    def act(self, move: cython.int) -> cython.int:
        """Pushes or places a piece, and returns the cell where it arrives, or 0 for the pass."""
        cell: cython.int = move & 511
        what: cython.int = move >> 9 & 511
        if not move:
            return 0
        if self.keeper:
            self.push(cell, what)
            return what
        self.hand[what] -= 1
        self.put(cell, self.hand_kind[what])
        return cell

    # Reactions.

    def is_opposed(self, cell: cython.int) -> cython.bint:
        """Returns whether the piece here touches one that it controls, or that controls it."""
        element: cython.int = c.element_of(self.cells[cell])
        opposed: cython.int = 1 << c.onward(element, 2) | 1 << c.onward(element, 3)
        return self.around(cell) & opposed != 0

    def losses(self, cell: cython.int) -> cython.int:
        """Returns what control removes when a piece arrives: a bit for each side, and `ITSELF`.

        The piece is the only victim of its controllers, and the only controller of its victims.
        """
        element: cython.int = c.element_of(self.cells[cell])
        level: cython.int = c.level_of(self.cells[cell])
        lost: cython.int = 0
        victims: cython.int = 0
        excess: cython.int = -level
        for side in range(4):
            other: cython.int = self.cells[cell + self.sides[side]]
            is_victim: cython.int = c.element_of(other) == c.onward(element, 2)
            controls: cython.int = c.element_of(other) == c.onward(element, 3)
            victims |= is_victim << side
            excess += is_victim * c.level_of(other)
            lost |= (controls & (level > c.level_of(other))) << side
            lost |= (controls & (level <= c.level_of(other) + 1)) * c.ITSELF
        return lost | (victims if excess <= 1 else 0) | (c.ITSELF if excess >= 1 else 0)

    def control(self, cell: cython.int) -> cython.bint:
        """Applies control around a piece that has just arrived. Returns whether there was any."""
        if not self.is_opposed(cell):
            return False
        lost: cython.int = self.losses(cell)
        if lost & c.ITSELF:
            self.take(cell)
        lost &= ~c.ITSELF
        while lost:
            self.take(cell + self.sides[ctz(lost)])
            lost &= lost - 1
        return True

    def twins(self, cell: cython.int, kind: cython.int) -> cython.int:
        """Returns how many pieces of this kind touch a cell."""
        count: cython.int = 0
        for side in range(4):
            count += self.cells[cell + self.sides[side]] & c.KIND == kind
        return count

    def triples(self, cell: cython.int) -> cython.int:
        """Lists this piece's triples in `found`, in settling order, and returns their count."""
        kind: cython.int = self.cells[cell] & c.KIND
        links: cython.int = 0
        if not self.twins(cell, kind):
            return 0
        for i in range(4):
            if self.cells[cell + self.sides[i]] & c.KIND == kind:
                links += self.twins(cell + self.sides[i], kind)
        if links < 2:
            return 0
        count: cython.int = 0
        for i in range(0 if c.level_of(kind) < 9 else 3 * LINES, 18):
            near: cython.int = self.cells[cell + self.ways[i][1]] & c.KIND == kind
            far: cython.int = cell + near * self.ways[i][2]  # which stays within the border
            self.found[count] = (cell << 3) + self.ways[i][0]
            count += near & (self.cells[far] & c.KIND == kind)
        return count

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
        for i in range(self.list_pieces()):
            first: cython.int = self.spots[i]
            for shape in range(LINES if bent else 6):
                if self.is_triple(first, shape):
                    if shape < LINES:
                        return first << 3 | shape
                    bent = first << 3 | shape
                    break
        return bent

    def merge(self, triple: cython.int) -> cython.int:
        """Merges three pieces into one, and returns its cell."""
        first: cython.int = triple >> 3
        shape: cython.int = triple & 7
        kind: cython.int = self.take(first) & c.KIND
        self.take(first + self.shapes[shape][1])
        self.take(first + self.shapes[shape][2])
        generated: cython.int = c.onward(c.element_of(kind), 1) << 4 | c.level_of(kind)
        cell: cython.int = first + self.shapes[shape][3]
        self.put(cell, kind + 1 if shape < LINES else generated)
        return cell

    def settle_from(self, cell: cython.int, chosen: cython.int) -> cython.void:
        """Settles the board after a piece arrives. Each triple must include the newest piece."""
        self.control(cell)
        while self.counts[c.element_of(self.cells[cell])] >= 3 and self.triples(cell):
            cell = self.merge(chosen or self.found[0])
            chosen = 0
            self.control(cell)

    def settle_spent(self, spent: cython.int) -> cython.void:
        """Settles the board after `wear`. A lowered piece can make a triple, but no control."""
        triple: cython.int = 0
        for i in range(spent):
            if self.cells[self.spots[i]] and self.triples(self.spots[i]):
                triple = self.first_triple()
                break
        while triple:
            self.control(self.merge(triple))
            triple = self.first_triple()

    def is_still(self) -> cython.bint:
        """Returns True only if waiting would change nothing."""
        wearing: cython.ulonglong = 0
        for word in range(self.words):
            wearing |= self.wearing[word]
        return not wearing

    def is_drained(self, cell: cython.int) -> cython.bint:
        return self.around(cell) >> c.onward(c.element_of(self.cells[cell]), 1) & 1 != 0

    def wear(self) -> cython.int:
        """Drains all pieces at once. Lists those that lost a level in `spots`, and counts them."""
        spent: cython.int = 0
        for i in range(self.words):
            self.wearing[i] &= self.occupied[i]
            bits: cython.ulonglong = self.wearing[i]
            while bits:
                cell: cython.int = i * 64 + ctz(bits)
                bits &= bits - 1
                if not self.is_drained(cell):
                    self.cells[cell] &= c.KIND
                    c.flip(self.wearing, cell)
                    continue
                self.cells[cell] += c.WEAR
                self.spots[spent] = cell
                spent += self.cells[cell] >= self.drain * c.WEAR
        for i in range(spent):
            lower: cython.int = (self.take(self.spots[i]) & c.KIND) - 1
            if c.level_of(lower):
                self.put(self.spots[i], lower)
        return spent

    def meets_goal(self) -> cython.bint:
        sums: cython.p_int = self.sums
        if self.goal == c.MAKE:
            least: cython.int = self.goal_element << 4 | self.goal_level
            for i in range(self.list_pieces() if sums[self.goal_element] >= self.goal_level else 0):
                piece: cython.int = self.cells[self.spots[i]]
                if least <= piece & c.KIND <= least | 15:
                    return True
            return False
        if self.goal == c.YIN_YANG:
            yang: cython.int = sums[c.WOOD] + sums[c.FIRE]
            yin: cython.int = sums[c.METAL] + sums[c.WATER]
            return 0 < yang == yin
        if self.goal == c.HARMONY:
            equal: cython.bint = 0 < sums[1] == sums[2] == sums[3] == sums[4] == sums[5]
            return equal
        present: cython.int = 0
        for i in range(1, 6):
            present |= (sums[i] != 0) << i
        if present & self.unwanted:
            return False
        for i in range(self.kinds):
            if self.hand[i] and self.unwanted >> c.element_of(self.hand_kind[i]) & 1:
                return False
        return self.goal == c.CLEAR or present != 0
