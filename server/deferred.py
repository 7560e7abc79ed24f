"""A reply that is given later by a callback, which costs far less than a task."""

from collections.abc import Awaitable, Callable

Rest = Callable[[], Awaitable[None]]
"""What remains of a command that has to wait after all. It runs as a task, and may raise."""


class Deferred:
    """An empty reply that is sent once `finish` has been called. Later commands wait for it."""

    __slots__ = ("ends_on_input", "is_finished", "on_finish", "rest")

    def __init__(self, *, ends_on_input: bool = False) -> None:
        """Unless it is finished by the client's next input, it must be finished very soon."""
        self.ends_on_input = ends_on_input
        self.is_finished = False
        self.rest: Rest | None = None
        self.on_finish: Callable[[Deferred], None] | None = None

    def finish(self, rest: Rest | None = None) -> None:
        self.is_finished, self.rest = True, rest
        if self.on_finish:
            self.on_finish(self)
