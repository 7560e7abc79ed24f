"""The first steps of a match, which are taken before most of its code has been imported."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from typing import Any

from turnwire.clients.runners.process_runner import spare_processes
from turnwire.clients.tournament.config.request import EventRequest, PlayerRequest
from turnwire.clients.tournament.running import GAMES_PER_PROCESS
from turnwire.engine.support.system import usable_cores

_WORKER = "turnwire.clients.tournament.running.game_worker"


def request_for(specs: Sequence[str]) -> EventRequest:
    """Returns the request for these players. The first word may name an event's TOML file."""
    request = EventRequest()
    if specs and specs[0].lower().endswith(".toml") and not _is_spec(specs[0]):
        from turnwire.clients.tournament.config.toml_file import read_request

        request, specs = read_request(specs[0]), specs[1:]
    request.players += map(PlayerRequest, specs)
    return request


def _is_spec(word: str) -> bool:
    """Returns whether a word begins with a scheme, which is longer than a drive letter."""
    scheme, colon, _ = word.partition(":")
    return bool(colon) and scheme.isalpha() and len(scheme) > 1


def early_workers(values: Mapping[str, Any]) -> AbstractAsyncContextManager[None]:
    """Starts the worker processes that an event with these settings will most likely need."""
    bounds = values.get("concurrency") or 1, values.get("games", 0) // GAMES_PER_PROCESS
    count = min(*bounds, values.get("processes", len(usable_cores())))
    return spare_processes(0 if count < 2 or values.get("scheduler") else count, _WORKER)
