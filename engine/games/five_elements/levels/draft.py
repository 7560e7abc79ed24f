"""Random first drafts of levels, and the small changes that the generator tries on them."""

from collections.abc import Callable
from random import Random
from typing import Self

from turnwire.engine.games.five_elements.rules.position import (
    CONTROLS,
    ELEMENTS,
    GENERATES,
    USUAL_DRAIN,
    Goal,
    LevelPiece,
    LevelPosition,
    locate,
)

GOAL_FORMS = ("clear", "clear:", "only", "yin-yang", "harmony", "make")
"""These goals get random elements. `clear:` means clearing only some elements."""
MAX_PIECES = 11
_FLOOR = {True: 56, False: 24}
"""The most floor cells with a keeper and without one. With more, proofs take too long."""
_SOURCE = {child: element for element, child in GENERATES.items()}
_CONTROLLER = {victim: element for element, victim in CONTROLS.items()}


def pick_goal(form: str, random: Random) -> Goal:
    element = random.choice(ELEMENTS)
    if form == "clear:":
        return Goal("clear", "".join(random.sample(ELEMENTS, random.choice((1, 1, 2)))))
    if form == "make":
        return Goal(form, element, random.choice((1, 2, 2, 3, 3)))
    return Goal(form, element if form == "only" else "")


class LevelDraft:
    """A level under construction. The generator finds out whether it is unsettled or unsolvable."""

    def __init__(self, position: LevelPosition, random: Random) -> None:
        self.position = position
        self._random = random

    @classmethod
    def create(cls, width: int, height: int, goal: Goal, keeper: bool, random: Random) -> Self:
        drain = random.choice((0, 2, USUAL_DRAIN, USUAL_DRAIN, USUAL_DRAIN))
        draft = cls(LevelPosition(width, height, frozenset(), {}, None, (), goal, drain), random)
        draft._carve(min(_FLOOR[keeper], round(width * height * random.uniform(0.75, 0.92))))
        if keeper:
            draft._move_keeper()
        else:
            draft._change(hand=(draft._any_piece(),))
        for piece in draft._essentials():
            draft._add(piece)
        return draft

    @property
    def all_pieces(self) -> list[LevelPiece]:
        return sorted([*self.position.pieces.values(), *self.position.hand])

    def varied(self) -> "LevelDraft":
        twin = LevelDraft(self.position, self._random)
        changes: list[Callable[[], object]] = [twin._split, twin._add_any, twin._add_any]
        changes += [twin._shift, twin._shift, twin._alter, twin._take, twin._move_wall]
        changes += [twin._move_keeper] if self.position.keeper else [twin._hold, twin._hold]
        for change in self._random.choices(changes, k=self._random.choice((1, 1, 2))):
            change()
        return twin

    def _change(self, **fields: object) -> None:
        self.position = self.position._replace(**fields)  # type: ignore[arg-type]

    def _carve(self, size: int) -> None:
        """Grows one connected floor from the middle, and leaves the rest as wall."""
        rows = self.position.rows
        cells = [cell for row in rows for cell in row]
        floor = {rows[len(rows) // 2][len(rows[0]) // 2]}
        while len(floor) < size:
            edge = [c for c in cells if c not in floor and floor & {*self.position.around(c)}]
            floor.add(self._random.choice(edge))
        self._change(walls=frozenset(cells) - floor)

    def _essentials(self) -> list[LevelPiece]:
        """Returns pieces that could meet the goal if they were well placed."""
        kind, elements, level = self.position.goal
        if kind == "make":
            return [self._ingredient(LevelPiece(elements, level))] * 3
        if kind == "harmony":
            return [*(LevelPiece(element, 1) for element in ELEMENTS), self._any_piece()]
        if kind == "yin-yang":
            return [*(LevelPiece(self._random.choice(side), 1) for side in ("WF", "MA", "WFMA"))]
        if kind == "only":
            return [LevelPiece(elements, 2), LevelPiece(CONTROLS[elements], 1)]
        if elements:
            return [
                LevelPiece(e, 1) for element in elements for e in (element, _CONTROLLER[element])
            ]
        element = self._random.choice(ELEMENTS)
        return [LevelPiece(element, 1), LevelPiece(CONTROLS[element], 2)]

    def _ingredient(self, piece: LevelPiece) -> LevelPiece:
        """Returns a piece of which three merge into `piece`."""
        if piece.level > 1 and self._random.random() < 0.6:
            return LevelPiece(piece.element, piece.level - 1)
        return LevelPiece(_SOURCE[piece.element], piece.level)

    def _any_piece(self) -> LevelPiece:
        if self.all_pieces and self._random.random() < 0.35:
            return self._random.choice(self.all_pieces)
        return LevelPiece(self._random.choice(ELEMENTS), self._random.choice((1, 1, 1, 2, 2, 3)))

    def _add(self, piece: LevelPiece, near: str | None = None) -> None:
        empty = self.position.empty
        if near:
            empty = [cell for cell in empty if _distance(cell, near) <= 2]
        if empty and len(self.position.pieces) < MAX_PIECES:
            self._change(pieces={**self.position.pieces, self._random.choice(empty): piece})

    def _take(self) -> tuple[str | None, LevelPiece]:
        """Removes a piece from the board or the hand, but never the hand's last piece."""
        pieces, hand = dict(self.position.pieces), list(self.position.hand)
        if len(hand) > 1 and self._random.random() < 0.3:
            piece = hand.pop(self._random.randrange(len(hand)))
            self._change(hand=tuple(hand))
            return None, piece
        if not pieces:
            return None, self._any_piece()
        cell = self._random.choice(list(pieces))
        piece = pieces.pop(cell)
        self._change(pieces=pieces)
        return cell, piece

    def _add_any(self) -> None:
        self._add(self._any_piece())

    def _shift(self) -> None:
        self._add(self._take()[1])

    def _alter(self) -> None:
        cell, _ = self._take()
        self._add(self._any_piece(), cell)

    def _split(self) -> None:
        cell, piece = self._take()
        part = self._ingredient(piece)
        self._add(part, cell)
        self._add(part, cell)
        if self.position.keeper:
            self._add(part, cell)
        else:
            self._hold(part)

    def _hold(self, piece: LevelPiece | None = None) -> None:
        piece = piece or (self._take()[1] if self._random.random() < 0.5 else self._any_piece())
        self._change(hand=tuple(sorted((*self.position.hand, piece))))

    def _move_keeper(self) -> None:
        if empty := self.position.empty:
            self._change(keeper=self._random.choice(empty))

    def _move_wall(self) -> None:
        """Swaps an empty cell with a wall that borders the floor."""
        walls, empty = self.position.walls, self.position.empty
        edge = [cell for cell in sorted(walls) if {*self.position.around(cell)} - walls]
        if edge and empty:
            self._change(walls=walls - {self._random.choice(edge)} | {self._random.choice(empty)})


def _distance(cell: str, other: str) -> int:
    return sum(abs(a - b) for a, b in zip(locate(cell), locate(other), strict=True))
