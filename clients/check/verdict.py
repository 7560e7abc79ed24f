"""How a check ends. One that returns has passed."""

from typing import ClassVar, NamedTuple


class Finding(Exception):
    status: ClassVar[str]


class Breach(Finding):
    """The engine broke its dialect's specification."""

    status = "FAIL"


class Advice(Finding):
    """The specification allows this, or common engines do it, but some controllers will suffer."""

    status = "warn"


class Absent(Finding):
    """The check is of something optional, which the engine does not claim."""

    status = "skip"


class Verdict(NamedTuple):
    check: str
    status: str
    """`pass`, or a finding's."""
    message: str
    transcript: tuple[str, ...] = ()
    """The last lines sent (`>`) and received (`<`)."""
