"""A searching command's line to its client."""

from collections.abc import Callable

from turnwire.engine import Control


class SearchCall:
    """Made when the request arrives, so that input behind it counts before it starts."""

    def __init__(self, open_stream: Callable[[], None], emit: Callable[[object], None]) -> None:
        self.control = Control()
        self.open_stream = open_stream
        """Commit to success: from here on, events may be sent."""
        self.emit = emit
        self._followed = False
        self._endless = False

    def follow(self) -> None:
        """More input, or its end, has come."""
        self._followed = True
        if self._endless:
            self.control.stop()

    def end_on_input(self) -> None:
        self._endless = True
        if self._followed:
            self.control.stop()
