"""How a check ends: it passes by returning, and otherwise raises a `Finding`."""

from typing import ClassVar, NamedTuple


class Finding(Exception):
    status: ClassVar[str]


class Fail(Finding):
    """The engine broke its dialect's specification, or the ruleset its contract."""

    status = "FAIL"


class Warn(Finding):
    """The specification allows this, or common engines do it, but some controllers will suffer."""

    status = "warn"


class Skip(Finding):
    """The check is of an optional feature, which the engine does not claim to have."""

    status = "skip"


class Verdict(NamedTuple):
    check: str
    status: str
    """`pass`, or the status of a `Finding`."""
    message: str
    transcript: tuple[str, ...] = ()
    """The last lines sent (`>`) and received (`<`)."""
