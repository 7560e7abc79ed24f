"""Typed, named values: the options of rulesets and engines, and the arguments of commands."""

import math
from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

from turnwire.protocol.errors import Code, TurnwireError, shown

Value = bool | int | float | str
Settings = Mapping[str, Value]

_VALUE_TYPES = str, int, float
"""The types of a `Value`, in the form that `isinstance` checks fastest."""
_TRUTH = {"true": True, "on": True, "yes": True, "1": True}
_TRUTH |= {"false": False, "off": False, "no": False, "0": False}


class Option(NamedTuple):
    name: str
    kind: Literal["int", "float", "bool", "choice", "text", "button"]
    default: Value | None = None
    """None if the option has no value, or a derived one, until it is set."""
    help: str = ""
    minimum: float | None = None
    maximum: float | None = None
    choices: tuple[str, ...] = ()
    ceiling: str = ""
    """If a server has lowered the maximum, this says so, and how it can be raised."""

    def read(self, raw: object, code: Code = Code.BAD_OPTION) -> Value:
        """Converts a word or a typed value to this option's type, or raises with what would fit."""
        value = self._convert(raw)
        if value is None:
            cause = f"; {self.ceiling}" if self.is_above_ceiling(raw) else ""
            message = f"{self.name} must be {self.expects()}, not {shown(raw)}{cause}"
            raise TurnwireError(code, message)
        return value

    def is_above_ceiling(self, raw: object) -> bool:
        """Tells whether a value's only fault is that it is more than the server allows."""
        is_number = bool(self.ceiling) and self._replace(maximum=None)._convert(raw) is not None
        return is_number and self._convert(raw) is None

    def expects(self) -> str:
        if self.kind == "choice":
            return "one of " + ", ".join(self.choices)
        noun = {"int": "a whole number", "float": "a number", "bool": "true or false"}
        bounds = {"from": self.minimum, "to": self.maximum}
        limits = (f"{word} {bound}" for word, bound in bounds.items() if bound is not None)
        return " ".join([noun.get(self.kind, "text"), *limits])

    def _convert(self, raw: object) -> Value | None:
        if not isinstance(raw, _VALUE_TYPES):
            return None
        if self.kind in ("text", "button"):
            return str(raw)
        if self.kind == "int" and isinstance(raw, float) and raw.is_integer():
            raw = int(raw)  # JavaScript, for one, has only floats.
        word = str(raw).strip().lower()
        if self.kind == "bool":
            return _TRUTH.get(word)
        if self.kind == "choice":
            return next((choice for choice in self.choices if choice.lower() == word), None)
        try:
            number = int(word) if self.kind == "int" else float(word)
            fits = math.isfinite(number) and word.isascii() and "_" not in word
        except (ValueError, OverflowError):
            return None
        too_low = self.minimum is not None and number < self.minimum
        too_high = self.maximum is not None and number > self.maximum
        return number if fits and not too_low and not too_high else None


def find_option(options: Iterable[Option], name: str) -> Option:
    """Returns the option with that name, ignoring case and treating space, `_` and `-` alike."""
    by_key = {_key(option.name): option for option in options}
    if _key(name) not in by_key:
        known = ", ".join(option.name for option in by_key.values()) or "none"
        raise TurnwireError(Code.BAD_OPTION, f"no option {shown(name)}; options: {known}")
    return by_key[_key(name)]


def read_settings(options: Iterable[Option], given: Mapping[str, object]) -> dict[str, Value]:
    """Checks the given values, and returns them with the defaults of the other options."""
    options = tuple(options)
    settings = {option.name: option.default for option in options if option.default is not None}
    for name, raw in given.items():
        option = find_option(options, name)
        settings[option.name] = option.read(raw)
    return settings


def _key(name: str) -> str:
    return name.strip().lower().replace(" ", "-").replace("_", "-")
