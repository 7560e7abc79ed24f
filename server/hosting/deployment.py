"""All that an operator decides, whether by a file or by flags."""

import ipaddress
import ssl
from collections.abc import Sequence
from typing import NamedTuple

from turnwire.engine.support.address import DEFAULT_PORTS, Address
from turnwire.server.hosting.bots import BotPlan
from turnwire.server.hosting.limits import HostLimits

LOOPBACK = "127.0.0.1"
TCP_PORT = DEFAULT_PORTS["tcp"]
WEB_PORT = TCP_PORT + 1


class Endpoint(NamedTuple):
    host: str
    port: int
    or_any_port: bool = False
    """Whether a free port will do, if this one is taken."""

    def url(self, scheme: str) -> str:
        return str(Address(scheme, self.host, self.port, "", {}))


class Listeners(NamedTuple):
    """The ways in. Only a restart changes them."""

    tcp: Endpoint | None = None
    web: Endpoint | None = None
    broker: Address | None = None
    web_names: tuple[str, ...] = ()
    """Host names by which browsers may reach the web port, beyond addresses and `localhost`."""

    def beyond_loopback(self) -> list[str]:
        """The names of those that other machines may reach."""
        listeners = {"tcp": self.tcp, "web": self.web, "mqtt": self.broker}
        return [name for name, door in listeners.items() if door and not is_loopback(door.host)]


class Deployment(NamedTuple):
    bots: Sequence[BotPlan]
    listeners: Listeners
    limits: HostLimits = HostLimits()
    token: str | None = None
    """One token, or several, one a line."""
    tls: ssl.SSLContext | None = None

    def __repr__(self) -> str:
        return f"Deployment({self.bots}, {self.listeners})"  # never the token


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
