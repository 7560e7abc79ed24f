"""Divides the bytes of PGN into games, with only as much parsing as a rating list needs."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

_WANTED = (b"white", b"red", b"black", b"result", b"fen", b"variant")
_LONGEST_VALUE = cython.declare(cython.int, 2000)
_MOST_TAGS = cython.declare(cython.int, 200)
"""A run of tags is bounded, since a file whose games have no moves is one long run."""


def _is_space(byte: cython.int) -> cython.bint:
    return byte == ord(" ") or ord("\t") <= byte <= ord("\r")


def _is_in_name(byte: cython.int) -> cython.bint:
    is_alphanumeric = ord("a") <= byte | 32 <= ord("z") or ord("0") <= byte <= ord("9")
    return is_alphanumeric or byte in b"_+#=:-"


class Skimmer:
    """Goes through some bytes. `start` and `end` are the offsets of what it has last returned.

    Reading may run one byte past the data, where Python always keeps a zero.
    """

    if TYPE_CHECKING:
        text: Any
        name: int
        name_end: int
        value: int
        value_end: int

    def __init__(self, data: bytes) -> None:
        self.data, self.text, self.size = data, data, len(data)
        self.moves = bytearray(self.size)
        self.start = self.end = 0

    def next_game(self) -> tuple[dict[bytes, bytes] | None, bytes] | None:
        """Returns the wanted tags of the next run of tags, and the moves that follow it.

        The names are in lower case, and the values keep their quotes. If a name occurs twice, the
        tags are None. The moves have no comments or white space.
        """
        at = self.end
        while at < self.size and not self._tag_end(at):
            at += 1
        if at == self.size:
            return None
        self.start = at
        tags: dict[bytes, bytes] = {}
        is_repeated = False
        for _ in range(_MOST_TAGS):
            if not (after := self._tag_end(at)):
                break
            if name := self._wanted_name():
                is_repeated |= name in tags
                tags[name] = self.text[self.value : self.value_end]
            at = self._skip_space(after)
        return None if is_repeated else tags, self._read_moves(at)

    def all_tags(self) -> list[tuple[bytes, bytes, bytes]]:
        """Returns the name, the value and the following space of each tag of the last run."""
        at, tags = self.start, []
        while at < self.end and (after := self._tag_end(at)):
            at = self._skip_space(after)
            name, value = (
                self.text[self.name : self.name_end],
                self.text[self.value : self.value_end],
            )
            tags.append((name, value, self.text[after:at]))
        return tags

    def _tag_end(self, at: cython.Py_ssize_t) -> cython.Py_ssize_t:
        """Returns the end of the tag that begins here, and notes its parts. 0 means no tag."""
        text = self.text
        if text[at] != ord("["):
            return 0
        self.name = at = self._skip_space(at + 1)
        while _is_in_name(text[at]):
            at += 1
        self.name_end = at
        self.value = at = self._skip_space(at)
        if self.name == self.name_end:
            return 0
        if text[at] == ord('"'):
            for at in range(self.value + 1, min(self.value + 2 + _LONGEST_VALUE, self.size)):
                if text[at] == ord("\n"):
                    break
                if text[at] == ord('"') and self._closing(at + 1):
                    return self._closing(at + 1)
        elif self._curled(at):
            first = at + self._curled(at)
            for at in range(first, min(first + 1 + _LONGEST_VALUE, self.size)):
                if self._curled(at) and self._closing(at + self._curled(at)):
                    return self._closing(at + self._curled(at))
                if text[at] in b"[]\r\n":
                    break
        return 0

    def _closing(self, at: cython.Py_ssize_t) -> cython.Py_ssize_t:
        """Returns the end of the tag whose value would end here, or 0 if no bracket follows."""
        self.value_end = at
        at = self._skip_space(at)
        return at + 1 if self.text[at] == ord("]") else 0

    def _curled(self, at: cython.Py_ssize_t) -> cython.int:
        """Returns the length of a curled quotation mark, in UTF-8 or a charset of Windows."""
        text = self.text
        if text[at] == 0xE2 and text[at + 1] == 0x80 and 0x9C <= text[at + 2] <= 0x9E:
            return 3
        return 1 if text[at] in (0x84, 0x93, 0x94) else 0

    def _skip_space(self, at: cython.Py_ssize_t) -> cython.Py_ssize_t:
        while _is_space(self.text[at]):
            at += 1
        return at

    def _wanted_name(self) -> bytes:
        """Returns the name of the tag that was last found if it is wanted, or else nothing."""
        wanted: bytes
        for wanted in _WANTED:
            if len(wanted) == self.name_end - self.name:
                for index in range(len(wanted)):
                    if wanted[index] != self.text[self.name + index] | 32:
                        break
                else:
                    return wanted
        return b""

    def _read_moves(self, at: cython.Py_ssize_t) -> bytes:
        """Returns the moves up to the next tag outside a comment.

        A `{` that is not closed before the next `{` is taken to have been left open by a crash.
        """
        text, is_open = self.text, False
        moves = cython.declare(cython.p_uchar, self.moves)
        length: cython.Py_ssize_t = 0
        while at < self.size and not (text[at] == ord("[") and self._tag_end(at)):
            byte, at = text[at], at + 1
            if byte == ord("{"):
                closing = at
                while closing < self.size and text[closing] not in b"{}":
                    closing += 1
                is_open = text[closing] != ord("}")
                at = at if is_open else closing + 1
            elif byte == ord(";"):
                while at < self.size and text[at] not in b"\r\n":
                    at += 1
            elif not is_open and byte not in b" \t\r\n}":
                moves[length] = byte
                length += 1
        self.end = at
        bare: bytes = moves[:length]
        return bare
