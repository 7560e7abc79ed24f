"""Reads text files as people save them: in any common encoding, and with any line ending."""

import codecs
import errno
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import IO

from turnwire.protocol.errors import Code, TurnwireError, shown

MAX_BYTES = 256 * 2**20
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_LEGACY = ("cp1252", "cp1251", "cp932", "euc_jis_2004", "gb18030", "big5hkscs", "cp949")
"""Western, Cyrillic, Japanese, Chinese and Korean. More candidates would mean more mistakes."""

_PADDING = re.compile(rb"(?<![^\r\n])\0++|(?<!\0)\0++(?![^\r\n])")
"""The zero bytes that some programs leave at either end of a line."""
_CONTEXT = 32
_NON_LETTERS = "½±…–—‘’“”„\u00a0".encode("cp1252")
_EXCERPT = re.compile(
    rb"[^\0-\x7f%b](?:[ -~]{0,%d}+[\x80-\xff])*+[ -~]{0,%d}" % (_NON_LETTERS, _CONTEXT, _CONTEXT)
)
"""A letter beyond ASCII, and the rest of its line as far as more such bytes follow closely."""
_MAX_EXCERPTS = 500
_WIDE_SAMPLE_BYTES = 2**16


def read_text(path: str | os.PathLike[str], limit: int = MAX_BYTES) -> str:
    """Returns a file's decoded text. Raises `bad-file`, or `limit` if it has over `limit` bytes."""
    data = read_bytes(path, limit)
    with naming(path):
        return decode(data)


@contextmanager
def naming(path: str | os.PathLike[str]) -> Iterator[None]:
    """Puts a file's name before the message of any error in the block."""
    try:
        yield
    except TurnwireError as error:
        raise TurnwireError(error.code, f"{shown(os.fspath(path), 200)}: {error}") from None


def read_bytes(path: str | os.PathLike[str], limit: int = MAX_BYTES) -> bytes:
    """Returns the contents of a file or a pipe. A file that is too large is refused unread."""
    with naming(path):
        try:
            with open(path, "rb") as file:
                return read_stream(file, limit, os.fstat(file.fileno()).st_size)
        except (OSError, ValueError) as error:
            raise TurnwireError(Code.BAD_FILE, _describe_error(path, error)) from None


def read_stream(file: IO[bytes], limit: int = MAX_BYTES, size: int = 0) -> bytes:
    """Reads an open file to its end, or raises `limit`. `size` is its length, if that is known."""
    data = bytearray()
    while size <= limit and (block := file.read(2**20)):
        data += block
        size = len(data)
    if size > limit:
        raise TurnwireError(Code.LIMIT, f"larger than {limit / 2**20:g} MiB")
    return bytes(data)


def decode(data: bytes, declared: str | None = None) -> str:
    """Returns the text in some bytes, normalised, using the charset that `find_charset` gives."""
    if b"\0" in data and b"\0" not in (unpadded := _PADDING.sub(b"", data)):
        data = data if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else unpadded
    charset = find_charset(data, declared)
    if charset is None:
        raise _not_text(data.decode("latin-1"))
    try:
        # A lost byte garbles all the rest of a text in UTF-16, but only one character in others.
        is_wide = charset.startswith(("utf-16", "utf-32"))
        text = normalise(data.decode(charset, "strict" if is_wide else "replace"))
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(charset, "replace").count("\n") + 1
        message = f"line {line}: the text is not valid {error.encoding.upper()}"
        raise TurnwireError(Code.BAD_FILE, message) from None
    if "\0" in text:
        raise _not_text(text)
    return text


def find_charset(data: bytes, declared: str | None = None) -> str | None:
    """Returns the name of the codec for some bytes, or None if they are not text.

    A charset that the file has `declared` is used unless the bytes are Unicode, since editors save
    a file as UTF-8 without changing what it declares.
    """
    if data.isascii() and b"\0" not in data:
        return "ascii"
    import chardet  # here, so that a command that reads only ASCII never waits for it to load

    default = None if declared else _LEGACY[0]
    found = chardet.detect(
        data[:_WIDE_SAMPLE_BYTES] if b"\0" in data else _excerpts(data),
        include_encodings=_UNICODE if declared else _UNICODE + _LEGACY,
        no_match_encoding=default,
        empty_input_encoding=default,
        compat_names=False,
    )
    return found["encoding"] or declared


def normalise(text: str) -> str:
    """Makes every line end in LF, and removes byte-order marks and a DOS end-of-file mark."""
    text = text.replace("\ufeff", "").replace("\r\r\n", "\n").replace("\r\n", "\n")
    return text.replace("\r", "\n").rstrip("\x1a\0")


def is_full(error: OSError) -> bool:
    """Returns whether a write failed because the disk or a quota was full."""
    return error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def _excerpts(data: bytes) -> bytes:
    """Returns the first parts of a file that can tell its charset, each with some context.

    chardet misjudges a few accents among many moves, and reads only the start of a large file. It
    would also take the ½ of a drawn game for a Cyrillic letter.
    """
    excerpts = []
    for found in islice(_EXCERPT.finditer(data), _MAX_EXCERPTS):
        before = data[max(found.start() - _CONTEXT, 0) : found.start()]
        excerpts.append(re.split(rb"[\0-\x1f]", before)[-1] + found[0])
    return b"\n".join(excerpts)


def _not_text(text: str) -> TurnwireError:
    if "\0" not in text:
        return TurnwireError(Code.BAD_FILE, "this is not a text file")
    line = text.count("\n", 0, text.index("\0")) + 1
    return TurnwireError(Code.BAD_FILE, f"line {line}: a zero byte, so this is not a text file")


def _describe_error(path: str | os.PathLike[str], error: Exception) -> str:
    if isinstance(error, FileNotFoundError):
        return "no such file"
    if os.path.isdir(path):
        return "a folder, not a file"
    return str(getattr(error, "strerror", None) or error).lower()
