"""Looks for many words in one pass, since a log may be searched at hundreds of MB a second."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import cython


def _lower(byte: cython.uchar) -> cython.uchar:
    return byte | 0x20 if ord("A") <= byte <= ord("Z") else byte


class WordSearch:
    """Finds any of some ASCII words, in any letter case. Each has at least two characters."""

    if TYPE_CHECKING:
        beginnings: Any

    def __init__(self, words: Iterable[str]) -> None:
        self.words = [word.lower().encode("ascii") for word in words]
        for word in self.words:
            for first in {*word[:1], *word[:1].upper()}:
                for second in {*word[1:2], *word[1:2].upper()}:
                    self.beginnings[256 * second + first] = True

    def is_in(self, text: str) -> bool:
        data = text.encode("utf-8", "replace")
        characters = cython.cast(cython.p_uchar, data)
        for at in range(len(data)):  # The bytes end with a zero, so `at + 1` is within them.
            may_begin = self.beginnings[256 * characters[at + 1] + characters[at]]
            if may_begin and self.begins(characters + at):
                return True
        return False

    def begins(self, characters: cython.p_uchar) -> cython.bint:
        """Tells whether these characters, which end with a zero, begin with one of the words."""
        for word in self.words:
            letters = cython.cast(cython.p_uchar, cython.cast(bytes, word))
            at: cython.int = 0
            while letters[at] and letters[at] == _lower(characters[at]):
                at += 1
            if not letters[at]:
                return True
        return False
