"""Words and `key=value` records, as the text dialect writes them."""

import json
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from turnwire.protocol.errors import Code, TurnwireError, shown

MAX_WORDS = 1 << 17
"""In one request: more than the longest game has moves."""

_WORD = re.compile(r'(?=\S)(?:([^\s"=]+)=)?(?:("(?:[^"\\]|\\.)*+")(?=\s|$)|(\S*))')
_NEEDS_QUOTES = re.compile('[ #"=]')
_NUMBER = re.compile(r"-?[0-9]{1,30}(\.[0-9]+)?(e[-+]?[0-9]{1,3})?")
_CONSTANTS = {"true": True, "false": False, "none": None}
# Text does not mark types, so the keys of replies that hold lists or free text are known here.
_LIST_KEYS = frozenset(["capabilities", "choices", "moves", "only", "pv", "rulesets"])
_TEXT_KEYS = frozenset(
    ["about", "engine", "help", "key", "message", "move", "name", "text", "version"]
)


class Words(NamedTuple):
    plain: list[str]
    named: dict[str, str]


def read_words(text: str) -> Words:
    """Split a line into its plain words and its `key=value` words."""
    if '"' not in text and "=" not in text:
        return Words(text.split(), {})
    words = Words([], {})
    for count, match in enumerate(_WORD.finditer(text)):
        if count == MAX_WORDS:
            raise too_many_words()
        key, quoted, bare = match.groups()
        word = bare if quoted is None else quoted
        if word.startswith('"'):
            word = _unquote(word)
        if key is None:
            words.plain.append(word)
        elif key in words.named:
            raise TurnwireError(Code.BAD_ARGUMENT, f"{shown(key)} is given twice")
        else:
            words.named[key] = word
    return words


def too_many_words() -> TurnwireError:
    return TurnwireError(Code.LIMIT, f"a request may hold at most {MAX_WORDS} words")


def read_ruleset(text: str) -> tuple[str, dict[str, str]]:
    """The name and options in `NAME [key=value ...]`."""
    plain, named = read_words(text)
    if len(plain) != 1:
        message = f"a ruleset is written NAME [key=value ...], not {shown(text)}"
        raise TurnwireError(Code.BAD_ARGUMENT, message)
    return plain[0], named


def read_value(word: str) -> Any:
    """The number, truth value or `none` that a word spells, or else the word."""
    if number := _NUMBER.fullmatch(word):
        return float(word) if any(number.groups()) else int(word)
    return _CONSTANTS.get(word, word)


def read_fields(text: str) -> dict[str, Any]:
    """A reply's `key=value` words, typed as msgpack would carry them."""
    words = read_words(text).named
    record = {key: word if key in _TEXT_KEYS else read_value(word) for key, word in words.items()}
    for key in _LIST_KEYS.intersection(words):
        record[key] = words[key].split(",") if words[key] else []
    return record


def write_word(value: object) -> str:
    """One value as one word. A list is joined by commas, and a whole number has no point."""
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


def write_fields(record: Mapping[str, object]) -> str:
    return " ".join(f"{key}={write_word(value)}" for key, value in record.items())


def _unquote(word: str) -> str:
    try:
        text: str = json.loads(word)
        text.encode()  # a lone surrogate could never be sent on
    except ValueError:
        raise TurnwireError(Code.BAD_ARGUMENT, f"{shown(word)} is not a JSON string") from None
    return text
