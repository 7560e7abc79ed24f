"""`mqtt://` and `mqtts://`: a bot whose host has dialled the same broker."""

import asyncio
import random
import time
from collections.abc import Callable
from contextlib import suppress

from turnwire.engine.players.remote.link import PeerLink, token_wanted
from turnwire.engine.players.remote.native import NativeEngine
from turnwire.engine.support.address import Address
from turnwire.engine.support.broker import Broker, Message
from turnwire.protocol import mqtt
from turnwire.protocol.errors import Code, TurnwireError, shown
from turnwire.protocol.native.rpc import RpcCodec

SEARCH_SECONDS = 5.0
"""How long to look for a host of the bot. A broker that has just restarted knows none."""
ABSENCE = 10.0
"""How long a host has to come back, after the broker has published its will."""
_PROBE_SECONDS = 1.5
_KEEPALIVE_SECONDS = 2.0


class MqttEngine(NativeEngine):
    def __init__(self, spec: str) -> None:
        self.address = Address.read(spec)
        if not self.address.bot:
            raise TurnwireError(Code.BAD_ARGUMENT, f"bad address: {self.address}/BOT needs its bot")
        super().__init__(str(self.address))
        self._dialled = False

    async def dial(self) -> PeerLink:
        token, session = self.token or self.address.secret(), _MqttLink(self.address)
        try:
            await session.open(wait_for_broker=self._dialled)
            if token:
                await session.link.call("auth", token)
            await session.link.call("bot", self.address.bot)
        except BaseException as error:
            await session.link.close()
            if isinstance(error, TurnwireError) and error.message.startswith(Code.UNAUTHORIZED):
                raise token_wanted(self.address) from None
            if isinstance(error, TurnwireError) and str(self.address) not in error.message:
                raise TurnwireError(error.code, f"{self.address}: {error}") from None
            raise
        self._dialled = True
        return session.link


class _MqttLink:
    """A link to one host, over a broker connection of its own."""

    def __init__(self, address: Address) -> None:
        self._address = address
        self._broker = broker = Broker(address)
        broker.on_message, broker.on_change = self._receive, self._broker_changed
        self._stream = mqtt.Stream(self._publish)
        self.link = PeerLink(str(address), RpcCodec(), self._stream.write, self._hang_up)
        self._hosts: dict[mqtt.End, mqtt.Presence] = {}
        self._answering: set[mqtt.End] = set()
        self._host: mqtt.End | None = None
        self._activity = asyncio.Event()
        self._heard = time.monotonic()
        self._absent_since: float | None = None
        self._keepalive: asyncio.TimerHandle | None = None

    async def open(self, *, wait_for_broker: bool) -> None:
        """Connects to a host. With `wait_for_broker`, a broker that is down may come back."""
        broker, topics = self._broker, self._broker.topics
        broker.start([topics.presence(), topics.session(mqtt.REPLY, "++", broker.me, "+")])
        if wait_for_broker:
            await self._until(lambda: broker.connected, mqtt.SILENCE / 2)
        await broker.first_attempt()
        self._host = await self._choose_host()
        self._heard = time.monotonic()
        self._keepalive = asyncio.get_running_loop().call_later(_KEEPALIVE_SECONDS, self._check)

    # Finding a host.

    async def _choose_host(self) -> mqtt.End:
        """Returns the least busy host that answers. Its presence message alone may be stale."""
        if not await self._until(lambda: bool(self._candidates()), SEARCH_SECONDS):
            bots = sorted({shown(bot) for host in self._hosts.values() for bot in host.bots})
            known = ", ".join(bots) or "none"
            message = f"no host offers {shown(self._address.bot)}; bots: {known}"
            raise TurnwireError(Code.NOT_FOUND, message)
        for _ in range(round(SEARCH_SECONDS / _PROBE_SECONDS)):
            # A broker sends what it has retained before it passes any answer on.
            await self._until(lambda: self._answering >= self._candidates(), _PROBE_SECONDS)
            if answering := self._answering & self._candidates():
                return min(answering, key=lambda end: (self._hosts[end].sessions, random.random()))
            for host in self._candidates():
                self._publish(mqtt.AGAIN, b"0", host)
        message = "its host does not answer; see whether the broker's access list allows it"
        raise TurnwireError(Code.ENGINE_TIMEOUT, message)

    def _candidates(self) -> set[mqtt.End]:
        return {end for end, host in self._hosts.items() if self._address.bot in host.bots}

    async def _until(self, condition: Callable[[], bool], seconds: float) -> bool:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not condition():
                    self._activity.clear()
                    await self._activity.wait()
        return condition()

    # Talking to it.

    def _publish(self, mark: str, payload: bytes, host: mqtt.End | None = None) -> None:
        if host := host or self._host:
            topic = self._broker.topics.session(mqtt.REQUEST, host, self._broker.me, mark)
            self._broker.publish(Message(topic, payload))

    def _receive(self, message: Message) -> None:
        self._activity.set()
        if host := self._broker.topics.read_presence(message.topic):
            self._see(host, message.payload)
        elif not message.retain and (route := self._broker.topics.read_session(message.topic)):
            host, _, mark = route
            if self._host is None:
                self._answering.add(host)
            elif host == self._host:
                self._hear(mark, message.payload)

    def _see(self, host: mqtt.End, payload: bytes) -> None:
        presence = mqtt.read_presence(payload)
        if host == self._host:
            self._absent_since = None if presence else time.monotonic()
        elif self._host is None and presence:
            known, self._hosts[host] = host in self._hosts, presence
            if not known and host in self._candidates():
                self._publish(mqtt.AGAIN, b"0", host)
        else:
            self._hosts.pop(host, None)

    def _hear(self, mark: str, payload: bytes) -> None:
        self._heard, self._absent_since = time.monotonic(), None
        if mark == mqtt.RESET:
            self._lose(f"ended the session: {shown(payload.decode(errors='replace'), 200)}")
        elif data := self._stream.receive(mark, payload):
            self._stream.acknowledge(1)  # Once answered, a session is never opened again.
            self.link.received(data)
        elif data is not None:
            self._lose("closed the connection")

    def _broker_changed(self) -> None:
        self._activity.set()
        self._absent_since = None  # A broker that stops publishes every will.
        if self._broker.connected and not self.link.failure:
            self._stream.ask_again()

    def _check(self) -> None:
        """Tells the host that we are alive, and asks again for any message that was lost."""
        now = time.monotonic()
        if now - self._heard > mqtt.SILENCE:
            cause = f": {self._broker.failure.message}" if self._broker.failure else ""
            self._lose(f"has not been heard for {mqtt.SILENCE:g} s{cause}")
        elif self._absent_since and now - self._absent_since > ABSENCE:
            self._lose("has gone from the broker")
        elif not self.link.failure:
            self._stream.ask_again()
            self._keepalive = asyncio.get_running_loop().call_later(_KEEPALIVE_SECONDS, self._check)

    def _lose(self, predicate: str) -> None:
        self.link.lost(TurnwireError(Code.ENGINE_CRASH, f"{self._address} {predicate}"))

    async def _hang_up(self) -> None:
        if self._keepalive:
            self._keepalive.cancel()
        self._publish(mqtt.RESET, b"")
        await self._broker.close()
