"""Connections over WebSocket, in every dialect.

A text frame holds whole lines, and may omit its last line end. Binary frames form a byte stream,
which an empty frame ends. Replies are sent in frames of the kind that was last received.
"""

import asyncio
import ipaddress
from collections.abc import Collection
from contextlib import suppress
from struct import pack
from urllib.parse import parse_qsl, urlsplit

from aiohttp import WSMsgType, web

from turnwire.protocol.errors import Code, TurnwireError
from turnwire.protocol.lines import MAX_MESSAGE
from turnwire.server.connection import Connection
from turnwire.server.service import Bot, Service
from turnwire.server.transports import PROBE_SECONDS, Admit, is_lost

MAX_FRAME = 4 * MAX_MESSAGE
"""A longer frame closes the connection. An overlong line in a shorter one is merely refused."""
_HIGH_WATER = 1 << 16
_CLOSE_SECONDS = 2.0
_TEXT_FRAME, _BINARY_FRAME = 0x81, 0x82


def add_websocket(
    app: web.Application, admit: Admit, hosts: Collection[str] = (), service: Service | None = None
) -> None:
    """Serves `/ws`. `admit` creates the connection for a transport and its peer's address.

    With a `service`, the address may hold `?token=` and `?bot=`, for clients that cannot send them.
    """
    clients: set[_WebSocketTransport] = set()

    async def serve(request: web.Request) -> web.WebSocketResponse:
        check_site(request, hosts)
        token, bot = _read_access(request, service) if service else (None, None)
        socket = web.WebSocketResponse(
            timeout=_CLOSE_SECONDS, max_msg_size=MAX_FRAME, compress=False
        )
        await socket.prepare(request)
        client = _WebSocketTransport(socket, request)
        clients.add(client)
        try:
            connection = admit(client, request.remote or "")
            session = connection.session
            session.on_websocket = True
            if token:
                session.token, session.authorized = token, True
            if bot:
                await session.choose_bot(bot)
            await client.run(connection)
        finally:
            clients.discard(client)
        return socket

    async def shut_down(app: web.Application) -> None:
        for client in clients:
            client.close()
            asyncio.get_running_loop().call_later(_CLOSE_SECONDS, client.abort)

    app.router.add_get("/ws", serve)
    app.on_shutdown.append(shut_down)


def _read_access(request: web.Request, service: Service) -> tuple[bytes | None, Bot | None]:
    """Returns the digest of the address's token, and its bot. Either may be absent."""
    query = dict(parse_qsl(request.rel_url.raw_query_string.replace("+", "%2B")))
    token, name = query.get("token"), query.get("bot")
    try:
        # Only a client with the token may learn which bots there are.
        digest = service.verify(token or "") if token or name else None
        return digest if token else None, service.find_bot(name) if name else None
    except TurnwireError as error:
        refusal = web.HTTPNotFound if error.code == Code.NOT_FOUND else web.HTTPUnauthorized
        raise refusal(text=f"{error.message}\n") from None


def check_site(request: web.Request, hosts: Collection[str] = ()) -> None:
    """Refuses a request that another site's page made a browser send.

    Such a page either shows in the Origin header, or has pointed its own name at us (DNS
    rebinding), which shows in Host. So Host must be an address, `localhost` or one of `hosts`.
    Programs send no Origin, and need none.
    """
    host = request.headers.get("Host", "").lower()
    if not _is_ours(host, hosts):
        raise web.HTTPForbidden(text="this server does not answer to that host name\n")
    origin = request.headers.get("Origin")
    if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
        raise web.HTTPForbidden(text="pages of other sites may not use this server\n")


def _is_ours(host: str, hosts: Collection[str]) -> bool:
    try:
        name = urlsplit(f"//{host}").hostname or ""
        if name != "localhost" and name not in map(str.lower, hosts):
            ipaddress.ip_address(name)
    except ValueError:
        return False
    return "@" not in host


class _WebSocketTransport:
    """A `Transport`, whose methods never wait, on top of aiohttp's socket, whose methods do.

    It writes its own frames, since waking a task for each would cost more than all the rest.
    """

    def __init__(self, socket: web.WebSocketResponse, request: web.Request) -> None:
        self._socket = socket
        self._transport, self._drain = request.transport, request.writer.drain
        self._connection: Connection | None = None
        self._binary = False
        self._closing = False
        self._wakeup = asyncio.Event()
        self._reading = asyncio.Event()
        self._reading.set()

    def write(self, data: bytes) -> None:
        transport = self._transport
        if self._closing or not transport or transport.is_closing() or self._socket.closed:
            return
        transport.write(_frame(data, self._binary))
        if transport.get_write_buffer_size() > _HIGH_WATER and self._connection:
            self._connection.set_writable(False)
            self._wakeup.set()

    def pause_reading(self) -> None:
        self._reading.clear()

    def resume_reading(self) -> None:
        self._reading.set()

    def close(self) -> None:
        self._closing = True
        self._wakeup.set()

    def abort(self) -> None:
        self.close()
        if self._transport:
            self._transport.abort()

    async def run(self, connection: Connection) -> None:
        """Carries the connection until either end closes it."""
        self._connection, socket = connection, self._socket
        receiving = asyncio.create_task(self._receive(connection))
        try:
            with suppress(ConnectionError):
                await self._resume_after_lags(connection)
        finally:
            receiving.cancel()
            connection.close()
            self._connection = None  # It refers to us, and no cycle should outlive a connection.
            del self._socket, self._drain  # Admission holds on to us for a while, to abort us.
        await asyncio.gather(receiving, return_exceptions=True)
        await socket.close()
        await asyncio.shield(connection.closed)

    async def _receive(self, connection: Connection) -> None:
        try:
            async for frame in self._socket:
                if frame.type is WSMsgType.TEXT:
                    self._binary = False
                    connection.feed(frame.data.removesuffix("\n").encode() + b"\n")
                elif frame.type is WSMsgType.BINARY and frame.data:
                    self._binary = True
                    connection.feed(frame.data)
                elif frame.type is WSMsgType.BINARY:
                    connection.end_input()
                while not self._reading.is_set():
                    if not self._transport or is_lost(self._transport):
                        return
                    with suppress(TimeoutError):
                        await asyncio.wait_for(self._reading.wait(), PROBE_SECONDS)
        finally:
            connection.close()

    async def _resume_after_lags(self, connection: Connection) -> None:
        """Lets the connection write again whenever its client has caught up, until it closes."""
        while not self._closing:
            await self._wakeup.wait()
            self._wakeup.clear()
            await self._drain()
            connection.set_writable(True)


def _frame(data: bytes, is_binary: bool) -> bytes:
    """Returns a whole message as one unmasked frame, as section 5.2 of RFC 6455 lays it out."""
    if not (is_binary or data.isascii()):
        data = data.decode(errors="replace").encode()
    first, size = _BINARY_FRAME if is_binary else _TEXT_FRAME, len(data)
    if size < 126:
        return pack("!BB", first, size) + data
    if size < 1 << 16:
        return pack("!BBH", first, 126, size) + data
    return pack("!BBQ", first, 127, size) + data
