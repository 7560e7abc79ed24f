"""Connections over TCP, with or without TLS."""

import asyncio
import socket
import ssl
from collections.abc import Callable
from contextlib import suppress
from typing import cast

from turnwire.engine.support.system import TCP_KEEPIDLE
from turnwire.server.transports import PROBE_SECONDS, Admit, is_lost
from turnwire.server.transports.tls import TlsLayer

_HTTP_METHODS = (b"GET", b"POST", b"PUT", b"HEAD", b"OPTIONS", b"DELETE", b"PATCH", b"CONNECT")
_HTTP = tuple(method + b" " for method in _HTTP_METHODS)
_TLS_HELLO = b"\x16\x03"
_WRONG_OPENINGS = (*_HTTP, _TLS_HELLO)
_KEEP_ALIVE_SECONDS = 10


class TcpClient(asyncio.Protocol):
    """Carries one connection. It drops a client that speaks HTTP, as any web page can do that."""

    def __init__(
        self, admit: Admit, context: ssl.SSLContext | None, browser_hint: Callable[[], str]
    ) -> None:
        """`browser_hint` returns the text that tells a browser where it should have gone."""
        self._admit = admit
        self._context = context
        self._browser_hint = browser_hint
        self._tls: TlsLayer | None = None
        self._saw_tls = self._ended = self._sent_urgent = False
        self._opening: bytes | None = b""  # Held while it may still be HTTP or TLS.
        self._probe_timer: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._socket: socket.socket = transport.get_extra_info("socket")
        with suppress(OSError):  # Finds vanished peers, even if there is no idle limit.
            self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        if self._context:
            self._tls = TlsLayer(self._context, self._send)
        self._connection = self._admit(self, (transport.get_extra_info("peername") or ("",))[0])

    def data_received(self, data: bytes) -> None:
        if self._tls is None:
            return self._feed(data)
        if not self._saw_tls and data[:1] != _TLS_HELLO[:1]:
            self._send(b"? this port needs TLS: use tls://\n\n")
            return self._connection.close()
        self._saw_tls = True
        try:
            self._feed(self._tls.decrypt(data))
        except ssl.SSLError:
            self._connection.close()
        if self._tls.ended:
            self.eof_received()

    def eof_received(self) -> bool:
        self._connection.feed(self._opening or b"")
        self._connection.end_input()
        self._ended = True
        if not self._probe_timer:
            self._probe()
        return True  # Stay open for the replies.

    def pause_writing(self) -> None:
        self._connection.set_writable(False)

    def resume_writing(self) -> None:
        self._connection.set_writable(True)

    def connection_lost(self, exc: Exception | None) -> None:
        self._connection.close()
        if self._probe_timer:
            self._probe_timer.cancel()
        del self._connection  # admission holds on to us for a while, to abort us
        self._tls = None

    def write(self, data: bytes) -> None:
        if self._tls:
            self._tls.write(data)
        elif not self._transport.is_closing():
            self._transport.write(data)

    def pause_reading(self) -> None:
        if not self._transport.is_closing():
            self._transport.pause_reading()
            if not self._probe_timer:
                self._probe()

    def resume_reading(self) -> None:
        if not self._transport.is_closing():
            self._transport.resume_reading()

    def close(self) -> None:
        if self._tls and self._saw_tls:
            self._tls.close()
        self._transport.close()

    def abort(self) -> None:
        if self._transport.get_write_buffer_size():
            self._transport.abort()

    def _probe(self) -> None:
        """Checks, on a timer, whether a client that is no longer being read has gone."""
        if is_lost(self._transport):
            return self._transport.abort()
        if self._probe_timer and self._ended and not self._sent_urgent:
            self._send_urgent()
        if not self._probe_timer:
            with suppress(OSError):
                self._socket.setsockopt(socket.IPPROTO_TCP, TCP_KEEPIDLE, _KEEP_ALIVE_SECONDS)
        self._probe_timer = asyncio.get_running_loop().call_later(PROBE_SECONDS, self._probe)

    def _send_urgent(self) -> None:
        """Tells a client that has exited from one that is waiting for its replies.

        No reader sees a byte of urgent data, but a closed socket answers it with a reset. It is
        sent only once, since a second byte would turn an unread first into plain data. Keep-alives
        find a client that exits later.
        """
        self._sent_urgent = True
        with suppress(OSError), self._socket.dup() as duplicate:
            duplicate.setblocking(False)
            duplicate.send(b"\n", socket.MSG_OOB)

    def _send(self, data: bytes) -> None:
        if not self._transport.is_closing():
            self._transport.write(data)

    def _feed(self, data: bytes) -> None:
        if self._opening is not None:
            data = self._opening = self._opening + data
            if data.startswith(_WRONG_OPENINGS):
                head = "HTTP/1.1 400 Bad Request\r\nContent-Type: text/plain\r\nConnection: close"
                self.write(f"{head}\r\n\r\n{self._browser_hint()}\n".encode())
                return self._connection.close()
            if any(opening.startswith(data) for opening in _WRONG_OPENINGS):
                return
            self._opening = None
        self._connection.feed(data)
