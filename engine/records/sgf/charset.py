"""Reads an SGF file's declared charset. This precedes parsing, as a character may end in `]`."""

import codecs
import re

from turnwire.engine.support.text import find_charset
from turnwire.protocol.errors import Code, TurnwireError

_DECLARED = re.compile(rb"(?<![A-Za-z])CA\s*+\[\s*+([\w-]{1,40})\s*+\]", re.IGNORECASE)
_HEAD = 2**16
# Programs often declare an older charset while writing the larger one that grew from it.
_SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "euc_kr": "cp949", "big5": "cp950"}
_SUPERSETS |= {"shift_jis": "cp932", "iso8859-1": "cp1252"}
_MAX_UNREADABLE = 0.1
"""The share of the characters beyond ASCII that may be unreadable under a true declaration."""
_AMBIGUOUS_BACKSLASH = re.compile(rb"[\x81-\xfe]\\\]\s*+[;()]*+\s*+[A-Z]{1,2}\[")
"""A backslash that either is the last byte of a character, or escapes the end of a value."""
_SINGLE_BYTE = ("cp1252", "cp1251")


def declared_charset(data: bytes) -> str | None:
    """Returns the charset that a file's first `CA` names, unless the file plainly has another.

    Servers cut names in the middle of a character, so a few bad bytes are allowed. A file is
    refused if it has no declaration and its moves depend on the charset.
    """
    if data.isascii():
        return None
    found = _DECLARED.search(data, 0, _HEAD)
    if found and (name := _codec_if_it_fits(data, found[1].decode())):
        return name
    if (backslash := _AMBIGUOUS_BACKSLASH.search(data)) and find_charset(data) in _SINGLE_BYTE:
        line = data.count(b"\n", 0, backslash.start()) + 1
        raise TurnwireError(
            Code.BAD_FILE,
            f"line {line}: a \\ may be an escape or half of a character; save the file as UTF-8, "
            "or name its charset in the first node, as in CA[Shift_JIS]",
        )
    return None


def _codec_if_it_fits(data: bytes, declared: str) -> str | None:
    try:
        name = codecs.lookup(declared).name
        name = _SUPERSETS.get(name, name)
        if b"CA[".decode(name) != "CA[":  # UTF-16 and the like could not have been read so far
            return None
        text = data.decode(name, "replace")
    except (ValueError, LookupError):
        return None
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    unreadable = text.count("\ufffd") - data.count("\ufffd".encode())
    return name if unreadable <= _MAX_UNREADABLE * beyond_ascii else None
