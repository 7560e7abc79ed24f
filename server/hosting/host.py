"""A running host, which opens its listeners, applies new settings, and drains at the end."""

import asyncio
import errno
import logging
import os
import ssl
from collections.abc import Callable, Sequence
from typing import Any
from weakref import WeakSet

from aiohttp import web
from msgspec.structs import replace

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
from turnwire.server.hosting.deployment import Deployment, Endpoint, Listeners
from turnwire.server.hosting.program_pool import ProgramPool
from turnwire.server.hosting.sockets import REQUEST_SECONDS
from turnwire.server.hosting.web import Routes, WebListener
from turnwire.server.service import Service
from turnwire.server.transports.mqtt import MqttListener
from turnwire.server.transports.tcp import TcpClient

_SPARE_DESCRIPTORS = 512
"""File descriptors kept for engines, the web port's pages, and clients that are being rejected."""
_LAST_ANSWER_SECONDS = 3.0
"""How long searches have to answer after the drain time. They may be loading a network."""

log = logging.getLogger(__name__)


class Host:
    def __init__(self, deployment: Deployment, routes: Routes | None = None) -> None:
        """`routes` adds pages to the web port."""
        self.urls: list[str] = []
        """The addresses at which clients find the host, once it has started."""
        self.deployment = deployment
        self._routes = routes
        self._service = Service([])
        self._admission = Admission(self._service, deployment.limits)
        self._bots: list[HostedBot] = []
        self._pools: WeakSet[ProgramPool] = WeakSet()  # including those of replaced bots
        self._closing = Control()
        self._tcp: asyncio.Server | None = None
        self._web: tuple[WebListener, asyncio.Server] | None = None
        self._mqtt: MqttListener | None = None
        self._broker: Broker | None = None
        self._http_reply = "This port speaks the Turnwire protocol, not HTTP."

    async def start(self) -> None:
        """Starts the bots and the listeners. `close` must be called even if this fails."""
        POOL.share()
        return_big_blocks()
        await self.apply(self.deployment)
        listeners = self.deployment.listeners
        if listeners.tcp:
            await self._open_tcp(listeners.tcp)
        if listeners.web:
            await self._open_web(listeners.web, listeners)
        if listeners.broker:
            await self._connect_to_broker(listeners.broker)
        log.info("started", extra={"version": VERSION, "urls": self.urls})

    async def apply(self, deployment: Deployment) -> None:
        """Applies all of a deployment, or none of it. Open sessions keep their present bots."""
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
        room = max(descriptors - _SPARE_DESCRIPTORS, descriptors // 2)
        limits = replace(deployment.limits, connections=min(deployment.limits.connections, room))
        self._admission.set_limits(limits)
        service.bots, service.token = {bot.name: bot for bot in bots}, deployment.token
        service.resumable.resume_seconds = limits.resume_time
        service.resumable.max_parked = limits.connections
        service.resumable.max_per_address = limits.connections_per_address
        service.resumable.max_bytes = limits.resume_memory * 2**20
        self._admission.dismiss_withdrawn()
        if self._mqtt:
            self._mqtt.advertise()

    async def drain(self) -> None:
        """Takes no more input, and answers what has been read, for at most the drain time."""
        log.info("draining", extra={"connections": len(self._admission.connections)})
        self._admission.draining = True
        if self._tcp:
            self._tcp.close()
        if self._mqtt:
            self._mqtt.withdraw()
        for connection in list(self._admission.connections):
            connection.drain()
        await self._admission.wait_until_empty(self.deployment.limits.drain_time)
        self._closing.stop()
        await self._admission.wait_until_empty(_LAST_ANSWER_SECONDS)

    async def close(self) -> None:
        """Drops every remaining client, and ends every engine."""
        if self._tcp:
            self._tcp.close()
        await self._admission.close()
        closing = [pool.close() for pool in self._pools]
        if self._mqtt:
            closing.append(self._mqtt.close())
        if self._web:
            listener, server = self._web
            server.close()
            closing.append(listener.runner.cleanup())
        await asyncio.gather(*closing)

    async def _prepare(self, plans: Sequence[BotPlan]) -> list[HostedBot]:
        """Returns a bot for each plan, reusing the running bots whose plans are unchanged."""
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

    def _add_routes(self, app: web.Application) -> None:
        app.router.add_get("/health", self._report_health)
        app.router.add_get("/connect.json", self._report_connect_info)
        if self._routes:
            self._routes(app)

    async def _report_health(self, request: web.Request) -> web.Response:
        draining, no_broker = self._admission.draining, self._broker and not self._broker.connected
        status = "draining" if draining else "no-broker" if no_broker else "ok"
        health = {"status": status, "connections": len(self._admission.connections)}
        return web.json_response(health, status=503 if draining else 200)

    async def _report_connect_info(self, request: web.Request) -> web.Response:
        """Tells a GUI how to connect. The port is null if the host does not listen on TCP."""
        port = self._tcp.sockets[0].getsockname()[1] if self._tcp and self._tcp.sockets else None
        scheme, token = "tls" if self.deployment.tls else "tcp", bool(self.deployment.token)
        return web.json_response({"scheme": scheme, "port": port, "token": token})

    def _accept_tcp(self) -> asyncio.Protocol:
        admit = self._admission.for_transport("tcp")
        return TcpClient(admit, self.deployment.tls, lambda: self._http_reply)

    async def _open_tcp(self, endpoint: Endpoint) -> None:
        self._tcp, endpoint = await listen(self._accept_tcp, endpoint)
        self.urls.append(endpoint.url("tls" if self.deployment.tls else "tcp"))

    async def _open_web(self, endpoint: Endpoint, listeners: Listeners) -> None:
        def use_latest_certificate(socket: ssl.SSLObject, *_: object) -> None:
            socket.context = self.deployment.tls or socket.context

        listener = WebListener(self._admission, [endpoint.host, *listeners.web_names])
        self._add_routes(listener.app)
        await listener.runner.setup()
        tls = {}
        if context := self.deployment.tls:
            context.sni_callback = use_latest_certificate
            seconds = min(self.deployment.limits.handshake_time, REQUEST_SECONDS)
            tls = {"ssl": context, "ssl_handshake_timeout": seconds}
        server, endpoint = await listen(listener.accept, endpoint, listeners.any_web_port, **tls)
        self._web = listener, server
        self.urls.append(endpoint.url("https" if tls else "http"))
        self._http_reply += f" The {'board' if self._routes else 'web port'} is at {self.urls[-1]}"

    async def _connect_to_broker(self, address: Address) -> None:
        """Starts MQTT. An unreachable broker is retried, but a refusal raises an error."""
        self._broker = broker = Broker(address)
        metrics.BROKER.set_function(lambda: broker.connected)
        admit = self._admission.for_transport("mqtt")
        self._mqtt = MqttListener(broker, admit, lambda: [*self._service.bots])
        self._mqtt.start()
        try:
            await broker.first_attempt()
        except TurnwireError as error:
            if error.code == Code.UNAUTHORIZED:
                raise
        self.urls.append(broker.name)


async def listen(
    accept: Callable[[], asyncio.Protocol], endpoint: Endpoint, any_port: bool = False, **tls: Any
) -> tuple[asyncio.Server, Endpoint]:
    """Starts a server, and returns it with the endpoint on which it really listens."""
    loop, host, port = asyncio.get_running_loop(), endpoint.host, endpoint.port
    try:
        server = await loop.create_server(accept, host, port, backlog=4096, **tls)
    except (OSError, ValueError) as error:
        number = getattr(error, "errno", None) or 0
        if number == errno.EADDRINUSE and any_port:
            return await listen(accept, Endpoint(host, 0), **tls)
        cause = os.strerror(number).lower() if number > 0 else error
        message = f"cannot listen on port {port} of {host}: {cause}"
        raise TurnwireError(Code.BAD_ARGUMENT, message) from None
    return server, Endpoint(host, server.sockets[0].getsockname()[1])
