"""The command of a spec: which program it runs, where, and what to call that."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from turnwire.engine.players.foreign.traffic import Transcript


class Launch(NamedTuple):
    """How a program is run, beyond its command."""

    folder: str | None = None
    environment: Mapping[str, str] = MappingProxyType({})
    """Added to ours."""
    transcript: Transcript | None = None


class Launched:
    """An engine that is a program. Its owner may set `launch` before opening it."""

    launch = Launch()
