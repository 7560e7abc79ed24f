"""An arena's clients, by each way in, which are cheap enough to share a machine with the arena."""

import asyncio
import secrets
from collections.abc import Callable
from functools import partial
from typing import Any, cast
from urllib.parse import urlsplit

import click
import msgpack

from turnwire.engine.support.address import Address
from turnwire.engine.support.broker import Broker, Message
from turnwire.protocol import mqtt
from turnwire.protocol.native.messages import Reply, Request
from turnwire.protocol.native.rpc import RpcCodec
from turnwire.protocol.native.text_client import TextCodec, write_request

WAYS = ("text", "msgpack", "websocket", "mqtt")
_UPGRADE = (
    "GET /ws HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
    f"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: {'A' * 22}==\r\n\r\n"
)
_ALIVE_SECONDS = 20


class TextClient(asyncio.Protocol):
    """A client that parses replies until it begins to listen. Then it only searches the bytes."""

    def __init__(self) -> None:
        self.on_data: Callable[[bytes], None] = self._parse
        self._codec: TextCodec | RpcCodec = TextCodec()
        self._reply: asyncio.Future[Reply] = asyncio.Future()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        stream = cast(asyncio.Transport, transport)
        self.write: Callable[[bytes], None] = stream.write
        self.close: Callable[[], None] = stream.close

    def data_received(self, data: bytes) -> None:
        self.on_data(data)

    async def ask(self, command: str, *words: object, **named: object) -> Any:
        self._reply = asyncio.Future()
        self.write(self._frame(self._codec.encode(Request(1, command, words, named))))
        if error := (reply := await self._reply).error:
            raise click.ClickException(f"{command}: {error}")
        return reply.value

    def encode(self, command: str, *words: object) -> bytes:
        return self._frame(write_request(Request(None, command, words)))

    @staticmethod
    def marker(key: str, value: int | str) -> bytes:
        """Returns the bytes that an event holds if it has this key and value."""
        return (f'"{key}":"{value}"' if isinstance(value, str) else f'"{key}":{value},').encode()

    def _frame(self, request: bytes) -> bytes:
        return request

    def _parse(self, data: bytes) -> None:
        for message in self._codec.feed(data):
            if isinstance(message, Reply):
                self._reply.set_result(message)


class MsgpackClient(TextClient):
    def __init__(self) -> None:
        super().__init__()
        self._codec = RpcCodec()

    def encode(self, command: str, *words: object) -> bytes:
        return self._codec.encode(Request(1, command, words))

    @staticmethod
    def marker(key: str, value: int | str) -> bytes:
        return msgpack.packb({key: value})[1:]


class WebSocketClient(TextClient):
    """A client that sends each command in a text frame of its own, as the arena's page does."""

    def __init__(self) -> None:
        super().__init__()
        self.upgraded: asyncio.Future[None] = asyncio.Future()
        self._unparsed = b""

    def _frame(self, request: bytes) -> bytes:
        assert len(request) < 126
        return bytes([0x81, 0x80 | len(request), 0, 0, 0, 0]) + request  # The mask changes nothing.

    def _parse(self, data: bytes) -> None:
        if not self.upgraded.done():
            return self.upgraded.set_result(None)
        self._unparsed += data
        while len(frame := self._unparsed) >= 4:
            start, size = (4, int.from_bytes(frame[2:4])) if frame[1] == 126 else (2, frame[1])
            if len(frame) < start + size:
                return
            self._unparsed = frame[start + size :]
            super()._parse(frame[start : start + size])


class Dialler:
    """Connects clients to the arena at `urls`, by one of the `WAYS`."""

    def __init__(self, urls: list[str], way: str) -> None:
        self._urls, self.way = urls, way
        self._broker = Broker(Address.read(urls[2])) if way == "mqtt" else None
        self._host: asyncio.Future[mqtt.End] = asyncio.Future()
        self._sessions: dict[str, tuple[mqtt.Stream, TextClient]] = {}
        if broker := self._broker:
            replies = broker.topics.session(mqtt.REPLY, "++", (broker.me.user, "+"), "+")
            broker.on_message = self._receive
            broker.start([replies, broker.topics.presence()])

    async def dial(self) -> TextClient:
        if self._broker:
            return self._open_session(self._broker, await self._host)
        kind = {"msgpack": MsgpackClient, "websocket": WebSocketClient}.get(self.way, TextClient)
        port = urlsplit(self._urls[kind is WebSocketClient]).port
        assert port
        _, client = await asyncio.get_running_loop().create_connection(kind, "127.0.0.1", port)
        if isinstance(client, WebSocketClient):
            client.write(_UPGRADE.encode())
            await client.upgraded
        return client

    async def close(self) -> None:
        if self._broker:
            await self._broker.close()

    def _open_session(self, broker: Broker, host: mqtt.End) -> TextClient:
        """Opens a session in text. All of them share one connection to the broker."""
        me, client = mqtt.End(broker.me.user, secrets.token_hex(8)), TextClient()

        def publish(mark: str, payload: bytes) -> None:
            broker.publish(Message(broker.topics.session(mqtt.REQUEST, host, me, mark), payload))

        def stay_alive() -> None:
            if me.id in self._sessions:
                publish(mqtt.ACK, b"%d" % stream.taken)
                asyncio.get_running_loop().call_later(_ALIVE_SECONDS, stay_alive)

        stream = mqtt.Stream(publish)
        self._sessions[me.id] = stream, client
        client.write, client.close = stream.write, partial(publish, mqtt.RESET, b"")
        asyncio.get_running_loop().call_later(_ALIVE_SECONDS, stay_alive)
        return client

    def _receive(self, message: Message) -> None:
        assert self._broker
        *_, session, mark = message.topic.split("/")
        if mark == mqtt.RESET:
            self._sessions.pop(session, None)
        elif session in self._sessions:
            stream, client = self._sessions[session]
            if data := stream.receive(mark, message.payload):
                client.on_data(data)
        elif not self._host.done() and (host := self._broker.topics.read_presence(message.topic)):
            self._host.set_result(host)
