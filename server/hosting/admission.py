"""Every client of every transport comes in here, and is held to the host's limits."""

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
from turnwire.server.service import Service
from turnwire.server.session import Session
from turnwire.server.transports import AbortableTransport, Admit

_DIALECT_SECONDS = 0.5
"""How long a client that is turned away has to show its dialect, and be told in it."""
_MOST_TURNED_AWAY = 128
"""Beyond this many at once, they are told in text without that wait."""
_LINGER_SECONDS = 30.0
"""How long a client has to read what was written before its connection closed."""
_REST_SECONDS = 32.0
"""After this long with no guest, even the lingering are gone, and memory is given back."""
_SHUTTING_DOWN = "the server is shutting down"

log = logging.getLogger(__name__)


class Admission:
    def __init__(self, service: Service, limits: HostLimits) -> None:
        self.service = service
        self.limits = limits
        self.connections: set[AdmittedConnection] = set()
        self.draining = False
        self._by_address: Counter[str] = Counter()
        self._turned_away: set[Connection] = set()
        self._unreleased: set[asyncio.Future[None]] = set()
        self._resting: asyncio.TimerHandle | None = None

    def for_transport(self, transport: str) -> Admit:
        return lambda wire, address: self._admit(wire, address, transport)

    def set_limits(self, limits: HostLimits) -> None:
        self.limits = limits
        for guest in self.connections:
            guest.watch()

    def dismiss_withdrawn(self) -> None:
        """Close the sessions whose tokens no longer admit."""
        tokens = {guest.session.token for guest in self.connections}
        withdrawn = {token for token in tokens if token and not self.service.admits(token)}
        for guest in [guest for guest in self.connections if guest.session.token in withdrawn]:
            guest.dismiss(TurnwireError(Code.UNAUTHORIZED, "the token has been withdrawn"))

    async def emptied(self, seconds: float | None) -> None:
        """Wait, at most this long, until every guest has gone and released its engine."""
        if self._unreleased:
            await asyncio.wait(self._unreleased, timeout=seconds)

    async def close(self) -> None:
        self.draining = True
        for guest in list(self.connections):
            guest.dismiss(TurnwireError(Code.LIMIT, _SHUTTING_DOWN))
        await self.emptied(None)

    def _admit(self, wire: AbortableTransport, address: str, transport: str) -> Connection:
        network, who = _network(address), {"transport": transport, "address": address}
        if error := self._refusal(network):
            log.warning("turned away", extra=who | {"cause": error.message})
            wait = _DIALECT_SECONDS if len(self._turned_away) < _MOST_TURNED_AWAY else 0.0
            unwanted = _TurnedAway(Session(self.service), wire, error, wait)
            self._turned_away.add(unwanted)
            unwanted.closed.add_done_callback(lambda _: self._turned_away.remove(unwanted))
            return unwanted

        def leave() -> None:
            self.connections.remove(guest)
            self._by_address[network] -= 1
            if not self._by_address[network]:
                del self._by_address[network]
            metrics.CONNECTIONS.labels(transport).dec()
            log.info("disconnected", extra=who | guest.summary())
            if not self.connections:
                self._resting = asyncio.get_running_loop().call_later(_REST_SECONDS, _tidy)

        if self._resting:
            self._resting.cancel()
        guest = AdmittedConnection(self, wire, leave)
        guest.session.address = network
        self.connections.add(guest)
        self._unreleased.add(guest.closed)
        guest.closed.add_done_callback(self._unreleased.remove)
        self._by_address[network] += 1
        metrics.CONNECTIONS.labels(transport).inc()
        metrics.ACCEPTED.labels(transport).inc()
        log.info("connected", extra=who)
        guest.watch()
        return guest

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
    """A connection that was let in. It is closed if it dawdles, and refused if it floods."""

    def __init__(
        self, admission: Admission, wire: AbortableTransport, on_leave: Callable[[], None]
    ) -> None:
        super().__init__(Session(admission.service), wire)
        self._admission = admission
        self._abort = wire.abort
        self._on_leave: Callable[[], None] | None = on_leave
        self._opened = self._active = self._refilled = time.monotonic()
        self._allowance = admission.limits.command_rate
        self._commands = 0
        self._cause: str | None = None
        self._timer: asyncio.TimerHandle | None = None

    def admit(self) -> None:
        now, rate = time.monotonic(), self._admission.limits.command_rate
        if rate < inf:
            self._allowance = min(self._allowance + (now - self._refilled) * rate, rate)
            self._refilled = now
            if self._allowance < 1:
                raise refusal("command-rate", f"too many commands: the limit is {rate:g} a second")
            self._allowance -= 1
        self._active = now
        self._commands += 1
        metrics.COMMANDS.inc()

    def write(self, data: bytes) -> None:
        self._active = time.monotonic()
        super().write(data)

    def close(self) -> None:
        on_leave, self._on_leave = self._on_leave, None
        if on_leave:
            if self._timer:
                self._timer.cancel()
            on_leave()
            asyncio.get_running_loop().call_later(_LINGER_SECONDS, self._abort)
            super().close()

    def dismiss(self, error: TurnwireError) -> None:
        """Close, and tell the client why."""
        self._cause = error.message
        self.frontend.announce(error)
        self.close()

    def summary(self) -> dict[str, object]:
        return {
            "bot": self.session.bot.name,
            "authorized": self.session.authorized,
            "commands": self._commands,
            "seconds": round(time.monotonic() - self._opened, 3),
        } | ({"cause": self._cause} if self._cause else {})

    def watch(self) -> None:
        """Close it if it is overdue, or else look again when it first could be."""
        if self._timer:
            self._timer.cancel()
        now, limits = time.monotonic(), self._admission.limits
        greeted = self.session.authorized and self._commands
        handshake_left = inf if greeted else self._opened + limits.handshake_time - now
        idle_left = self._active + limits.idle_time + self._search_allowance() - now
        if handshake_left <= 0:
            wanted = "command" if self.session.authorized else "auth"
            message = f"no {wanted} within the handshake time of {limits.handshake_time:g} s"
            self.dismiss(refusal("handshake-time", message))
        elif idle_left <= 0:
            self.dismiss(refusal("idle-time", f"idle for more than {limits.idle_time:g} s"))
        elif (wait := min(handshake_left, idle_left, limits.idle_time)) < inf:
            self._timer = asyncio.get_running_loop().call_later(wait + 0.001, self.watch)

    def _search_allowance(self) -> float:
        """A client that awaits a search is not idle, but one that reads no replies is."""
        bot = self.session.bot
        waiting = self.frontend.busy and self.writable
        return bot.limits.search_time if waiting and isinstance(bot, HostedBot) else 0.0


class _TurnedAway(Connection):
    """Refuses its first command, and closes."""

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
            self.frontend.announce(self._error)
        super().close()


def _tidy() -> None:
    """An idle process allocates nothing, and so would never collect its garbage."""
    gc.collect()
    trim_heap()


def address_of(transport: asyncio.BaseTransport | None) -> str:
    """Whose limits a socket counts against."""
    peer = transport and transport.get_extra_info("peername")
    return _network(peer[0] if peer else "")


def _network(address: str) -> str:
    """What counts as one address: an IPv6 subscriber has a whole /64."""
    if ":" not in address:
        return address
    try:
        ip = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(ip.ipv4_mapped or ipaddress.IPv6Network((int(ip), 64), strict=False))
