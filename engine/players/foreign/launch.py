"""How an engine's program is started, beyond its command."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from turnwire.engine.players.foreign.traffic import Transcript


class Launch(NamedTuple):
    """The working folder, environment and transcript of a program."""

    folder: str | None = None
    environment: Mapping[str, str] = MappingProxyType({})
    """The variables that are added to our own."""
    transcript: Transcript | None = None


class Launched:
    """A mixin for an engine that is a program. Its owner may set `launch` before opening it."""

    launch = Launch()
