"""A connection to an MQTT broker that reconnects by itself."""

import asyncio
import logging
import random
import secrets
import socket
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import aiomqtt

from turnwire.engine.support.address import Address
from turnwire.engine.support.system import with_add_reader
from turnwire.protocol import mqtt
from turnwire.protocol.errors import Code, TurnwireError

_KEEPALIVE_SECONDS = 15
_FIRST_RETRY, _LONGEST_RETRY = 0.05, 2.0
_CLOSE_SECONDS = 2.0
_MOST_UNSENT = 10_000
_BATCH_BYTES = 1 << 18
_BAD_CREDENTIALS = (4, 5, 134, 135)
"""CONNACK codes, as MQTT 3.1.1 and as MQTT 5 number them."""
_REFUSED = 0x80
"""The least SUBACK code that is a failure. Lower ones are the QoS that was granted."""
_MQTT_3, _MQTT_5 = aiomqtt.ProtocolVersion.V311, aiomqtt.ProtocolVersion.V5

log = logging.getLogger(__name__)
_library_log = logging.getLogger(f"{__name__}.library")
_library_log.disabled = True  # aiomqtt raises whatever matters, and we report that.


class Message(NamedTuple):
    topic: str
    payload: bytes
    qos: int = 0
    retain: bool = False


class _Client(aiomqtt.Client):
    """aiomqtt's client, with three of its gaps filled, and with quicker ways in and out."""

    refusal: str | None = None
    """Why the broker refused the last message, if it did. aiomqtt 2 discards this."""

    def __init__(self, *arguments: Any, **keys: Any) -> None:
        super().__init__(*arguments, **keys)
        self._loop = with_add_reader(self._loop)
        self.early: list[Message] = []
        self.on_message: Callable[[Message], None] = self.early.append

    def queue_packets(self, packets: bytes) -> None:
        """Queues packets that need no answer. They are sent ahead of the next `publish`.

        `publish` would take a system call and a turn of the event loop for each of them.
        """
        self._client._packet_queue(0, packets, mid=0, qos=0)

    def _on_message(self, client: Any, userdata: Any, message: Any) -> None:
        """Passes a message on at once, where aiomqtt would start a task for it."""
        self.on_message(Message(message.topic, message.payload, message.qos, message.retain))

    def _on_publish(
        self, client: Any, userdata: Any, mid: int, reason_code: Any, properties: Any
    ) -> None:
        self.refusal = str(reason_code).lower() if reason_code.is_failure else None
        super()._on_publish(client, userdata, mid, reason_code, properties)

    def _on_socket_register_write(self, client: Any, userdata: Any, sock: Any) -> None:
        """Watches a socket for writing, unless the socket has been closed in the meantime.

        aiomqtt 2 starts to watch one turn of the loop after it is asked to. If the broker dies in
        between, the socket is closed, and its number may already be another socket's.
        """

        def write() -> None:
            try:
                client.loop_write()
            except Exception as error:
                if not self._disconnected.done():
                    self._disconnected.set_exception(error)

        def watch() -> None:
            if sock.fileno() >= 0 and client.want_write():
                self._loop.add_writer(sock.fileno(), write)

        self._loop.call_soon_threadsafe(watch)


class Broker:
    """A broker's connection. While it is down, QoS 0 messages are dropped and QoS 1 ones wait."""

    def __init__(self, address: Address, *, try_mqtt_5: bool = False) -> None:
        """Only MQTT 5 tells a client that its message was refused, but some brokers lack it."""
        self.address = address
        self._version = _MQTT_5 if try_mqtt_5 else _MQTT_3
        self.name = str(address._replace(bot=""))
        self.topics = mqtt.Topics(address.query.get("prefix", mqtt.PREFIX))
        self._user = address.query.get("user") or address.secret("user", "TURNWIRE_MQTT_USER")
        self.me = mqtt.End(
            mqtt.level(self._user or mqtt.ANONYMOUS, "the broker's user name"), secrets.token_hex(8)
        )
        self.connected = False
        self.on_message: Callable[[Message], None] = lambda message: None
        self.on_change: Callable[[], None] = lambda: None
        """Called after connecting and subscribing, and after losing the connection."""
        self.on_refusal: Callable[[Message, str], None] = lambda message, reason: None
        """Called with a message of QoS 1 that the broker would not take, in MQTT 5."""
        self._unsent: deque[Message] = deque(maxlen=_MOST_UNSENT)
        self._wakeup = asyncio.Event()
        self._closing = asyncio.Event()
        self._task: asyncio.Task[None] | None = None
        self._tried = asyncio.Event()
        self.failure: TurnwireError | None = None
        """Why the broker is not connected."""

    def check(self) -> None:
        """Raises an error if the password or the certificate authorities cannot be read."""
        self._password()
        self.address.tls()

    def start(self, subscriptions: Sequence[str] = (), will: str | None = None) -> None:
        """Connects in the background. `will` is a retained topic to clear if we vanish."""
        self._task = asyncio.create_task(self._keep_connected(subscriptions, will))

    async def first_attempt(self) -> None:
        """Waits for the first attempt to connect, and raises its error. Retrying goes on."""
        await self._tried.wait()
        if self.failure:
            raise self.failure

    def publish(self, message: Message) -> None:
        if self.connected or message.qos:
            self._unsent.append(message)
            self._wakeup.set()

    async def close(self, seconds: float = _CLOSE_SECONDS) -> None:
        """Sends the waiting messages, for at most this long, and then disconnects."""
        self._closing.set()
        self._wakeup.set()
        if self._task:
            try:
                await asyncio.wait([self._task], timeout=seconds)
            finally:
                self._task.cancel()
            await asyncio.wait([self._task])

    async def _keep_connected(self, subscriptions: Sequence[str], will: str | None) -> None:
        retry = _FIRST_RETRY
        while not (self._closing.is_set() and not any(m.qos for m in self._unsent)):
            try:
                await self._run_connection(subscriptions, will)
            except* (aiomqtt.MqttError, TurnwireError, OSError, ValueError) as group:
                retry = _FIRST_RETRY if self.connected else min(2 * retry, _LONGEST_RETRY)
                if self._version == _MQTT_5 and not self._tried.is_set():
                    self._version = _MQTT_3  # The first attempt starts over.
                else:
                    self._note_failure(group.exceptions[0])
            finally:
                self._set_connected(False)
            if self._unsent and self._closing.is_set():
                await asyncio.sleep(retry)
            with suppress(TimeoutError):
                await asyncio.wait_for(self._closing.wait(), retry * random.uniform(0.5, 1))

    async def _run_connection(self, subscriptions: Sequence[str], will: str | None) -> None:
        async with self._client(will) as client, asyncio.TaskGroup() as tasks:
            watching = tasks.create_task(self._raise_when_lost(client))
            if subscriptions:
                await self._subscribe(client, subscriptions)
            self.failure = None
            self._set_connected(True)
            client.on_message = self._deliver
            for message in client.early:
                self._deliver(message)
            await self._send(client)
            watching.cancel()

    async def _subscribe(self, client: _Client, topics: Sequence[str]) -> None:
        codes = await client.subscribe([(topic, 0) for topic in topics])
        numbers = (code if isinstance(code, int) else code.value for code in codes)
        refused = [topic for topic, code in zip(topics, numbers, strict=True) if code >= _REFUSED]
        if refused:
            raise TurnwireError(
                Code.UNAUTHORIZED,
                f"the broker {self.name} refused the subscription to {' and '.join(refused)}; "
                f"see what its access list lets the user {self.me.user} read",
            )

    def _client(self, will: str | None) -> _Client:
        """Makes a client. Secrets and authorities are read each time, so they can be renewed."""
        return _Client(
            self.address.host,
            self.address.port,
            username=self._user,
            password=self._password(),
            identifier=f"turnwire{secrets.token_hex(7)}",
            will=aiomqtt.Will(will, b"", qos=1, retain=True) if will else None,
            protocol=self._version,
            keepalive=_KEEPALIVE_SECONDS,
            tls_context=self.address.tls(),
            socket_options=[(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)],
            logger=_library_log,
        )

    def _password(self) -> str | None:
        password = self.address.secret("password", "TURNWIRE_MQTT_PASSWORD")
        if password and not self._user:
            raise TurnwireError(Code.BAD_ARGUMENT, "a password needs a user")
        return password

    async def _raise_when_lost(self, client: _Client) -> None:
        await anext(client.messages)  # No message comes this way.

    def _deliver(self, message: Message) -> None:
        try:
            self.on_message(message)
        except Exception:
            log.exception("a message could not be handled")

    async def _send(self, client: _Client) -> None:
        while self._unsent or not self._closing.is_set():
            if not self._unsent:
                self._wakeup.clear()
                await self._wakeup.wait()
                continue
            self._queue_all_but_last(client)
            message = self._unsent.popleft()
            try:
                await client.publish(*message)
            except BaseException:
                if message.qos:
                    self._unsent.appendleft(message)
                raise
            if message.qos and client.refusal:
                self.on_refusal(message, client.refusal)

    def _queue_all_but_last(self, client: _Client) -> None:
        """Queues the next plain messages as one piece. Publishing the last then waits for them."""
        unsent, packets, is_mqtt_5 = self._unsent, bytearray(), self._version == _MQTT_5
        while len(unsent) > 1 and not unsent[0].qos and len(packets) < _BATCH_BYTES:
            topic, payload, _, retain = unsent.popleft()
            packets += mqtt.publish_packet(topic, payload, retain=retain, is_mqtt_5=is_mqtt_5)
        if packets:
            client.queue_packets(bytes(packets))

    def _set_connected(self, connected: bool) -> None:
        if connected != self.connected:
            self.connected = connected
            if connected:
                self._tried.set()
                log.info("broker connected", extra={"broker": self.name})
            self.on_change()

    def _note_failure(self, error: BaseException) -> None:
        if isinstance(error, TurnwireError):
            failure = error
        else:
            denied = isinstance(error, aiomqtt.MqttCodeError) and error.rc in _BAD_CREDENTIALS
            code = Code.UNAUTHORIZED if denied else Code.ENGINE_CRASH
            verb = "lost" if self.connected else "cannot connect to"
            failure = TurnwireError(code, f"{verb} the broker {self.name}: {error}")
        if str(failure) != str(self.failure):
            # Only a later refusal is a warning: an outage ends, and `first_attempt` raises.
            is_urgent = failure.code == Code.UNAUTHORIZED and self._tried.is_set()
            facts = {"broker": self.name, "cause": failure.message}
            log.log(logging.WARNING if is_urgent else logging.INFO, "broker down", extra=facts)
        self.failure = failure
        self._tried.set()
