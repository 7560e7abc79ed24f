"""A change that has been submitted to a live game, and how its maker is answered."""

from collections.abc import Callable
from time import monotonic
from typing import NamedTuple

from turnwire.engine.contest.terms import Phase
from turnwire.engine.driver.driver import Change


class Refusal(NamedTuple):
    """The code and message of an error. The error itself would keep a cycle of frames alive."""

    code: str
    message: str


OnDone = Callable[[Refusal | None], None]
"""Called once a change is stored and broadcast, or else with its refusal."""


class Act:
    """A change on its way through a game. With none, the game only brings itself up to date."""

    __slots__ = ("change", "now", "on_done", "refusal", "wait")

    def __init__(self, change: Change | None, on_done: OnDone) -> None:
        self.change, self.on_done, self.now = change, on_done, monotonic()
        self.refusal: Refusal | None = None
        self.wait: tuple[int, Phase] | None = None
        """The ply and the phase that the game was in before the change."""
