"""Connects the handler of a searching command to its client."""

from collections.abc import Callable

from turnwire.engine import Control


class SearchCall:
    """Created as the request arrives, so that a `stop` counts even before the search starts."""

    _control: Control | None = None
    _on_stop: Callable[[], None] | None = None
    _has_input = _ends_on_input = _is_stopped = False

    def __init__(self, open_stream: Callable[[], None], emit: Callable[[object], None]) -> None:
        self.open_stream = open_stream
        """Commits the reply to success. Events may be sent with `emit` from then on."""
        self.emit = emit

    @property
    def control(self) -> Control:
        """The search's control. It is made on demand, since `arena-listen` follows every move."""
        if not self._control:
            self._control = Control()
            self._control.stopped = self._is_stopped
        return self._control

    def stop(self) -> None:
        self._is_stopped = True
        if self._control:
            self._control.stop()
        if on_stop := self._on_stop:
            self._on_stop = None
            on_stop()

    def note_input(self) -> None:
        """Notes that more input, or the end of input, has come after the request."""
        self._has_input = True
        if self._ends_on_input and not self._is_stopped:
            self.stop()

    def end_on_input(self, on_stop: Callable[[], None] | None = None) -> None:
        """Lets any further input stop the command, and then calls `on_stop`."""
        self._ends_on_input, self._on_stop = True, on_stop
        if self._has_input:
            self.stop()
