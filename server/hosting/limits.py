"""The limits that an operator may set. Infinity stands for none."""

import os
from math import inf
from typing import NamedTuple

from turnwire.protocol.errors import Code, TurnwireError
from turnwire.protocol.options import Option
from turnwire.server.hosting.metrics import REFUSALS

_YEAR = 366 * 86400
_BOUNDED_OPTIONS = {"hash": "memory", "memory": "memory", "threads": "threads", "cores": "threads"}
_BOUNDED_OPTIONS |= {"usi_hash": "memory", "hashsize": "memory"}


class HostLimits(NamedTuple):
    """For the whole host. Times are in seconds."""

    connections: float = 1024
    connections_per_address: float = 64
    handshake_time: float = 10
    """From connecting to the first command past TLS and `auth`."""
    idle_time: float = 1800
    command_rate: float = 5000
    """Commands a second on one connection, and so also the longest burst."""
    resume_time: float = 600
    drain_time: float = 10
    resume_memory: float = 64
    """MiB for all the games that wait to be resumed."""


class BotLimits(NamedTuple):
    search_time: float = 60
    memory: float = 256
    """MiB for the tables of one search."""
    threads: float = 1
    processes: float = 4
    """Copies of a program that may run at once."""


ARENA_HOST_LIMITS = HostLimits(connections=8192, connections_per_address=256)
"""Each open page takes two."""
SERVE_HOST_LIMITS = HostLimits(16384, 16384, inf, inf, inf, drain_time=3)
"""For `serve`, whose clients are mostly its operator's own."""
SERVE_BOT_LIMITS = BotLimits(inf, 512, max(os.cpu_count() or 1, 4), 16)
"""Even so, no client may ask for all of the memory."""


def limit_option(field: str) -> Option:
    """How a field is written in a host's file."""
    key = field.replace("_", "-")
    if key.endswith("-time"):
        return Option(key, "float", minimum=0.01, maximum=_YEAR)
    return Option(key, "int", minimum=1, maximum=10**9)


def bounding_field(option: str) -> str | None:
    """The field of `BotLimits` that bounds an engine's option, by its UCI or CECP name."""
    return _BOUNDED_OPTIONS.get(option.strip().lower())


def stated(limits: HostLimits | BotLimits) -> dict[str, float]:
    """The limits that are set, by their keys."""
    fields = limits._asdict().items()
    return {limit_option(field).name: value for field, value in fields if value < inf}


def refusal(key: str, message: str) -> TurnwireError:
    """The error that enforces a limit. It is counted."""
    REFUSALS.labels(key).inc()
    return TurnwireError(Code.LIMIT, message)
