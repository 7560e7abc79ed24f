"""`tcp://` and `tls://`: a bot on a Turnwire server."""

import asyncio
import os

from turnwire.engine.players.remote.link import REPLY_TIMEOUT, PeerLink, token_wanted
from turnwire.engine.players.remote.native import NativeEngine
from turnwire.engine.support.address import Address
from turnwire.protocol.errors import Code, TurnwireError
from turnwire.protocol.native.messages import Request
from turnwire.protocol.native.rpc import RpcCodec
from turnwire.protocol.native.text_client import TextCodec

Streams = tuple[asyncio.StreamReader, asyncio.StreamWriter]

_CHUNK = 1 << 16


async def open_streams(address: Address, token: str | None = None) -> Streams:
    """Connects, and sends `auth` and `bot`. The connection's dialect is not yet chosen."""
    token, context, writer = token or address.secret(), address.tls(), None
    try:
        async with asyncio.timeout(REPLY_TIMEOUT):
            reader, writer = await asyncio.open_connection(address.host, address.port, ssl=context)
            for name, word in (("auth", token), ("bot", address.bot)):
                if word:
                    await _introduce(address, (reader, writer), Request(None, name, [word]))
            streams, writer = (reader, writer), None
            return streams
    except TimeoutError:
        raise TurnwireError(Code.ENGINE_TIMEOUT, f"{address} does not answer") from None
    except (OSError, UnicodeError) as error:
        plain = isinstance(error, ConnectionError) and error.errno
        cause = os.strerror(plain) if plain else str(error) or type(error).__name__
        raise TurnwireError(Code.ENGINE_CRASH, f"cannot connect to {address}: {cause}") from None
    finally:
        if writer:
            writer.close()


async def _introduce(address: Address, streams: Streams, request: Request) -> None:
    reader, writer = streams
    codec = TextCodec()
    writer.write(codec.encode(request))
    while data := await reader.read(_CHUNK):
        for reply in codec.feed(data):
            if error := getattr(reply, "error", None):
                if request.name != "auth" and error.message.startswith(Code.UNAUTHORIZED):
                    raise token_wanted(address)
                code = Code.UNAUTHORIZED if request.name == "auth" else Code.NOT_FOUND
                raise TurnwireError(code, f"{address}: {error}")
            return
    raise ConnectionError("it closed the connection")


class TcpEngine(NativeEngine):
    def __init__(self, spec: str) -> None:
        self.address = Address.read(spec)
        super().__init__(str(self.address))

    async def dial(self) -> PeerLink:
        reader, writer = await open_streams(self.address, self.token)

        async def listen() -> None:
            try:
                data = await reader.read(_CHUNK)
                if data.startswith(b"? "):  # We were refused before the dialect was chosen.
                    reason = data[2:200].decode(errors="replace").strip()
                    link.lost(TurnwireError(Code.LIMIT, f"{self.address}: {reason}"))
                while data:
                    link.received(data)
                    data = await reader.read(_CHUNK)
            except OSError:
                pass
            link.lost(TurnwireError(Code.ENGINE_CRASH, f"{self.address} closed the connection"))
            writer.close()

        async def hang_up() -> None:
            listening.cancel()
            writer.close()
            await asyncio.wait([listening])

        link = PeerLink(str(self.address), RpcCodec(), writer.write, hang_up)
        listening = asyncio.create_task(listen())
        return link
