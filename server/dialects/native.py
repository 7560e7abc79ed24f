"""What the text and msgpack front ends share: each request goes to the handler of its command."""

from abc import abstractmethod
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from turnwire.engine.players.foreign.gtp_extensions import SEARCHES
from turnwire.engine.rules.asking import ask
from turnwire.engine.support.threads.background import run_in_thread
from turnwire.protocol.command import Command, Shape
from turnwire.protocol.errors import Code, TurnwireError
from turnwire.protocol.native.messages import Request
from turnwire.protocol.table import COMMANDS, find_command
from turnwire.server.dialects.relays import gtp
from turnwire.server.frontend import Deferred, Frontend, Rest
from turnwire.server.handlers.about import ABOUT_THE_ENGINE
from turnwire.server.handlers.registry import HANDLERS, Handler
from turnwire.server.handlers.search_call import SearchCall

_LONG_LIST = 2000


class Call:
    """A request on its way through the queue."""

    __slots__ = ("command", "request", "search", "streams")

    def __init__(self, request: Request) -> None:
        self.request = request
        self.command = COMMANDS.get(request.name)
        self.search: SearchCall | None = None
        self.streams: Shape | None = None


_NO_CALL = Call(Request(None, ""))


class NativeFrontend(Frontend[Call]):
    _latest_search: SearchCall | None = None
    running = _NO_CALL
    """The call that is being carried out, or that was last."""

    @abstractmethod
    def encode(self, call: Call, command: Command, value: Any) -> bytes:
        """Encodes a reply. For a long list, this is called on a thread."""

    @abstractmethod
    def open_stream(self) -> None: ...

    @abstractmethod
    def emit(self, value: Any) -> None:
        """Sends an event of the running call, unless it is empty or the client lags."""

    def arrived(self, request: Request | None, *, stop: bool = False) -> Call | None:
        """Makes a request's call. Any input ends an endless search, and `stop` any search."""
        if self._latest_search:
            self._latest_search.note_input()
            if stop or (request and request.name == "stop"):
                self._latest_search.stop()
        if request is None:
            return None
        call, name = Call(request), request.name
        command = call.command or (gtp.table_row(name) if name in SEARCHES else None)
        if command and command.searches:
            call.streams = command.streams
            call.search = self._latest_search = SearchCall(self.open_stream, self.emit)
        return call

    def cancel(self) -> None:
        super().cancel()
        self._latest_search, self.running = None, _NO_CALL  # Either would keep a cycle alive.

    def stop_endless(self) -> None:
        self.arrived(None)

    def handle(self, item: Call) -> Awaitable[None] | None:
        request, session, self.running = item.request, self.session, item
        if not session.authorized and request.name != "auth":
            raise TurnwireError(Code.UNAUTHORIZED, "unauthorized: send auth TOKEN first")
        if request.error:
            raise request.error
        return self._handle_wrapped(item) if session.bot.wraps else self._handle_ours(item)

    def _handle_wrapped(self, item: Call) -> Awaitable[None] | None:
        """Prefers our command to a program's of the same name, except for analysis commands."""
        session, name = self.session, item.request.name
        may_relay = session.bot.scheme == "gtp" and (item.command is None or name in SEARCHES)
        if (may_relay or name in ABOUT_THE_ENGINE) and not session.engine.is_open:
            return self._handle_once_open(item)
        if may_relay and name in session.engine.extensions():
            return self._relay(item)
        return self._handle_ours(item)

    async def _handle_once_open(self, item: Call) -> None:
        await self.session.engine.open()
        if waiting := self._handle_wrapped(item):
            await waiting

    async def _relay(self, item: Call) -> None:
        request, command = item.request, gtp.table_row(item.request.name)
        [words], _ = command.bind(request.positional, request.named)
        answer = await gtp.execute(self.session, item.search, [request.name, *words])
        self.write(self.encode(item, command, answer))

    def _handle_ours(self, item: Call) -> Awaitable[None] | None:
        request, session = item.request, self.session
        command = item.command or find_command(request.name)
        if command.local and not session.local:
            raise TurnwireError(Code.FORBIDDEN, f"{command.name} reads a file, so it needs stdin")
        arguments, named = command.bind(request.positional, request.named)
        if item.search:
            arguments.insert(0, item.search)
        handler = HANDLERS[command.name]
        if handler.defers:
            self._reply_when(handler.function(session, *arguments, **named))
            return None
        if handler.is_async or (handler.needs_game and not session.is_quick):
            run = partial(handler.function, session, *arguments, **named)
            return self._reply_later(item, command, handler, run)
        self.write(self.encode(item, command, handler.function(session, *arguments, **named)))
        if command.name == "quit":
            self.connection.close()
        return None

    def _reply_when(self, deferred: Deferred) -> None:
        """Replies to the running call once its handler has finished, which may be at once."""
        if not deferred.is_finished:
            self.deferred, deferred.on_finish = deferred, self._reply_when
            return
        call, was_waiting, self.deferred = self.running, self.deferred, None
        assert call.command
        if deferred.rest:
            self.wait_for(call, self._reply_after(deferred.rest, call, call.command))
        else:
            self.connection.held += self.encode(call, call.command, None)
        if was_waiting and not deferred.ends_on_input:  # Input is followed by a `pump` of its own.
            self.pump()
            if self.connection.held:  # This reply must not wait for another move to be stored.
                self.write(b"")

    async def _reply_after(self, rest: Rest, call: Call, command: Command) -> None:
        await rest()
        self.write(self.encode(call, command, None))

    async def _reply_later(
        self, call: Call, command: Command, handler: Handler, run: Callable[[], Any]
    ) -> None:
        if handler.needs_game:
            await self.session.ready()
        value = await (run() if handler.is_async else ask(self.session.game, run))
        encode = partial(self.encode, call, command, value)
        is_long = isinstance(value, list) and len(value) > _LONG_LIST
        self.write(await run_in_thread(encode, "writing the reply") if is_long else encode())
