"""Defines a row of the command table, and checks a request's arguments against its row."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from functools import cache
from types import MappingProxyType
from typing import Any, NamedTuple

from turnwire.protocol.errors import Code, TurnwireError, shown
from turnwire.protocol.options import Option
from turnwire.protocol.words import MAX_WORDS, too_many_words

LONGEST_TIME = 86400 * 366
_ARENA_ACTIONS = (
    *("resign", "abort", "claim", "agree", "play-on"),
    *("offer-draw", "accept-draw", "decline-draw"),
    *("offer-take-back", "accept-take-back", "decline-take-back"),
)
# The type of each placeholder in `Command.usage`. A placeholder that is not listed is free text.
_TYPES = {
    "N": Option("", "int", minimum=0, maximum=2**62),
    "COUNT": Option("", "int", minimum=1, maximum=2**62),
    "NUMBER": Option("", "float"),
    "SECONDS": Option("", "float", minimum=0, maximum=LONGEST_TIME),
    "BOOL": Option("", "bool"),
    "STATUS": Option("", "choice", choices=("alive", "dead", "seki")),
    "ACT": Option("", "choice", choices=("resign", "agree", "play-on")),
    "DEED": Option("", "choice", choices=_ARENA_ACTIONS),
    "FORMAT": Option(
        "", "choice", choices=("sgf", "pgn", "jsonl", "kif", "csa", "usi", "sfen", "wxf", "chinese")
    ),
}
_WORD = Option("", "text")


class Shape(StrEnum):
    """The type of a reply, which decides how the text dialect writes it."""

    EMPTY = "empty"
    VALUE = "value"
    """A number or a boolean."""
    WORD = "word"
    WORDS = "words"
    RECORD = "record"
    RECORDS = "records"
    JSON = "json"
    TEXT = "text"
    """A string, written without quotes."""
    LINES = "lines"
    """A list of strings, each written on its own line."""


class Command:
    """A row of the command table. Its `synopsis` is the command's name, and then its arguments.

    An argument is written as `WORD`, `[OPTIONAL]`, `MANY...`, `[key=TYPE]` or `[key=value...]`.
    `POSITION` and `RULES` take the rest of a text line. `[key=MOVES]` takes a list.
    """

    def __init__(
        self,
        synopsis: str,
        reply: Shape,
        help: str,
        errors: Sequence[Code] = (),
        fixed: Mapping[str, str] = MappingProxyType({}),
        searches: bool = False,
        streams: Shape | None = None,
        local: bool = False,
    ) -> None:
        self.name, _, self.usage = synopsis.partition(" ")
        self.synopsis, self.reply, self.help = synopsis, reply, help
        self.errors = errors
        """The errors that this command adds to those that any command may give."""
        self.fixed = fixed
        """The error texts that GTP prescribes, by error code."""
        self.searches = searches
        """Whether the command runs a search, which `stop` can end."""
        self.streams = streams
        """The shape of the events that the command sends before its reply."""
        self.local = local
        """Whether the command names a file, and so is allowed only on stdin."""

    def bind(
        self, positional: Sequence[object], named: Mapping[str, object]
    ) -> tuple[list[Any], dict[str, Any]]:
        """Returns the arguments, checked and typed. A missing optional word becomes None."""
        if not (self.usage or positional or named):
            return [], {}
        signature = _signature(self.usage)
        try:
            return signature.bind_positional(positional), signature.bind_named(named)
        except TurnwireError as error:
            if error.code == Code.LIMIT:
                raise
            message = f"syntax error: {error}; usage: {self.synopsis}"
            raise TurnwireError(Code.BAD_ARGUMENT, message) from None


class _Parameter(NamedTuple):
    option: Option
    optional: bool
    many: bool

    def read_all(self, words: list[Any]) -> list[Any]:
        if len(words) > MAX_WORDS:
            raise too_many_words()
        is_text = self.option.kind == "text"
        return [word if is_text and type(word) is str else self.option.read(word) for word in words]


class _Signature(NamedTuple):
    parameters: list[_Parameter]
    keys: dict[str, _Parameter]
    any_keys: bool
    plain_options: list[Option] | None
    """The parameters' options, if none of them takes a list."""

    def bind_positional(self, positional: Sequence[object]) -> list[Any]:
        if (options := self.plain_options) and len(options) == len(positional):
            return [
                word if type(word) is str and option.kind == "text" else option.read(word)
                for option, word in zip(options, positional, strict=True)
            ]
        words = list(positional)
        takes_list = self.parameters and self.parameters[0].many
        if takes_list and len(words) == 1 and isinstance(words[0], list):
            words = list(words[0])
        surplus = len(words) - sum(not parameter.optional for parameter in self.parameters)
        if surplus < 0:
            raise TurnwireError(Code.BAD_ARGUMENT, "an argument is missing")
        values: list[Any] = []
        for parameter in self.parameters:
            if parameter.many:
                values.append(parameter.read_all(words))
                return values
            absent = parameter.optional and not surplus
            surplus -= parameter.optional and not absent
            values.append(None if absent else parameter.option.read(words.pop(0)))
        if words:
            raise TurnwireError(Code.BAD_ARGUMENT, f"{shown(words[0])} is one argument too many")
        return values

    def bind_named(self, named: Mapping[str, object]) -> dict[str, Any]:
        if self.any_keys:
            return {"settings": named}
        values: dict[str, Any] = {}
        for key, raw in named.items():
            parameter = self.keys.get(key.lower())
            if parameter is None:
                raise TurnwireError(Code.BAD_ARGUMENT, f"there is no argument {shown(key)}")
            name = parameter.option.name.replace("-", "_")
            if parameter.many:
                items = raw if isinstance(raw, list) else str(_WORD.read(raw)).split(",")
                values[name] = parameter.read_all(items)
            elif raw is not None:
                values[name] = parameter.option.read(raw)
        return values


@cache
def _signature(usage: str) -> _Signature:
    parameters, keys = [], {}
    for word in usage.replace("[key=value...]", "").split():
        key, _, placeholder = word.strip("[].").rpartition("=")
        option = _TYPES.get(placeholder, _WORD)._replace(name=key or placeholder)
        is_many = "..." in word or placeholder == "MOVES"
        parameter = _Parameter(option, word.startswith("["), is_many)
        if key:
            keys[key] = parameter
        else:
            parameters.append(parameter)
    is_plain = not any(parameter.many for parameter in parameters)
    options = [parameter.option for parameter in parameters] if is_plain else None
    return _Signature(parameters, keys, "[key=value...]" in usage, options)
