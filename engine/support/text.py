"""Text files as people save them: any common encoding, any line ending."""

import codecs
import errno
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from turnwire.protocol.errors import Code, TurnwireError, shown

MAX_BYTES = 256 * 2**20
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_LEGACY = ("cp1252", "cp1251", "cp932", "euc_jis_2004", "gb18030", "big5hkscs", "cp949")
"""Western, Cyrillic, Japanese, Chinese and Korean. Each further one would make more mistakes."""

_PADDING = re.compile(rb"(?<![^\r\n])\0++|(?<!\0)\0++(?![^\r\n])")
"""The zero bytes that some programs leave at either end of a line."""
_CONTEXT = 32
_PASSAGE = re.compile(rb"[ -~]{0,%d}+(?:[\x80-\xff]++[ -~]{0,%d}+)++" % (_CONTEXT, _CONTEXT))
"""Bytes beyond ASCII, with the nearest part of their line."""
_TELLING = re.compile(b"[^\0-\x7f%b]" % "½±…–—‘’“”„\u00a0".encode("cp1252"))
"""Any byte beyond ASCII but the signs of a game's score, which say nothing of its language."""
_BLOCK = 2**16
_MOST_PASSAGES = 500


def read_text(path: str | os.PathLike[str], limit: int = MAX_BYTES) -> str:
    """A file's text, as `decode` gives it. Raises `bad-file`, or `limit` past `limit` bytes."""
    data = read_bytes(path, limit)
    with naming(path):
        return decode(data)


@contextmanager
def naming(path: str | os.PathLike[str]) -> Iterator[None]:
    """Put a file's name before the errors of this block."""
    try:
        yield
    except TurnwireError as error:
        raise TurnwireError(error.code, f"{shown(os.fspath(path), 200)}: {error}") from None


def read_bytes(path: str | os.PathLike[str], limit: int = MAX_BYTES) -> bytes:
    """The contents of a file or a pipe. A file that is too large is refused unread."""
    with naming(path):
        try:
            with open(path, "rb") as file:
                return read_stream(file, limit, os.fstat(file.fileno()).st_size)
        except (OSError, ValueError) as error:
            raise TurnwireError(Code.BAD_FILE, _cause(path, error)) from None


def read_stream(file: IO[bytes], limit: int = MAX_BYTES, size: int = 0) -> bytes:
    """All of an open file, whose `size` may be known. Raises `limit` past `limit` bytes."""
    data = bytearray()
    while size <= limit and (block := file.read(2**20)):
        data += block
        size = len(data)
    if size > limit:
        raise TurnwireError(Code.LIMIT, f"larger than {limit / 2**20:g} MiB")
    return bytes(data)


def decode(data: bytes, declared: str | None = None) -> str:
    """Text with LF line ends and no byte-order mark, in the charset that `find_charset` gives."""
    if b"\0" in data and b"\0" not in (unpadded := _PADDING.sub(b"", data)):
        data = data if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else unpadded
    charset = find_charset(data, declared)
    if charset is None:
        raise _not_text(data.decode("latin-1"))
    try:
        # In UTF-16 a lost byte spoils all that follows it, and otherwise only one character.
        is_wide = charset.startswith(("utf-16", "utf-32"))
        text = tidy(data.decode(charset, "strict" if is_wide else "replace"))
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(charset, "replace").count("\n") + 1
        message = f"line {line}: the text is not valid {error.encoding.upper()}"
        raise TurnwireError(Code.BAD_FILE, message) from None
    if "\0" in text:
        raise _not_text(text)
    return text


def find_charset(data: bytes, declared: str | None = None) -> str | None:
    """The name of the codec for these bytes, or None if they are not text.

    A charset that the file has `declared` gives way only to Unicode, since editors save a file
    as UTF-8 without changing what it declares.
    """
    if data.isascii() and b"\0" not in data:
        return "ascii"
    import chardet  # here, so that a command that reads only ASCII never waits for it to load

    default = None if declared else _LEGACY[0]
    found = chardet.detect(
        data[:_BLOCK] if b"\0" in data else _passages(data),
        include_encodings=_UNICODE if declared else _UNICODE + _LEGACY,
        no_match_encoding=default,
        empty_input_encoding=default,
        compat_names=False,
    )
    return found["encoding"] or declared


def tidy(text: str) -> str:
    """Without byte-order marks (joined files have several), CRs or a DOS end-of-file mark."""
    text = text.replace("\ufeff", "").replace("\r\r\n", "\n").replace("\r\n", "\n")
    return text.replace("\r", "\n").rstrip("\x1a\0")


def is_full(error: OSError) -> bool:
    """Whether a write failed for want of room."""
    return error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def _passages(data: bytes) -> bytes:
    """The first parts of a file that can tell its charset.

    chardet reads only the start of what it is given, and in a file of games the first accent may
    come after megabytes of moves. Shown a lone ½, it would take it for a Cyrillic letter.
    """
    passages: list[bytes] = []
    end = 0
    for start in range(0, len(data), _BLOCK):
        if data[start : start + _BLOCK].isascii():
            continue
        while found := _TELLING.search(data, max(start, end), start + _BLOCK):
            passage = _PASSAGE.search(data, max(found.start() - _CONTEXT, end))
            assert passage
            passages.append(passage[0])
            end = passage.end()
            if len(passages) == _MOST_PASSAGES:
                return b"\n".join(passages)
    return b"\n".join(passages)


def _not_text(text: str) -> TurnwireError:
    if "\0" not in text:
        return TurnwireError(Code.BAD_FILE, "this is not a text file")
    line = text.count("\n", 0, text.index("\0")) + 1
    return TurnwireError(Code.BAD_FILE, f"line {line}: a zero byte, so this is not a text file")


def _cause(path: str | os.PathLike[str], error: Exception) -> str:
    if isinstance(error, FileNotFoundError):
        return "no such file"
    if os.path.isdir(path):
        return "a folder, not a file"
    return str(getattr(error, "strerror", None) or error).lower()
