"""TLS for one connection, independent of any socket.

asyncio's own TLS reveals a peer only after the handshake, which is too late to count it against the
limits on connections. It also gives each connection a buffer of 256 KiB.
"""

import ssl
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from turnwire.protocol.errors import Code, TurnwireError

_CHUNK = 1 << 14


def server_context(certificate: Path, key: Path | None) -> ssl.SSLContext:
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        context.load_cert_chain(certificate, key, password="")
    except OSError as error:
        files = f"{certificate} and {key}" if key else certificate
        cause = getattr(error, "reason", error.strerror) or "not PEM"
        message = f"cannot use {files} as a certificate and its unencrypted key: {cause}"
        raise TurnwireError(Code.BAD_FILE, message) from None
    return context


class TlsLayer:
    def __init__(self, context: ssl.SSLContext, send: Callable[[bytes], None]) -> None:
        self.ended = False
        """Whether the peer has said that it will send no more."""
        self._send = send
        self._incoming, self._outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
        self._tls = context.wrap_bio(self._incoming, self._outgoing, server_side=True)

    def decrypt(self, data: bytes) -> bytes:
        """Returns the plain bytes, and advances the handshake. Raises `ssl.SSLError`."""
        self._incoming.write(data)
        chunks = []
        try:
            while chunk := self._tls.read(_CHUNK):
                chunks.append(chunk)
            self.ended = True
        except ssl.SSLWantReadError:
            pass
        finally:
            self._flush()
        return b"".join(chunks)

    def write(self, data: bytes) -> None:
        """Encrypts and sends the data, or drops it if the handshake is unfinished or has failed."""
        with suppress(ssl.SSLError):
            self._tls.write(data)
        self._flush()

    def close(self) -> None:
        with suppress(ssl.SSLError):
            self._tls.unwrap()
        self._flush()

    def _flush(self) -> None:
        if self._outgoing.pending:
            self._send(self._outgoing.read())
