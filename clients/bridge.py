#!/usr/bin/env python3
"""Joins stdin and stdout to a Turnwire server, so that a GUI can start it as its engine.

usage: python3 connect.py tcp://HOST:PORT[/BOT][?token-file=PATH]
       python3 connect.py tls://HOST:PORT[/BOT][?token-file=PATH&ca-file=PATH]

The token may also be in the variable TURNWIRE_TOKEN, in the one that ?token-env=NAME names, or in
the file that TURNWIRE_TOKEN_FILE names. TURNWIRE_CA_FILE may stand for ca-file.
"""

# Servers hand out this file as /connect.py, so it must run on Python 3.8 with no other packages.

from __future__ import annotations

import codecs
import errno
import json
import os
import select
import socket
import ssl
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar
from urllib.parse import parse_qsl, unquote, urlsplit

T = TypeVar("T")

PORT = 7654
TIMEOUT = 30
KEYS = ("token-env", "token-file", "ca-file")
END_OF_INPUT = b"\xc1\x04end of input\x04\xc1"
"""Replaces a half-close on TLS, which has none."""
_CHUNK = 1 << 16
_NO_TOKEN = "wants a token: set TURNWIRE_TOKEN, or end the address with ?token-file=PATH"


class BridgeError(Exception):
    """A failure whose message is all that the user is shown."""


class Server:
    """A connection that one thread reads while another writes."""

    def __init__(self, address: str) -> None:
        try:
            parts = urlsplit(address)
            port = PORT if parts.port is None else parts.port
        except ValueError:
            raise BridgeError("bad address: it is not SCHEME://HOST:PORT[/BOT]") from None
        if parts.scheme not in ("tcp", "tls") or not parts.hostname:
            raise BridgeError(
                "bad address: it is not tcp://HOST:PORT[/BOT] or tls://HOST:PORT[/BOT]"
            )
        if "@" in parts.netloc:
            raise BridgeError("bad address: a secret does not belong in it; use ?token-file=PATH")
        query = dict(parse_qsl(parts.query.replace("+", "%2B"), keep_blank_values=True))
        if query.keys() - set(KEYS):
            raise BridgeError(f"bad address: its keys may be {', '.join(KEYS)}")
        self.name = f"{parts.scheme}://{parts.netloc}{parts.path}"
        self._lock = threading.Lock()
        token, tls = find_token(query), tls_context(query) if parts.scheme == "tls" else None
        try:
            self._socket = socket.create_connection((parts.hostname, port), TIMEOUT)
            self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
            if tls:
                self._socket = tls.wrap_socket(self._socket, server_hostname=parts.hostname)
            self._request("auth", token)
            self._request("bot", unquote(parts.path.strip("/")))
        except socket.timeout:  # noqa: UP041 (no TimeoutError before 3.10)
            raise BridgeError(f"{self.name} does not answer") from None
        except (OSError, UnicodeError) as error:
            raise BridgeError(f"cannot connect to {self.name}: {cause(error)}") from None
        self._socket.setblocking(not tls)

    def _request(self, command: str, word: str) -> None:
        if not word:
            return
        quoted = json.dumps(word).replace("#", "\\u0023")
        self._socket.sendall(f"{command} {quoted}\n".encode())
        reply = b""
        while not reply.endswith(b"\n\n"):
            data = self._socket.recv(_CHUNK)
            reply += data
            if not data or reply[:1] not in b"=?" or len(reply) > _CHUNK:
                raise ConnectionError("it closed, or is another kind of port; try tls:// or tcp://")
        self.check(reply)
        if reply.startswith(b"?"):
            text = reply[1:].decode(errors="replace").strip()
            raise BridgeError(f"{self.name}: {''.join(filter(str.isprintable, text))}")

    def check(self, first_reply: bytes) -> None:
        """Raises if the server wants a token. A chess GUI would wait for ever, and show nothing."""
        if first_reply.startswith(b"? unauthorized: send auth"):
            raise BridgeError(f"{self.name} {_NO_TOKEN}")

    def receive(self) -> bytes:
        try:
            return self._call(self._socket.recv, _CHUNK)
        except OSError as error:
            raise BridgeError(f"lost {self.name}: {cause(error)}") from None

    def send(self, data: bytes) -> None:
        while data:
            data = data[self._call(self._socket.send, data) :]

    def end_input(self) -> None:
        if isinstance(self._socket, ssl.SSLSocket):
            self.send(END_OF_INPUT)
        else:
            self._socket.shutdown(socket.SHUT_WR)

    def _call(self, method: Callable[[Any], T], argument: object) -> T:
        """Calls the socket. TLS serves one thread at a time, so each waits outside the lock."""
        while isinstance(self._socket, ssl.SSLSocket):
            try:
                with self._lock:
                    return method(argument)
            except ssl.SSLWantReadError:
                select.select([self._socket], [], [])
            except ssl.SSLWantWriteError:
                select.select([], [self._socket], [])
        return method(argument)


def find_token(query: dict[str, str]) -> str:
    """Returns the token, or an empty string. A file or variable that is named must hold one."""
    if "token-file" in query:
        return read_token(query["token-file"])
    token = os.environ.get(query.get("token-env", "TURNWIRE_TOKEN"), "").strip()
    if "token-env" in query and not token:
        raise BridgeError("the variable that token-env names is not set")
    path = os.environ.get("TURNWIRE_TOKEN_FILE")
    return token.splitlines()[0].strip() if token else read_token(path) if path else ""


def read_token(path: str) -> str:
    """Returns the file's first line that is not a comment. PowerShell writes it in UTF-16."""
    try:
        with open(os.path.expanduser(path), "rb") as file:
            data = file.read(_CHUNK)
    except (OSError, ValueError) as error:
        raise BridgeError(f"{path}: {cause(error)}") from None
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or b"\0" in data
    text = data.decode("utf-16" if is_wide else "utf-8-sig", "replace")
    for line in map(str.strip, text.splitlines()):
        if line and not line.startswith("#"):
            return line
    raise BridgeError(f"{path} is empty")


def tls_context(query: dict[str, str]) -> ssl.SSLContext:
    path = query.get("ca-file") or os.environ.get("TURNWIRE_CA_FILE") or None
    try:
        return ssl.create_default_context(cafile=path)
    except OSError as error:
        raise BridgeError(f"cannot use {path} as a CA file: {cause(error)}") from None


def cause(error: Exception) -> str:
    if isinstance(error, ssl.SSLCertVerificationError):
        return f"certificate verify failed: {error.verify_message}; name it with ?ca-file=PATH"
    return getattr(error, "strerror", None) or str(error)


def retrying(call: Callable[[int, Any], T], descriptor: int, argument: object) -> T:
    """Retries a read or write. A pipe may be non-blocking, and Windows cannot `select` on one."""
    while True:
        try:
            return call(descriptor, argument)
        except BlockingIOError:
            time.sleep(0.001)


def upload(server: Server) -> None:
    with suppress(OSError):
        try:
            while data := retrying(os.read, 0, _CHUNK):
                server.send(data)
        finally:
            server.end_input()


def bridge(address: str) -> None:
    """Copies bytes unchanged, so that every dialect passes, until either end closes."""
    server = Server(address)
    threading.Thread(target=upload, args=[server], daemon=True).start()
    data = server.receive()
    server.check(data)
    while data:
        try:
            written = retrying(os.write, 1, data)
        except OSError as error:
            if error.errno == errno.ENOSPC:
                raise BridgeError(f"cannot write the output: {cause(error)}") from None
            return  # The GUI has gone.
        data = data[written:] or server.receive()


def main() -> None:
    if len(sys.argv) != 2 or sys.argv[1].startswith("-"):
        sys.exit(__doc__.strip())
    try:
        bridge(sys.argv[1])
    except BridgeError as failure:
        sys.exit(f"Error: {failure}")
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
