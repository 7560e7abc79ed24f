"""Programs that drive engines. This package exports the public Python client."""

from turnwire.clients.blocking import BlockingClient
from turnwire.clients.client import Client

__all__ = ["BlockingClient", "Client"]
