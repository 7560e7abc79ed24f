"""What the readers share: numbers, moves as people write them, and errors that name the line."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple, TypeVar

from turnwire.engine.records.record import VERSION, Evaluation, Record
from turnwire.engine.rules.families import Markable
from turnwire.engine.rules.game import Game
from turnwire.engine.rules.notation import MoveReader, Notation, list_readings
from turnwire.protocol.errors import Code, TurnwireError, shown

T = TypeVar("T")

_LONGEST_MOVE = 256
_HUGE = 1e18
_NO_FIGURES = Evaluation()


class TextError(TurnwireError):
    """A mistake in a text of games."""

    offset = 0
    """The place from which to look for the next game."""


class TextSource(NamedTuple):
    """A text to read, and how to read it."""

    text: str
    ruleset: str | None = None
    """The ruleset of games that name none."""
    max_plies: int | None = None
    """Each game is cut after this many plies, and its later moves are not checked."""
    variations: bool = True
    """Whether to read variations. If not, only what leads to the last position is checked."""
    rewritten_as: str = ""
    """The format in which the games will be written again, if that is known.

    A text of that same format keeps, as `verbatim`, whatever a record has no field for.
    """

    def error(self, offset: int, cause: object) -> TextError:
        """Returns an error that names the line at `offset`."""
        line = self.text.count("\n", 0, offset) + 1
        is_limit = isinstance(cause, TurnwireError) and cause.code == Code.LIMIT
        error = TextError(Code.LIMIT if is_limit else Code.BAD_FILE, f"line {line}: {cause}")
        error.offset = offset
        return error

    def is_at_limit(self, plies: int) -> bool:
        return self.max_plies is not None and plies >= self.max_plies


def bad_file(cause: str) -> TurnwireError:
    """Returns an error without a line number, which `TextSource.error` adds later."""
    return TurnwireError(Code.BAD_FILE, cause)


def read_or_skip(
    source: TextSource,
    offset: int,
    parse: Callable[[TextSource, int], Iterator[T]],
    read: Callable[[TextSource, T], Record],
    gap: re.Pattern[str],
) -> Iterator[Record | TurnwireError]:
    """Yields the record of each game that `parse` finds, or the error that kept it from being read.

    After a mistake of syntax, parsing begins again at the end of the next `gap` between two games.
    """
    while True:
        try:
            for parsed in parse(source, offset):
                try:
                    yield read(source, parsed)
                except TurnwireError as error:
                    yield error
            return
        except TextError as error:
            yield error
            if not (found := gap.search(source.text, error.offset)):
                return
            offset = found.end()


def read_with_first_fit(guesses: Iterable[T], read: Callable[[T], Record]) -> Record:
    """Reads a game by the first guess at its rules that fits, or raises the first guess's error."""
    errors = []
    for guess in guesses:
        try:
            return read(guess)
        except TurnwireError as error:
            if error.code == Code.LIMIT:
                raise
            errors.append(error)
    raise errors[0]


def read_in_one_way(
    conventions: Mapping[str, MoveReader], read: Callable[[MoveReader], Record]
) -> Record:
    """Reads a game by each convention for its moves, and refuses it if that gives different games.

    If none fits, it raises the error of the one that read the most moves.
    """
    if len(conventions) == 1:
        return read(*conventions.values())
    records: dict[str, Record] = {}
    errors: dict[str, TurnwireError] = {}
    progress = Counter[str]()

    def counting(phrase: str, game: Game, word: str) -> str:
        progress[phrase] += 1
        return conventions[phrase](game, word)

    for phrase in conventions:
        try:
            records[phrase] = read(partial(counting, phrase))
        except TurnwireError as error:
            errors[phrase] = error
    if not records:
        raise errors[max(errors, key=progress.__getitem__)]
    for number, moves in enumerate(zip(*(r.moves for r in records.values()), strict=False), 1):
        if len(set(moves)) > 1:
            readings = list_readings(dict(zip(moves, records, strict=True)))
            raise bad_file(f"move {number} is ambiguous, being {readings}")
    return next(iter(records.values()))


def play_written(
    game: Game, word: str, player: str | None = None, read: MoveReader | None = None
) -> str:
    """Plays a move as a file writes it, and returns it as `legal` spells it."""
    return game.play((read or Notation.of(game).read)(game, _bounded(word)), player)


def read_written(game: Game, word: str) -> str:
    """Returns a lone move, from a file or a keyboard, in a form that `Game.play` takes."""
    return Notation.of(game).read_alone(game, _bounded(word))


def _bounded(word: str) -> str:
    word = word.strip()
    if len(word) > _LONGEST_MOVE:
        raise bad_file(f"{shown(word)} is too long to be a move")
    return word


def read_dead(game: Game, cells: Iterable[str]) -> tuple[str, ...]:
    """Marks the stones that a file calls dead in the last position, and returns them sorted."""
    if not isinstance(game, Markable):
        raise bad_file(f"{game.name} has no dead stones")
    dead = tuple(sorted(set(cells)))
    game.mark(dead)
    return dead


def read_nags(values: Iterable[object]) -> tuple[int, ...]:
    """Returns the valid numeric annotation glyphs, which are 1 to 255, sorted."""
    found = {_read_int(value) for value in values}
    return tuple(sorted(nag for nag in found if nag and 0 < nag < 256))


def check_version(version: object) -> None:
    if read_number(version) != VERSION:
        raise bad_file(f"record version {shown(version)} is not {VERSION}; upgrade Turnwire")


def read_number(value: Any) -> float | None:
    """Returns a finite number, which may have a decimal comma, or None for anything else."""
    if value is None:
        return None
    try:
        found = float(value.replace(",", ".") if isinstance(value, str) else value)
    except (ValueError, TypeError, OverflowError):
        return None
    return found if -_HUGE < found < _HUGE else None


def read_evaluation(fields: Mapping[str, object]) -> Evaluation | None:
    """Returns the evaluation in the keys named after its fields, ignoring any but numbers."""
    return evaluation_of(*map(fields.get, Evaluation._fields))


def evaluation_of(
    score: object, mate: object, winrate: object, depth: object, nodes: object
) -> Evaluation | None:
    """Returns the evaluation with these fields, ignoring any but numbers."""
    found = (
        _read_int(score),
        _read_int(mate),
        read_number(winrate),
        _read_int(depth),
        _read_int(nodes),
    )
    return None if found == _NO_FIGURES else Evaluation(*found)


def _read_int(value: object) -> int | None:
    return None if value is None or (number := read_number(value)) is None else round(number)
