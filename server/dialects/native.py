"""What text and msgpack share: requests are looked up in the command table and answered."""

from abc import abstractmethod
from collections.abc import Awaitable, Callable
from functools import partial
from inspect import iscoroutinefunction
from typing import Any

from turnwire.engine.players.foreign.extensions import SEARCHES
from turnwire.engine.rules.asking import ask
from turnwire.engine.support.threads.background import run_in_thread
from turnwire.protocol.command import Command
from turnwire.protocol.errors import Code, TurnwireError
from turnwire.protocol.native.messages import Request
from turnwire.protocol.table import COMMANDS, find_command
from turnwire.server.dialects.relays import gtp
from turnwire.server.frontend import Channel, Frontend
from turnwire.server.handlers import GAMELESS, HANDLERS
from turnwire.server.handlers.about import OF_THE_ENGINE
from turnwire.server.handlers.search_call import SearchCall

_LONG_LIST = 2000
_WAITING = frozenset(name for name, handler in HANDLERS.items() if iscoroutinefunction(handler))


class Call:
    """A request on its way through the queue."""

    __slots__ = ("command", "request", "search")

    def __init__(self, request: Request) -> None:
        self.request = request
        self.command = COMMANDS.get(request.name)
        self.search: SearchCall | None = None


class NativeFrontend(Frontend[Call]):
    def __init__(self, connection: Channel) -> None:
        super().__init__(connection)
        self._latest: SearchCall | None = None

    @abstractmethod
    def encode(self, call: Call, command: Command, value: Any) -> bytes:
        """A reply. A long list is encoded off the loop."""

    @abstractmethod
    def open_stream(self, call: Call) -> None: ...

    @abstractmethod
    def send_event(self, command: Command, value: Any) -> None: ...

    def arrived(self, request: Request | None, *, stop: bool = False) -> Call | None:
        """Any input ends an endless analysis before it, and a stop ends the last search."""
        if self._latest:
            self._latest.follow()
            if stop or (request and request.name == "stop"):
                self._latest.control.stop()
        if request is None:
            return None
        call = Call(request)
        command = call.command or (gtp.row(request.name) if request.name in SEARCHES else None)
        if command and command.searches:
            call.search = self._latest = SearchCall(
                lambda: self.open_stream(call), lambda value: self._offer(command, value)
            )
        return call

    def stop_endless(self) -> None:
        self.arrived(None)

    def handle(self, item: Call) -> Awaitable[None] | None:
        request, session = item.request, self.session
        if not session.authorized and request.name != "auth":
            raise TurnwireError(Code.UNAUTHORIZED, "unauthorized: send auth TOKEN first")
        if request.error:
            raise request.error
        return self._handle_wrapped(item) if session.bot.wraps else self._handle_ours(item)

    def _handle_wrapped(self, item: Call) -> Awaitable[None] | None:
        """Our commands win a clash of names, but a program's analysis is its own."""
        session, name = self.session, item.request.name
        may_be_its = session.bot.scheme == "gtp" and (item.command is None or name in SEARCHES)
        if (may_be_its or name in OF_THE_ENGINE) and not session.has_engine:
            return self._handle_once_open(item)
        return (
            self._relay(item)
            if may_be_its and name in session.extensions()
            else self._handle_ours(item)
        )

    async def _handle_once_open(self, item: Call) -> None:
        await self.session.engine()
        if waiting := self._handle_wrapped(item):
            await waiting

    async def _relay(self, item: Call) -> None:
        request, command = item.request, gtp.row(item.request.name)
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
        if command.name in _WAITING or not (command.name in GAMELESS or session.is_quick):
            return self._reply_later(item, command, partial(handler, session, *arguments, **named))
        self.write(self.encode(item, command, handler(session, *arguments, **named)))
        if command.name == "quit":
            self.connection.close()
        return None

    async def _reply_later(self, call: Call, command: Command, handler: Callable[[], Any]) -> None:
        session = self.session
        if command.name not in GAMELESS:
            await session.ready()
        value = await (handler() if command.name in _WAITING else ask(session.game, handler))
        call.search = None  # which refers to the call: the collector need not find them
        encode = partial(self.encode, call, command, value)
        is_long = isinstance(value, list) and len(value) > _LONG_LIST
        self.write(await run_in_thread(encode, "writing the reply") if is_long else encode())

    def _offer(self, command: Command, value: Any) -> None:
        if value and self.connection.writable:
            self.send_event(command, value)
