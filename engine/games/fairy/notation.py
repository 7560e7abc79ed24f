"""Parses Fairy-Stockfish's FEN and moves."""

import re
from collections import Counter
from collections.abc import Collection
from functools import lru_cache
from string import ascii_lowercase
from typing import NamedTuple

WALL = "*"
COMMA = "/"
"""This replaces the comma in a move that places a duck or a wall."""
CELL = "[a-z][0-9]+"
_MOVE = re.compile(f"(?:(.+)@|({CELL}))({CELL})([^{COMMA}]*)(?:{COMMA}{CELL}({CELL}))?")


class BoardLayout(NamedTuple):
    columns: list[str]
    rows: list[str]
    pieces: dict[str, str]
    """By cell: a letter, after a `+` if it is promoted, or `WALL`. White's are capitals."""
    hands: Counter[str]


class FairyMove(NamedTuple):
    dropped: str
    origin: str
    target: str
    suffix: str
    """The letter promoted to or gated, or `+` or `-` to turn the piece over."""
    wall: str

    @property
    def is_pass(self) -> bool:
        return self.origin == self.target and not self.suffix and not self.wall


def read_layout(fen: str) -> BoardLayout:
    """Parses the board of a FEN that the library wrote."""
    placement, _, hands = fen.split()[0].partition("[")
    ranks = placement.split("/")
    rows = [str(number) for number in range(len(ranks), 0, -1)]
    pieces, file = {}, 0
    for row, rank in zip(rows, ranks, strict=True):
        file = 0
        for gap, piece in re.findall(r"([0-9]+)|(\+?[^~])~?", rank):
            if piece:
                pieces[ascii_lowercase[file] + row] = piece
            file += int(gap or 1)
    columns = list(ascii_lowercase[:file])
    return BoardLayout(columns, rows, pieces, Counter(filter(str.isalpha, hands)))


def widths(fen: str) -> list[int]:
    """Returns the width of each rank from the top. The FEN need not be valid."""
    ranks = fen.split()[0].partition("[")[0].split("/")
    return [sum(int(gap or 1) for gap in re.findall("([0-9]+)|[^+~]", rank)) for rank in ranks]


def to_library(move: str) -> str:
    return move.replace(COMMA, ",")


def from_library(text: str) -> str:
    return text.replace(",", COMMA)


def origin_hint(origin: str, rivals: Collection[str]) -> str:
    """Returns as much of a cell as SAN needs, if pieces on other cells could make such a move."""
    if all(rival[0] != origin[0] for rival in rivals):
        return origin[0] if rivals else ""
    return origin[1:] if all(rival[1:] != origin[1:] for rival in rivals) else origin


def find_move(text: str) -> FairyMove | None:
    """Returns the parts of a text that has the form of a move."""
    parts = _MOVE.fullmatch(text)
    return FairyMove(*parts.groups("")) if parts else None


@lru_cache(1 << 14)
def read_move(move: str) -> FairyMove:
    """Returns the parts of a legal move."""
    parts = find_move(move)
    assert parts, move
    return parts
