"""Connects the handler of a searching command to its client."""

from collections.abc import Callable

from turnwire.engine import Control


class SearchCall:
    """Created as the request arrives, so that a `stop` counts even before the search starts."""

    def __init__(self, open_stream: Callable[[], None], emit: Callable[[object], None]) -> None:
        self.control = Control()
        self.open_stream = open_stream
        """Commits the reply to success. Events may be sent with `emit` from then on."""
        self.emit = emit
        self._has_input = False
        self._ends_on_input = False

    def note_input(self) -> None:
        """Notes that more input, or the end of input, has come after the request."""
        self._has_input = True
        if self._ends_on_input:
            self.control.stop()

    def end_on_input(self) -> None:
        self._ends_on_input = True
        if self._has_input:
            self.control.stop()
