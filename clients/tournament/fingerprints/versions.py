"""Numbers the versions of each player and of the rules, and refuses unexpected changes."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from turnwire.clients.tournament.fingerprint import (
    IDENTITY,
    OUTPUT,
    Fingerprint,
    Part,
    describe_changes,
    with_outputs,
)
from turnwire.clients.tournament.fingerprints.files import file_stat
from turnwire.clients.tournament.fingerprints.players import identity, player_inputs
from turnwire.clients.tournament.plan import Plan
from turnwire.clients.tournament.results import RULES, PackedResult, Profile
from turnwire.clients.tournament.standings import Standings
from turnwire.clients.tournament.store.event_store import EventStore
from turnwire.protocol.errors import Code, TurnwireError

_ADVICE = (
    "Put back what was there, or name another file with --out, or give --accept-changes to go on "
    "with the versions kept apart. If a player writes the file itself, give it writes=FILE. "
    "No stored game is lost."
)


class Versions:
    """The versions that have played in an event. Each is numbered, from 1, at its first result."""

    def __init__(
        self, store: EventStore, plan: Plan, standings: Standings, *, accept: bool
    ) -> None:
        self._store = store
        self._names = {RULES: "the rules", **dict(enumerate(plan.names))}
        self._accept = accept
        self._known = defaultdict(list, store.versions() if store.begun else {})
        self._unsaved: set[int] = set()
        seats = [seat for seat, totals in enumerate(standings.totals) if totals.games]
        engines = store.engines if store.begun else []
        for seat in {*seats, *([RULES] if seats else [])} - self._known.keys():
            # These games were stored before fingerprints existed, with at most the engine's name.
            self._known[seat] = [{}]
            if 0 <= seat < len(engines):
                name = identity(plan.players[seat].spec, engines[seat].name)
                self._known[seat] = [{IDENTITY: name}]
            self._unsaved.add(seat)
        self._oldest = {seat: len(known) - 1 for seat, known in self._known.items()}
        """By seat, the index of the oldest version that may play. Going back is a change too."""

    @property
    def fingerprinted(self) -> set[int]:
        """The seats whose command and options are compared as parts of a fingerprint."""
        return {seat for seat, known in self._known.items() if known and is_complete(known[-1])}

    def require_unchanged(self, engines: Sequence[Profile], rules: Fingerprint) -> None:
        """Refuses to resume the event if a fingerprint has changed, unless changes are accepted."""
        found = {RULES: rules} | {seat: own.fingerprint or {} for seat, own in enumerate(engines)}
        if not self._accept and (listed := self._list_changes(found)):
            cause = f"{self._store.path} holds games of other versions:{listed}\n{_ADVICE}"
            raise TurnwireError(Code.BAD_ARGUMENT, cause)

    def assign(self, game: PackedResult) -> PackedResult:
        """Returns the game with the numbers of its versions in its result.

        Refuses a game that a new version played, unless changes are accepted.
        """
        result = game.result
        found = dict(zip((RULES, *result.fixture.seats), game.fingerprints, strict=True))
        if not self._accept and (listed := self._list_changes(found)):
            where = result.machine.partition(": ")[0]
            cause = f"game {result.number}, on {where}, is not stored, since another version played"
            raise TurnwireError(Code.BAD_ARGUMENT, f"{cause} it:{listed}\n{_ADVICE}")
        rules, *players = (self._number(*entry) for entry in found.items())
        self.save()
        return game._replace(result=result._replace(versions=tuple(players), rules=rules))

    def save(self) -> None:
        while self._unsaved:
            seat = self._unsaved.pop()
            self._store.set_versions(seat, self._known[seat])

    def _list_changes(self, found: dict[int, Fingerprint]) -> str:
        return "".join(
            f"\n  {self._names[seat]}: {change}"
            for seat, fingerprint in found.items()
            if self._known[seat] and self._index(seat, fingerprint) is None
            for change in known_changes(self._known[seat][-1], fingerprint)
        )

    def _index(self, seat: int, fingerprint: Fingerprint) -> int | None:
        known = self._known[seat]
        for index in range(self._oldest.get(seat, 0), len(known)):
            if known[index] == fingerprint or not known_changes(known[index], fingerprint):
                return index
        return None

    def _number(self, seat: int, fingerprint: Fingerprint) -> int:
        known = self._known[seat]
        if (index := self._index(seat, fingerprint)) is None:
            index = len(known)
            known.append(with_outputs(fingerprint, known[-1]) if known else fingerprint)
            self._unsaved.add(seat)
        elif (old := known[index]) != fingerprint:
            known[index] = with_outputs(old, fingerprint) if is_complete(old) else fingerprint
            self._unsaved |= {seat} if known[index] != old else set()
        return index + 1


def is_complete(fingerprint: Fingerprint) -> bool:
    """Returns False for the placeholder of games that were stored before fingerprints existed."""
    return bool(fingerprint.keys() - {IDENTITY})


def known_changes(old: Fingerprint, new: Fingerprint) -> list[str]:
    """Describes the changes, leaving out the parts that an incomplete `old` never recorded."""
    return describe_changes(old, new if is_complete(old) else {label: new[label] for label in old})


@contextmanager
def detect_exit_outputs(store: EventStore, plan: Plan) -> Iterator[None]:
    """Marks each player's data files that change within the block as outputs, in the store.

    This finds the files that programs write only as they exit, after their last game is stored.
    """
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
