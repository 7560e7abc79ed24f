"""A game whose rules only a wrapped program and its GUI know."""

import re
from collections.abc import Sequence

from turnwire.engine.rules.game import Game
from turnwire.protocol.errors import Code, TurnwireError, illegal, shown
from turnwire.protocol.options import Option
from turnwire.protocol.values import Outcome
from turnwire.protocol.view import View

_POSITION = re.compile(r"[-\w/+~*\[\]|!:,. ]{1,512}", re.ASCII)
_MOVE = re.compile(r"(?=.*[0-9@]|O-O|pass$|.$)[-A-Za-z0-9@+*=,]{1,32}")
"""This matches nothing that a program could take for a command."""
_SECOND = ("b", "o")
"""The words by which a position's second field names the second player."""


class Unrefereed(Game):
    """Holds a variant's name, a start, and words that look like moves. The players alternate."""

    name = "unrefereed"
    options = (Option("variant", "text", ""), Option("chess960", "bool", False))
    players = ("white", "black")
    quick = True
    banned: Sequence[str] = ()
    """The moves that the GUI forbids in this position."""

    def setup(self, position: str | None) -> None:
        if position is not None and not _POSITION.fullmatch(position):
            raise TurnwireError(Code.BAD_POSITION, f"{shown(position)} is no position")

    def position(self) -> str:
        """Returns the starting position, since only the rules could work out the present one."""
        return self.start or ""

    @property
    def turn(self) -> str:
        second_opens = any(word in _SECOND for word in self.position().split()[1:2])
        return self.players[(second_opens + len(self.history)) % 2]

    def legal(self) -> list[str]:
        return []

    def check(self, move: str) -> str:
        if not _MOVE.fullmatch(move):
            raise illegal(move, "it does not look like a move")
        return move

    def make(self, move: str) -> None:
        """Does nothing, because this game keeps only its history."""

    def outcome(self) -> Outcome | None:
        return None

    def view(self) -> View:
        raise TurnwireError(Code.UNSUPPORTED, "only the engine knows this game")
