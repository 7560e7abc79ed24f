"""A running host: it opens its listeners, takes new plans, and drains."""

import asyncio
import errno
import logging
import os
import ssl
from collections.abc import Callable, Sequence
from typing import Any
from weakref import WeakSet

from turnwire.engine import Control
from turnwire.engine.search.pool import POOL
from turnwire.engine.support.address import Address
from turnwire.engine.support.broker import Broker
from turnwire.engine.support.system import raise_descriptor_limit, return_big_blocks
from turnwire.protocol import VERSION
from turnwire.protocol.errors import Code, TurnwireError
from turnwire.server.hosting import metrics
from turnwire.server.hosting.admission import Admission
from turnwire.server.hosting.bots import BotPlan, HostedBot
from turnwire.server.hosting.deployment import Deployment, Endpoint
from turnwire.server.hosting.processes import ProcessPool
from turnwire.server.hosting.sockets import REQUEST_SECONDS
from turnwire.server.hosting.web import Routes, WebListener
from turnwire.server.service import Service
from turnwire.server.transports.mqtt import MqttListener
from turnwire.server.transports.tcp import TcpClient

_SPARE_DESCRIPTORS = 512
"""For engines, the web port's pages, and clients that are being turned away."""
_LAST_ANSWER_SECONDS = 3.0
"""What searches have to answer in after the drain time. One may have a network to load first."""

log = logging.getLogger(__name__)


class Host:
    def __init__(self, deployment: Deployment, routes: Routes | None = None) -> None:
        """`routes` adds pages to the web port."""
        self.urls: list[str] = []
        """Where clients find it, once it has started."""
        self.deployment = deployment
        self._routes = routes
        self._service = Service([])
        self._admission = Admission(self._service, deployment.limits)
        self._bots: list[HostedBot] = []
        self._pools: WeakSet[ProcessPool] = WeakSet()  # with those of bots since reloaded
        self._closing = Control()
        self._tcp: asyncio.Server | None = None
        self._web: tuple[WebListener, asyncio.Server] | None = None
        self._mqtt: MqttListener | None = None
        self._broker: Broker | None = None
        self._signpost = "This port speaks the Turnwire protocol, not HTTP."

    async def start(self) -> None:
        """Call `close` even if this fails."""
        POOL.share()
        return_big_blocks()
        await self.apply(self.deployment)
        listeners = self.deployment.listeners
        if listeners.tcp:
            await self._open_tcp(listeners.tcp)
        if listeners.web:
            await self._open_web(listeners.web, [listeners.web.host, *listeners.web_names])
        if listeners.broker:
            await self._dial(listeners.broker)
        log.info("started", extra={"version": VERSION, "urls": self.urls})

    async def apply(self, deployment: Deployment) -> None:
        """Take on all of a deployment, or none. Open sessions keep the bots that they have."""
        before = self.deployment
        if deployment.listeners != before.listeners or bool(deployment.tls) != bool(before.tls):
            message = "only a restart can change [tcp], [web] or [mqtt], or turn TLS on or off"
            raise TurnwireError(Code.UNSUPPORTED, message)
        bots = await self._prepare(deployment.bots)
        for bot in self._bots:
            if bot not in bots:
                bot.pool.retire()
        self.deployment, self._bots, service = deployment, bots, self._service
        descriptors = raise_descriptor_limit()
        room = min(
            deployment.limits.connections, max(descriptors - _SPARE_DESCRIPTORS, descriptors // 2)
        )
        self._admission.set_limits(deployment.limits._replace(connections=room))
        service.bots, service.token = {bot.name: bot for bot in bots}, deployment.token
        service.resumable.resume_seconds = deployment.limits.resume_time
        service.resumable.max_parked = int(room)
        service.resumable.max_per_address = deployment.limits.connections_per_address
        service.resumable.max_bytes = deployment.limits.resume_memory * 2**20
        self._admission.dismiss_withdrawn()
        if self._mqtt:
            self._mqtt.advertise()

    async def drain(self) -> None:
        """Take no more input, and answer what has been read, for at most the drain time."""
        log.info("draining", extra={"connections": len(self._admission.connections)})
        self._admission.draining = True
        if self._tcp:
            self._tcp.close()
        if self._mqtt:
            self._mqtt.withdraw()
        for guest in list(self._admission.connections):
            guest.end_input()
        await self._admission.emptied(self.deployment.limits.drain_time)
        self._closing.stop()
        await self._admission.emptied(_LAST_ANSWER_SECONDS)

    async def close(self) -> None:
        """Drop whoever is left, and end every engine."""
        if self._tcp:
            self._tcp.close()
        await self._admission.close()
        closing = [pool.close() for pool in self._pools]
        if self._mqtt:
            closing.append(self._mqtt.close())
        if self._web:
            door, server = self._web
            server.close()
            closing.append(door.runner.cleanup())
        await asyncio.gather(*closing)

    async def _prepare(self, plans: Sequence[BotPlan]) -> list[HostedBot]:
        bots = [
            next((bot for bot in self._bots if bot.plan == plan), None)
            or HostedBot(plan, self._closing)
            for plan in plans
        ]
        fresh = [bot for bot in bots if bot not in self._bots]
        self._pools.update(bot.pool for bot in fresh)
        try:
            for bot in fresh:
                await bot.prepare()
        except BaseException:
            for bot in fresh:
                bot.pool.retire()
            raise
        return bots

    def _health(self) -> dict[str, Any]:
        away = self._broker and not self._broker.connected
        status = "draining" if self._admission.draining else "no-broker" if away else "ok"
        return {"status": status, "connections": len(self._admission.connections)}

    def _directions(self) -> dict[str, Any]:
        """How a GUI comes in. The port is None if there is none."""
        return {
            "scheme": "tls" if self.deployment.tls else "tcp",
            "port": self._tcp.sockets[0].getsockname()[1]
            if self._tcp and self._tcp.sockets
            else None,
            "token": bool(self.deployment.token),
        }

    async def _open_tcp(self, endpoint: Endpoint) -> None:
        admit = self._admission.for_transport("tcp")
        self._tcp, endpoint = await listen(
            lambda: TcpClient(admit, self.deployment.tls, lambda: self._signpost), endpoint
        )
        self.urls.append(endpoint.url("tls" if self.deployment.tls else "tcp"))

    async def _open_web(self, endpoint: Endpoint, names: Sequence[str]) -> None:
        def use_latest(socket: ssl.SSLObject, *_: object) -> None:
            socket.context = self.deployment.tls or socket.context

        door, tls = (
            WebListener(self._admission, self._health, self._directions, names, self._routes),
            {},
        )
        await door.runner.setup()
        if context := self.deployment.tls:
            context.sni_callback = use_latest
            seconds = min(self.deployment.limits.handshake_time, REQUEST_SECONDS)
            tls = {"ssl": context, "ssl_handshake_timeout": seconds}
        server, endpoint = await listen(door.accept, endpoint, **tls)
        self._web = door, server
        self.urls.append(endpoint.url("https" if tls else "http"))
        self._signpost += f" The {'board' if self._routes else 'web port'} is at {self.urls[-1]}"

    async def _dial(self, address: Address) -> None:
        """A broker that is away is waited for, but one that refuses us is the operator's to see."""
        self._broker = broker = Broker(address)
        metrics.BROKER.set_function(lambda: broker.connected)
        self._mqtt = MqttListener(
            broker, self._admission.for_transport("mqtt"), lambda: [*self._service.bots]
        )
        self._mqtt.start()
        try:
            await broker.first_attempt()
        except TurnwireError as error:
            if error.code == Code.UNAUTHORIZED:
                raise
        self.urls.append(broker.name)


async def listen(
    accept: Callable[[], asyncio.Protocol], endpoint: Endpoint, **tls: Any
) -> tuple[asyncio.Server, Endpoint]:
    """The server, and where it really listens."""
    loop, (host, port, or_any_port) = asyncio.get_running_loop(), endpoint
    try:
        server = await loop.create_server(accept, host, port, backlog=4096, **tls)
    except (OSError, ValueError) as error:
        number = getattr(error, "errno", None) or 0
        if number == errno.EADDRINUSE and or_any_port:
            return await listen(accept, Endpoint(host, 0), **tls)
        cause = os.strerror(number).lower() if number > 0 else error
        message = f"cannot listen on port {port} of {host}: {cause}"
        raise TurnwireError(Code.BAD_ARGUMENT, message) from None
    return server, Endpoint(host, server.sockets[0].getsockname()[1])
