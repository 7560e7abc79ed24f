"""Admits the clients of every transport, and holds them to the host's limits."""

from __future__ import annotations

import asyncio
import gc
import ipaddress
import logging
import time
from collections import Counter
from collections.abc import Callable
from math import inf

from turnwire.engine.support.system import trim_heap
from turnwire.protocol.errors import Code, TurnwireError
from turnwire.server.connection import Connection
from turnwire.server.hosting import metrics
from turnwire.server.hosting.bots import HostedBot
from turnwire.server.hosting.limits import HostLimits, refusal
from turnwire.server.hosting.rate_limit import take_token
from turnwire.server.service import Service
from turnwire.server.session import Session
from turnwire.server.transports import AbortableTransport, Admit

_DIALECT_SECONDS = 0.5
"""How long a rejected client has to show its dialect, so that the error can be sent in it."""
_MOST_REJECTED = 128
"""Beyond this many rejected clients at once, the error is sent as text without that wait."""
_LINGER_SECONDS = 30.0
"""How long a client has to read what was written before its connection closed."""
_IDLE_SECONDS = 32.0
"""After this long with no client, even lingering sockets are gone, and memory is given back."""
_SHUTTING_DOWN = "the server is shutting down"

log = logging.getLogger(__name__)


class Admission:
    """Counts a host's connections, and rejects those that would pass a limit."""

    def __init__(self, service: Service, limits: HostLimits) -> None:
        self.service = service
        self.limits = limits
        self.connections: set[AdmittedConnection] = set()
        self.draining = False
        self.commands = 0
        """The commands admitted since `/metrics` last took the count. A metric is slow to raise."""
        self._by_address: Counter[str] = Counter()
        self._rejected: set[Connection] = set()
        self._unreleased: set[asyncio.Future[None]] = set()
        self._idle_timer: asyncio.TimerHandle | None = None

    def for_transport(self, transport: str) -> Admit:
        """Returns the function that a transport calls with each new client."""
        return lambda wire, address: self._admit(wire, address, transport)

    def set_limits(self, limits: HostLimits) -> None:
        self.limits = limits
        for connection in list(self.connections):
            connection.check_timeouts()

    def dismiss_withdrawn(self) -> None:
        """Closes the sessions whose tokens are no longer valid."""
        tokens = {connection.session.token for connection in self.connections}
        withdrawn = {token for token in tokens if token and not self.service.admits(token)}
        for connection in [one for one in self.connections if one.session.token in withdrawn]:
            connection.dismiss(TurnwireError(Code.UNAUTHORIZED, "the token has been withdrawn"))

    async def wait_until_empty(self, seconds: float | None) -> None:
        """Waits, for at most this long, until every client has gone and released its engine."""
        if self._unreleased:
            await asyncio.wait(self._unreleased, timeout=seconds)

    async def close(self) -> None:
        self.draining = True
        for connection in list(self.connections):
            connection.dismiss(TurnwireError(Code.LIMIT, _SHUTTING_DOWN))
        await self.wait_until_empty(None)

    def _admit(self, wire: AbortableTransport, address: str, transport: str) -> Connection:
        network, who = _network(address), {"transport": transport, "address": address}
        if error := self._refusal(network):
            log.warning("turned away", extra=who | {"cause": error.message})
            wait = _DIALECT_SECONDS if len(self._rejected) < _MOST_REJECTED else 0.0
            rejected = _RejectedConnection(Session(self.service), wire, error, wait)
            self._rejected.add(rejected)
            rejected.closed.add_done_callback(lambda _: self._rejected.remove(rejected))
            return rejected

        def leave() -> None:
            self.connections.remove(connection)
            self._by_address[network] -= 1
            if not self._by_address[network]:
                del self._by_address[network]
            metrics.CONNECTIONS.labels(transport).dec()
            log.info("disconnected", extra=who | connection.summary())
            if not self.connections:
                loop = asyncio.get_running_loop()
                self._idle_timer = loop.call_later(_IDLE_SECONDS, _release_memory)

        if self._idle_timer:
            self._idle_timer.cancel()
        connection = AdmittedConnection(self, wire, leave)
        connection.session.address = network
        self.connections.add(connection)
        self._unreleased.add(connection.closed)
        connection.closed.add_done_callback(self._unreleased.remove)
        self._by_address[network] += 1
        metrics.CONNECTIONS.labels(transport).inc()
        metrics.ACCEPTED.labels(transport).inc()
        log.info("connected", extra=who)
        connection.check_timeouts()
        return connection

    def _refusal(self, network: str) -> TurnwireError | None:
        total, each = self.limits.connections, self.limits.connections_per_address
        if self.draining:
            return TurnwireError(Code.LIMIT, _SHUTTING_DOWN)
        if len(self.connections) >= total:
            return refusal("connections", f"too many connections: the limit is {total:g}")
        if self._by_address[network] >= each:
            message = f"too many connections from your address: the limit is {each:g}"
            return refusal("connections-per-address", message)
        return None


class AdmittedConnection(Connection):
    """A connection that is closed if it is idle, and whose commands are refused if it floods."""

    def __init__(
        self, admission: Admission, wire: AbortableTransport, on_leave: Callable[[], None]
    ) -> None:
        super().__init__(Session(admission.service), wire)
        self._admission = admission
        self._abort = wire.abort
        self._on_leave: Callable[[], None] | None = on_leave
        self._opened = self._bucket_full_at = time.monotonic()
        self._commands = 0
        self._cause: str | None = None
        self._timer: asyncio.TimerHandle | None = None

    def admit(self) -> None:
        now, rate = time.monotonic(), self._admission.limits.command_rate
        if rate:
            full_at, wait = take_token(self._bucket_full_at, now, rate, 1)
            if wait:
                raise refusal("command-rate", f"too many commands: the limit is {rate:g} a second")
            self._bucket_full_at = full_at
        self.last_active = now
        self._commands += 1
        self._admission.commands += 1

    def close(self) -> None:
        on_leave, self._on_leave = self._on_leave, None
        if on_leave:
            if self._timer:
                self._timer.cancel()
            on_leave()
            asyncio.get_running_loop().call_later(_LINGER_SECONDS, self._abort)
            super().close()

    def dismiss(self, error: TurnwireError) -> None:
        """Tells the client why it must go, and closes the connection."""
        self._cause = error.message
        self.announce(error)
        self.close()

    def summary(self) -> dict[str, object]:
        return {
            "bot": self.session.bot.name,
            "authorized": self.session.authorized,
            "commands": self._commands,
            "seconds": round(time.monotonic() - self._opened, 3),
        } | ({"cause": self._cause} if self._cause else {})

    def check_timeouts(self) -> None:
        """Closes the connection if it is overdue, or else sets a timer for when it could be."""
        if self._timer:
            self._timer.cancel()
        now, limits = time.monotonic(), self._admission.limits
        has_shaken_hands = self.session.authorized and self._commands
        handshake_left = inf if has_shaken_hands else self._opened + limits.handshake_time - now
        idle_left = self.last_active + limits.idle_time + self._search_allowance() - now
        if handshake_left <= 0:
            wanted = "command" if self.session.authorized else "auth"
            message = f"no {wanted} within the handshake time of {limits.handshake_time:g} s"
            self.dismiss(refusal("handshake-time", message))
        elif idle_left <= 0:
            self.dismiss(refusal("idle-time", f"idle for more than {limits.idle_time:g} s"))
        elif (wait := min(handshake_left, idle_left, limits.idle_time)) < inf:
            self._timer = asyncio.get_running_loop().call_later(wait + 0.001, self.check_timeouts)

    def _search_allowance(self) -> float:
        """Returns the extra idle time for a client that awaits a search and reads its replies."""
        bot = self.session.bot
        waiting = self.frontend.busy and self.writable
        return bot.limits.search_time if waiting and isinstance(bot, HostedBot) else 0.0


class _RejectedConnection(Connection):
    """A connection that answers its first command with an error, and then closes."""

    def __init__(
        self, session: Session, wire: AbortableTransport, error: TurnwireError, wait: float
    ) -> None:
        super().__init__(session, wire)
        self._error = error
        self._told = False
        loop = asyncio.get_running_loop()
        loop.call_later(wait, self.close)
        loop.call_later(wait + _DIALECT_SECONDS, wire.abort)

    def admit(self) -> None:
        self._told, self.writable = True, False
        asyncio.get_running_loop().call_soon(self.close)
        raise TurnwireError(self._error.code, self._error.message)

    def close(self) -> None:
        if not self._told:
            self._told = True
            self.announce(self._error)
        super().close()


def _release_memory() -> None:
    """Collects garbage, which an idle process never does because it allocates nothing."""
    gc.collect()
    trim_heap()


def address_of(transport: asyncio.BaseTransport | None) -> str:
    """Returns the address against whose limits a socket counts."""
    peer = transport and transport.get_extra_info("peername")
    return _network(peer[0] if peer else "")


def _network(address: str) -> str:
    """Returns what counts as one address. An IPv6 subscriber has a whole /64."""
    if ":" not in address:
        return address
    try:
        ip = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(ip.ipv4_mapped or ipaddress.IPv6Network((int(ip), 64), strict=False))
