"""What `FairyGame` needs of whatever referees its variant: our kernels, or the library."""

from abc import ABC, abstractmethod
from copy import copy
from typing import Self

Verdict = tuple[int, str]
"""The value of an ending, which is positive if the side to move has won, and its reason."""

MATING_DROP = "a dropped pawn may not give mate"


class VariantBoard(ABC):
    """The positions of one game. Moves are spelt as `FairyGame` spells them."""

    start: str
    """The FEN of the variant's own start."""
    side: int
    """0 if White is to move, and 1 if Black is."""
    is_shuffled: bool
    """Whether castling is written as the king taking its rook."""
    verdict_is_slow = False
    """Whether the game has certainly ended, and only the library can say who has won."""

    def copy(self) -> Self:
        return copy(self)

    @abstractmethod
    def fen(self) -> str: ...

    @abstractmethod
    def legal(self) -> list[str]:
        """Returns the legal moves, in a list that the caller must not change."""

    def allows(self, move: str) -> bool:
        return move in self.legal()

    @abstractmethod
    def forbidden(self) -> dict[str, str]:
        """Returns the illegal moves that a replay may make, each with the rule against it."""

    @abstractmethod
    def onto_rook(self, move: str) -> str:
        """Respells a castling that names the king's target. Any other move is returned as it is."""

    @abstractmethod
    def san(self, move: str) -> str: ...

    @abstractmethod
    def push(self, move: str) -> None: ...

    @abstractmethod
    def pop(self) -> None: ...

    @abstractmethod
    def in_check(self) -> bool: ...

    @abstractmethod
    def lacks_material(self, side: int) -> bool:
        """Tells whether a side seems unable to mate. `WinningMaterial` has the last word."""

    @abstractmethod
    def verdict(self) -> Verdict | None:
        """Returns how the game has ended, unless it is by a lack of material."""
