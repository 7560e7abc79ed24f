"""Connections through an MQTT broker, to which the host connects as a client."""

from __future__ import annotations

import asyncio
import logging
import time
from collections import OrderedDict
from collections.abc import Callable, Sequence
from functools import partial

from turnwire.engine.support.broker import Broker, Message
from turnwire.protocol import mqtt
from turnwire.server.transports import Admit

_REMEMBERED = 4096
"""How many ended sessions are remembered, so that a repeated first message cannot restart one."""
_SWEEP_SECONDS = 5.0
_PRESENCE_DELAY = 0.1
_ECHO_SECONDS = 5.0

log = logging.getLogger(__name__)


class MqttListener:
    def __init__(self, broker: Broker, admit: Admit, bots: Callable[[], Sequence[str]]) -> None:
        self._broker = broker
        self._admit = admit
        self._bots = bots
        self._sessions: dict[mqtt.End, _MqttTransport] = {}
        self._ended: OrderedDict[mqtt.End, None] = OrderedDict()
        self._presence = broker.topics.presence(broker.me)
        self._offering = True
        self._sweep_timer: asyncio.TimerHandle | None = None
        self._presence_timer: asyncio.TimerHandle | None = None
        self._echo_timer: asyncio.TimerHandle | None = None

    def start(self) -> None:
        broker = self._broker
        broker.on_message, broker.on_change = self._receive, self._broker_changed
        requests = broker.topics.session(mqtt.REQUEST, broker.me, "++", "+")
        broker.start([requests, self._presence], will=self._presence)
        self._sweep()

    def advertise(self) -> None:
        """Updates the retained presence soon, so that changes close together share a message."""
        if not self._presence_timer:
            loop = asyncio.get_running_loop()
            self._presence_timer = loop.call_later(_PRESENCE_DELAY, self._publish_presence)

    def withdraw(self) -> None:
        """Stops offering bots, but goes on serving the existing sessions."""
        self._offering = False
        self._publish_presence()

    async def close(self) -> None:
        for timer in (self._sweep_timer, self._presence_timer, self._echo_timer):
            if timer:
                timer.cancel()
        self._broker.on_change = lambda: None
        if self._broker.connected:
            self._broker.publish(Message(self._presence, b"", qos=1, retain=True))
        await self._broker.close()

    def _publish_presence(self) -> None:
        if self._presence_timer:
            self._presence_timer.cancel()
        self._presence_timer = None
        if self._broker.connected:
            presence = mqtt.Presence(self._bots() if self._offering else [], len(self._sessions))
            self._broker.publish(Message(self._presence, presence.encode(), qos=1, retain=True))

    def _broker_changed(self) -> None:
        if self._echo_timer:
            self._echo_timer.cancel()
        if self._broker.connected:
            self._echo_timer = asyncio.get_running_loop().call_later(
                _ECHO_SECONDS, self._warn_of_no_echo
            )
            for session in self._sessions.values():
                session.last_heard = time.monotonic()
                session.stream.send_again()
                session.stream.ask_again()
            self._publish_presence()

    def _warn_of_no_echo(self) -> None:
        """Warns that our presence never came back. A broker drops forbidden topics silently."""
        cause = f"the broker's access list may not let {self._broker.me.user} write this topic"
        log.warning("presence unseen", extra={"cause": cause, "topic": self._presence})

    def _publisher(self, client: mqtt.End) -> Callable[[str, bytes], None]:
        """Returns the function that sends a client a payload, under a mark."""
        broker = self._broker
        stem = broker.topics.session(mqtt.REPLY, broker.me, client, "")
        return lambda mark, payload: broker.publish(Message(stem + mark, payload))

    def _receive(self, message: Message) -> None:
        if message.topic == self._presence:
            if not message.payload:  # This is the will of our own earlier connection.
                self.advertise()
            elif self._echo_timer:
                self._echo_timer.cancel()
        elif not message.retain and (route := self._broker.topics.read_session(message.topic)):
            _, client, mark = route
            if mark == mqtt.RESET:
                self._end(client)
            elif session := self._sessions.get(client) or self._open(client, mark, message.payload):
                session.receive(mark, message.payload)

    def _open(self, client: mqtt.End, mark: str, payload: bytes) -> _MqttTransport | None:
        """Opens a session for a first message. Any other is answered, and nothing is stored."""
        claims_replies = mark in (mqtt.ACK, mqtt.AGAIN) and mqtt.read_number(payload)
        if claims_replies or client in self._ended:
            self._publisher(client)(mqtt.RESET, b"there is no such session")
        elif mark != "1":
            self._publisher(client)(mqtt.AGAIN, b"0")
        else:
            end = partial(self._end, client)
            self._sessions[client] = _MqttTransport(
                self._publisher(client), end, self._admit, client.user
            )
            self.advertise()
        return self._sessions.get(client)

    def _end(self, client: mqtt.End) -> None:
        if session := self._sessions.pop(client, None):
            self._ended[client] = None
            if len(self._ended) > _REMEMBERED:
                self._ended.popitem(last=False)
            session.drop()
            self.advertise()

    def _sweep(self) -> None:
        """Ends silent sessions. Silence does not count while the broker is unreachable."""
        deadline = time.monotonic() - mqtt.SILENCE
        for client, session in list(self._sessions.items()):
            if self._broker.connected and session.last_heard < deadline:
                self._publisher(client)(mqtt.RESET, b"silent for %d s" % mqtt.SILENCE)
                self._end(client)
        self._sweep_timer = asyncio.get_running_loop().call_later(_SWEEP_SECONDS, self._sweep)


class _MqttTransport:
    """Carries one connection, and outlives it until the client has received the last reply."""

    def __init__(
        self,
        publish: Callable[[str, bytes], None],
        end: Callable[[], None],
        admit: Admit,
        user: str,
    ) -> None:
        self.stream = mqtt.Stream(publish)
        self.last_heard = time.monotonic()
        self._end = end
        self._closed = False
        self._connection = admit(self, f"mqtt:{user}")

    def receive(self, mark: str, payload: bytes) -> None:
        self.last_heard = time.monotonic()
        data = self.stream.receive(mark, payload)
        if data:
            self._connection.feed(data)
        elif data is not None:
            self._connection.end_input()
        elif mark == mqtt.AGAIN:
            self.stream.ask_again()
        if self._closed and self.stream.delivered:
            self._end()
        elif not (self._connection.writable or self.stream.full):
            self._connection.set_writable(True)

    def drop(self) -> None:
        self._closed = True
        self._connection.close()
        del self._connection  # It refers to us, and no cycle should outlive a connection.

    def write(self, data: bytes) -> None:
        self.stream.write(data)
        if self.stream.full and not self._closed:
            self._connection.set_writable(False)

    def pause_reading(self) -> None:
        self.stream.pause()

    def resume_reading(self) -> None:
        self.stream.resume()

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            self.stream.end()

    def abort(self) -> None:
        self._end()
