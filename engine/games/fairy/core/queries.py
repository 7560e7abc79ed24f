"""Every question that a game puts to the library.

The library keeps no position between calls, so each question brings one, with the moves since.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from turnwire.engine.games.fairy.library import Library
from turnwire.protocol.errors import shown

_NOTATION_SAN = 1
_FEN_OK, _FEN_INVALID_CHAR = 1, -10


class Queries(NamedTuple):
    """The library's view of one variant. A value is positive if it favours the side to move."""

    library: Library
    name: str
    shuffled: bool = False
    """Whether castling is written as the king taking its rook."""

    def fen(self, fen: str, moves: Sequence[str] = ()) -> str:
        return str(self._ask("get_fen", fen, moves))

    def legal(self, fen: str, moves: Sequence[str] = ()) -> list[str]:
        return list(self._ask("legal_moves", fen, moves))

    def onto_rook(self, fen: str, move: str) -> str:
        """Respells a castling that names the king's target. Any other move is returned as it is."""
        spellings = zip(self._replace(shuffled=False).legal(fen), self.legal(fen), strict=True)
        return dict(spellings).get(move, move)

    def in_check(self, fen: str) -> bool:
        return bool(self._ask("gives_check", fen, ()))

    def san(self, fen: str, move: str) -> str:
        return str(self.library.call("get_san", self.name, fen, move, self.shuffled, _NOTATION_SAN))

    def final_value(self, fen: str, moves: Sequence[str]) -> int:
        """Returns the value of a position that has no legal move."""
        return int(self._ask("game_result", fen, moves))

    def has_reached_goal(self, fen: str, moves: Sequence[str]) -> bool:
        """Tells whether a rule of the variant has ended the game, and not a mate or a stalemate."""
        return bool(self._ask("is_immediate_game_end", fen, moves)[0])

    def claimable_value(self, fen: str, moves: Sequence[str] = ()) -> int | None:
        """Returns the value of an ending by repetition or by a count of moves, if there is one."""
        has_ended, value = self._ask("is_optional_game_end", fen, moves)
        return int(value) if has_ended else None

    def lacks_material(self, fen: str) -> list[bool]:
        """Returns, for White and for Black, whether the library thinks that it cannot mate."""
        if not _judges_material(self):
            return [False, False]
        return list(self._ask("has_insufficient_material", fen, ()))

    def fault(self, fen: str) -> str | None:
        """Returns the library's objection to a FEN, or None."""
        verdict, said = self.library.call_and_listen("validate_fen", fen, self.name, self.shuffled)
        return None if verdict == _FEN_OK else shown(said, 200) or "it is no position of this game"

    def has_piece(self, letter: str) -> bool:
        return bool(self.library.call("validate_fen", letter, self.name) != _FEN_INVALID_CHAR)

    @property
    def start(self) -> str:
        return _start(self)

    def _ask(self, function: str, fen: str, moves: Sequence[str]) -> Any:
        return self.library.call(function, self.name, fen, moves, self.shuffled)


@cache
def _start(queries: Queries) -> str:
    return queries.fen("startpos")


@cache
def _judges_material(queries: Queries) -> bool:
    """Returns False if captured pieces return, or the library finds even the start short."""
    call, name = queries.library.call, queries.name
    if call("captures_to_hand", name):
        return False
    return not any(call("has_insufficient_material", name, "startpos", []))
