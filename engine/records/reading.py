"""What the readers share: numbers, moves as people write them, and errors that name the line."""

import math
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import NamedTuple, TypeVar

from turnwire.engine.records.record import VERSION, Evaluation, Record
from turnwire.engine.rules.families import ChessLike, Markable
from turnwire.engine.rules.game import Game
from turnwire.protocol.errors import Code, TurnwireError, illegal, shown

T = TypeVar("T")

_LONGEST_MOVE = 256
_COORDINATES = re.compile(r"[a-z]\d+[a-z]\d")
_NULL_MOVES = ("--", "Z0", "0000", "@@@@")

_TWO_LEGS = re.compile(r"P?([a-h]\d)x[a-h]\d-([a-h]\d)[+#]?")
"""How XBoard saves a capture en passant among elves: by way of the victim's square."""


class TextSource(NamedTuple):
    """A text to read, and how to read it."""

    text: str
    ruleset: str | None = None
    """For games that name none."""
    max_plies: int | None = None
    """Each game is cut here; later moves are not checked."""
    variations: bool = True
    """Without them, only what leads to the last position is read and checked."""

    def error(self, offset: int, cause: object) -> TurnwireError:
        """The refusal of what stands at `offset`."""
        line = self.text.count("\n", 0, offset) + 1
        is_limit = isinstance(cause, TurnwireError) and cause.code == Code.LIMIT
        return TurnwireError(Code.LIMIT if is_limit else Code.BAD_FILE, f"line {line}: {cause}")

    def is_full(self, plies: int) -> bool:
        return self.max_plies is not None and plies >= self.max_plies


def bad_file(cause: str) -> TurnwireError:
    """An error that `TextSource.error` will give its line."""
    return TurnwireError(Code.BAD_FILE, cause)


def first_reading(guesses: Iterable[T], read: Callable[[T], Record]) -> Record:
    """By the first guess at the rules that fits. If none does, the likeliest gives the refusal."""
    errors = []
    for guess in guesses:
        try:
            return read(guess)
        except TurnwireError as error:
            if error.code == Code.LIMIT:
                raise
            errors.append(error)
    raise errors[0]


def play_written(game: Game, word: str, player: str | None = None) -> str:
    return game.play(read_written(game, word), player)


def read_written(game: Game, word: str) -> str:
    """A move in the ruleset's own notation or, in a game like chess, in SAN, as `play` takes it.

    It serves files and typed moves alike.
    """
    word = word.strip()
    if len(word) > _LONGEST_MOVE:
        raise bad_file(f"{shown(word)} is too long to be a move")
    return _chess_move(game, word) if isinstance(game, ChessLike) else word


def _chess_move(game: ChessLike, word: str) -> str:
    """The likelier notation is tried first, and gives the refusal: `B2c3` is not `b2c3`."""
    if legs := _TWO_LEGS.fullmatch(word):
        word = legs[1] + legs[2]
    is_coordinates = _COORDINATES.match(word)
    first, second = (game.check, game.read_san) if is_coordinates else (game.read_san, game.check)
    try:
        return first(word)
    except TurnwireError:
        with suppress(TurnwireError):
            return second(word)
        if word in _NULL_MOVES:
            raise null_move(word) from None
        raise


def null_move(word: str) -> TurnwireError:
    return illegal(word, "it is a null move, which the rules do not have")


def read_dead(game: Game, cells: Iterable[str]) -> tuple[str, ...]:
    """Stones of the last position that a file calls dead."""
    if not isinstance(game, Markable):
        raise bad_file(f"{game.name} has no dead stones")
    dead = tuple(sorted(set(cells)))
    game.mark(dead)
    return dead


def read_nags(values: Iterable[object]) -> tuple[int, ...]:
    """PGN has 1 to 255. Others are dropped."""
    found = {_whole(read_number(value)) for value in values}
    return tuple(sorted(nag for nag in found if nag and 0 < nag < 256))


def check_version(version: object) -> None:
    if read_number(version) != VERSION:
        raise bad_file(f"record version {shown(version)} is not {VERSION}; upgrade Turnwire")


def read_number(value: object) -> float | None:
    """A finite number, perhaps with a decimal comma. None for anything else."""
    if not isinstance(value, str | int | float):
        return None
    try:
        found = float(value.replace(",", ".") if isinstance(value, str) else value)
    except (ValueError, OverflowError):
        return None
    return found if math.isfinite(found) and abs(found) < 1e18 else None


def read_evaluation(fields: Mapping[str, object]) -> Evaluation | None:
    """The evaluation in the fields of those names. A note that is no number is dropped."""
    score, mate, winrate, depth, nodes = (
        read_number(fields.get(name)) for name in Evaluation._fields
    )
    found = Evaluation(_whole(score), _whole(mate), winrate, _whole(depth), _whole(nodes))
    return None if found == Evaluation() else found


def _whole(value: float | None) -> int | None:
    return None if value is None else round(value)
