"""The plain values that go into and out of the kernels. `layout.pxd` explains their numbers."""

from string import ascii_uppercase
from typing import NamedTuple

WALL_PIECE = 1
_PROMOTED = 52


class Setup(NamedTuple):
    """All that a FEN says."""

    pieces: dict[int, int]
    """By square."""
    hands: dict[int, int]
    """The count of each piece."""
    side: int
    castlings: dict[int, int]
    """The square of each rook that may castle, and that of its king."""
    gates: tuple[int, int]
    """For each side, a bit for each file whose first piece has a right that it loses by moving."""
    en_passant: tuple[int, int] | None
    """The square that a pawn has passed, and its own."""
    checks: tuple[int, int]
    counting: tuple[int, int]
    """The limit of makruk's count, or 0, and the plies that have been counted."""
    clock: int
    ply: int
    is_shuffled: bool


class MoveFacts(NamedTuple):
    """What SAN says of a move beyond its text. Its pieces are given as White's."""

    piece: int
    is_capture: bool
    wing: int | None
    """For castling, 0 on the king's side and 1 on the queen's."""
    rivals: dict[str, int]
    """The other pieces that can make such a move to the same square, by their cells."""


def piece_number(text: str) -> int:
    """Returns the number of a piece as a FEN writes it, such as `K`, `+p` or `Q~`."""
    letter = text.strip("+~")
    number = 2 + 2 * ascii_uppercase.index(letter.upper()) + letter.islower()
    return number + _PROMOTED * (letter != text)
