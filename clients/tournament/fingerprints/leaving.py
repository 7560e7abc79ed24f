"""The files that programs write only as they quit, when no game is left to tell of them."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from turnwire.clients.tournament.fingerprint import OUTPUT, Part, with_outputs
from turnwire.clients.tournament.fingerprints.files import stamp_of
from turnwire.clients.tournament.fingerprints.players import player_inputs
from turnwire.clients.tournament.plan import Plan
from turnwire.clients.tournament.store.event_store import EventStore


@contextmanager
def noting_outputs(store: EventStore, plan: Plan) -> Iterator[None]:
    """Take each file of data that changes within the block for an output of its player."""
    watched = [
        (seat, given, stamp_of(given.path))
        for seat, player in enumerate(plan.players)
        for given in player_inputs(player, os.path.expanduser(str(player.words.get("dir", ""))))
        if given.path
    ]
    yield
    for seat, given, stamp in watched:
        is_written = stamp_of(given.path) != stamp and not given.is_code
        if is_written and store.is_running and (known := store.versions().get(seat)):
            output = {given.label: Part(given.text, OUTPUT)}
            store.set_versions(seat, [with_outputs(own, output) for own in known])
