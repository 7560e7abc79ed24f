"""Detects the files that programs write only as they exit, after their last game is stored."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from turnwire.clients.tournament.fingerprint import OUTPUT, Part, with_outputs
from turnwire.clients.tournament.fingerprints.files import file_stat
from turnwire.clients.tournament.fingerprints.players import player_inputs
from turnwire.clients.tournament.plan import Plan
from turnwire.clients.tournament.store.event_store import EventStore


@contextmanager
def detect_exit_outputs(store: EventStore, plan: Plan) -> Iterator[None]:
    """Marks each player's data files that change within the block as outputs, in the store."""
    watched = [
        (seat, given, file_stat(given.path))
        for seat, player in enumerate(plan.players)
        for given in player_inputs(player, os.path.expanduser(str(player.words.get("dir", ""))))
        if given.path
    ]
    yield
    for seat, given, status in watched:
        is_written = file_stat(given.path) != status and not given.is_code
        if is_written and store.is_running and (known := store.versions().get(seat)):
            output = {given.label: Part(given.text, OUTPUT)}
            store.set_versions(seat, [with_outputs(own, output) for own in known])
