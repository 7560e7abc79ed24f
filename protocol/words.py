"""Reads and writes the text dialect's words and `key=value` fields."""

import json
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from turnwire.protocol.errors import Code, TurnwireError, shown

MAX_WORDS = 1 << 17
"""The most words in one request. It is more than the longest game has moves."""

_WORD = re.compile(r'(?=\S)(?:([^\s"=]+)=)?(?:("(?:[^"\\]|\\.)*+")(?=\s|$)|(\S*))')
_WINDOWS_PATH = re.compile(r'"([A-Za-z]:\\[^"]*)"')
_NEEDS_QUOTES = re.compile('[ #"=]')
_NUMBER = re.compile(r"-?[0-9]{1,30}(\.[0-9]+)?(e[-+]?[0-9]{1,3})?")
_CONSTANTS = {"true": True, "false": False, "none": None}
# Text carries no types, so the keys whose values are lists or free text have to be named here.
_LIST_KEYS = frozenset(["capabilities", "choices", "moves", "only", "pv", "rulesets"])
_TEXT_KEYS = frozenset(
    ["about", "engine", "help", "key", "message", "move", "name", "text", "version"]
)


class SplitWords(NamedTuple):
    positional: list[str]
    named: dict[str, str]


def read_words(text: str) -> SplitWords:
    """Splits a line into its positional words and its `key=value` words."""
    if '"' not in text and "=" not in text:
        return SplitWords(text.split(), {})
    words = SplitWords([], {})
    for count, match in enumerate(_WORD.finditer(text)):
        if count == MAX_WORDS:
            raise too_many_words()
        key, quoted, bare = match.groups()
        word = bare if quoted is None else quoted
        if word.startswith('"'):
            word = _unquote(word)
        if key is None:
            words.positional.append(word)
        elif key in words.named:
            raise TurnwireError(Code.BAD_ARGUMENT, f"{shown(key)} is given twice")
        else:
            words.named[key] = word
    return words


def too_many_words() -> TurnwireError:
    return TurnwireError(Code.LIMIT, f"a request may hold at most {MAX_WORDS} words")


def read_ruleset(text: str) -> tuple[str, dict[str, str]]:
    """Parses `NAME [key=value ...]` into the name and the options."""
    positional, named = read_words(text)
    if len(positional) != 1:
        message = f"a ruleset is written NAME [key=value ...], not {shown(text)}"
        raise TurnwireError(Code.BAD_ARGUMENT, message)
    return positional[0], named


def read_value(word: str) -> Any:
    """Returns the number, boolean or None that a word spells, or else the word itself."""
    if number := _NUMBER.fullmatch(word):
        return float(word) if any(number.groups()) else int(word)
    return _CONSTANTS.get(word, word)


def read_fields(text: str) -> dict[str, Any]:
    """Parses a reply's `key=value` words, with the types that msgpack would have carried."""
    words = read_words(text).named
    fields = {key: word if key in _TEXT_KEYS else read_value(word) for key, word in words.items()}
    for key in _LIST_KEYS.intersection(words):
        fields[key] = words[key].split(",") if words[key] else []
    return fields


def write_word(value: object) -> str:
    """Writes a value as one word. A list is joined by commas, and a whole number has no point."""
    if isinstance(value, str):
        if value and value.isprintable() and not _NEEDS_QUOTES.search(value):
            return value
        return json.dumps(value).replace("#", "\\u0023").replace("\x7f", "\\u007f")
    if value is None:
        return "none"
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() and abs(value) < 1e15 else repr(value)
    if isinstance(value, list | tuple):
        items = (item if isinstance(item, str) else write_word(item) for item in value)
        return write_word(",".join(items)) if value else ""
    return str(value)


def write_fields(fields: Mapping[str, object]) -> str:
    return " ".join(f"{key}={write_word(value)}" for key, value in fields.items())


def _unquote(word: str) -> str:
    try:
        text: str = json.loads(word)
        text.encode()  # Refuses a lone surrogate, which could never be passed on.
    except ValueError:
        if path := _WINDOWS_PATH.fullmatch(word):
            return path[1]
        raise TurnwireError(Code.BAD_ARGUMENT, f"{shown(word)} is not a JSON string") from None
    return text
