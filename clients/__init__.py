"""Programs that drive engines. The names here are the public Python client."""

from turnwire.clients.blocking import BlockingClient
from turnwire.clients.client import Client

__all__ = ["BlockingClient", "Client"]
