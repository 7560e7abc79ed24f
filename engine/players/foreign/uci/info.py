# mypy: warn-return-any=False
"""Parses UCI's `info` line. This is a kernel because a match reads one such line for every move."""

from typing import TYPE_CHECKING, Any

import cython

from turnwire.engine.support.tuples import new_tuple
from turnwire.protocol.values import Info, Line

_WORDS = (
    *(b"depth", b"seldepth", b"multipv", b"cp", b"mate", b"nodes", b"time", b"wdl", b"pv"),
    *(b"string", b"score", b"nps", b"hashfull", b"tbhits", b"cpuload", b"currmove"),
    *(b"currmovenumber", b"currline", b"refutation"),
)
"""The words that begin a field. Those before `wdl` are followed by a number that we keep."""
_WDL = cython.declare(cython.int, _WORDS.index(b"wdl"))
_PV = cython.declare(cython.int, _WORDS.index(b"pv"))
_STRING = cython.declare(cython.int, _WORDS.index(b"string"))
_COUNT = cython.declare(cython.int, len(_WORDS))
_MOST_DIGITS = cython.declare(cython.int, 15)
_HASHES = cython.declare("unsigned long long[32]")


class _Words:
    """Steps through the words of a line, without making a string of each."""

    if TYPE_CHECKING:
        text: Any
        start: int
        end: int

    def __init__(self, line: str) -> None:
        self.line = line.encode("utf-8", "replace")
        self.text, self.size = self.line, len(self.line)

    def advance(self) -> cython.bint:
        """Moves to the next word, and returns whether there is one."""
        at = self.end
        while at < self.size and self.text[at] <= ord(" "):
            at += 1
        self.start, self.hash = at, 0
        while at < self.size and self.text[at] > ord(" "):
            self.hash = 257 * self.hash + self.text[at]
            at += 1
        self.end = at
        return self.start < at

    def field(self) -> cython.int:
        """Returns the word's place in `_WORDS`, or -1."""
        for place in range(_COUNT):
            if _HASHES[place] == self.hash:
                return place
        return -1

    def take_number(self) -> int | None:
        """Moves on and returns the whole number that begins the next word, if one does."""
        before = self.end
        self.advance()
        sign = self.text[self.start]  # The bytes end with a zero, so this is within them.
        first = at = self.start + (sign == ord("-") or sign == ord("+"))
        number: cython.longlong = 0
        while ord("0") <= self.text[at] <= ord("9") and at - first < _MOST_DIGITS:
            number = 10 * number + self.text[at] - ord("0")
            at += 1
        if at == first or (at < self.end and self.text[at] >= ord("0")):
            self.end = before
            return None
        return -number if sign == ord("-") else number

    def word(self) -> str:
        return self.text[self.start : self.end].decode("utf-8")


def _hash_words() -> None:
    for place, word in enumerate(_WORDS):
        words = _Words(word.decode())
        words.advance()
        _HASHES[place] = words.hash


_hash_words()


def read_info(line: str) -> tuple[int, Info]:
    """Returns the rank of the line's variation, from 1, and what the line reports."""
    words = _Words(line)
    numbers: list[Any] = [None, None, 1, None, None, 0, 0]
    moves: list[str] = []
    winrate = drawrate = None
    is_in_pv = False
    while words.advance():
        field = words.field()
        if field < 0:
            if is_in_pv:
                moves.append(words.word())
            continue
        is_in_pv = field == _PV and not moves  # A few engines put fields after the variation.
        if field == _STRING:
            break
        if field == _WDL:
            winrate, drawrate = _rates(
                words.take_number(), words.take_number(), words.take_number()
            )
        elif field < _WDL and (number := words.take_number()) is not None:
            numbers[field] = number
    depth, seldepth, rank, score, mate, nodes, milliseconds = numbers
    lines: tuple[Line, ...] = ()
    if moves or score is not None or mate is not None:
        lines = (new_tuple(Line, (tuple(moves), score, mate, winrate, None, None, drawrate)),)
    return rank, new_tuple(Info, (nodes, milliseconds / 1000, depth, seldepth, lines, (), ()))


def _rates(*counts: Any) -> tuple[float | None, float | None]:
    """Returns the expected result and the chance of a draw, from the three numbers of `wdl`."""
    if None in counts or min(counts) < 0 or not (total := sum(counts)):
        return None, None
    return (counts[0] + counts[1] / 2) / total, counts[1] / total
