"""Describes the builds and the machines that played an event's games."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from turnwire.clients.reports.document.blocks import Block, Note, Section
from turnwire.clients.tournament.fingerprint import OUTPUT, Fingerprint
from turnwire.clients.tournament.fingerprints.versions import known_changes
from turnwire.clients.tournament.results import RULES
from turnwire.clients.tournament.standings import Standings
from turnwire.clients.tournament.store.event_store import EventStore

_SHOWN_DIGITS = 8
_MOST_SPANS = 40


class Provenance:
    def __init__(self, store: EventStore, standings: Standings) -> None:
        self._names = {**dict(enumerate(store.plan.names)), RULES: "The rules"}
        self._known = store.versions()
        self._games: dict[int, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
        """The numbers of the games, by seat and version."""
        self._machines = standings.machines
        has_changes = any(side.version > 1 or side.rules > 1 for side in standings.contestants)
        for result in store.results() if has_changes else ():
            self._games[RULES][result.rules].append(result.number)
            for seat, version, _ in result.contestants:
                self._games[seat][version].append(result.number)

    def versions(self) -> list[dict[str, Any]]:
        """Lists the versions of everything that has had several. The rules' `player` is None."""
        return [
            {
                "player": None if seat == RULES else name,
                "version": version,
                "games": sorted(games),
                "changes": self._changes(seat, version),
            }
            for seat, name in self._names.items()
            if max(self._games[seat], default=1) > 1
            for version, games in sorted(self._games[seat].items())
        ]

    def sections(self) -> Iterator[Section]:
        yield "Versions", self.version_lines()
        yield "Builds and machines", list(self._builds())

    def version_lines(self) -> list[Block]:
        lines: list[Block] = []
        for row in self.versions():
            changed = f" Since the version before, {'; '.join(row['changes'])}."
            line = f"{row['player'] or self._names[RULES]}, version {row['version']}: "
            lines.append(f"{line}{_spans(row['games'])}.{changed if row['changes'] else ''}")
        return lines

    def _changes(self, seat: int, version: int) -> list[str]:
        known = self._known.get(seat, [])
        return known_changes(*known[version - 2 : version]) if 1 < version <= len(known) else []

    def _builds(self) -> Iterator[Block]:
        lines = [
            f"{name}{f', version {number}' if len(known) > 1 else ''}: {files}."
            for seat, name in self._names.items()
            for known in [self._known.get(seat, [])]
            for number, fingerprint in enumerate(known, 1)
            if (files := _files(fingerprint))
        ]
        yield from lines
        if lines:
            yield Note("After each file come the first digits of a digest of its contents.")
        for machine, totals in self._machines.items():
            where = f"on {machine}" if machine else "before fingerprints were kept"
            yield f"{_spans(totals.numbers).capitalize()}: played {where}."


def _files(fingerprint: Fingerprint) -> str:
    described = (
        f"{os.path.basename(part.text) or label} "
        + (part.digest[:_SHOWN_DIGITS] if part.is_file else "(taken for its output, not compared)")
        for label, part in fingerprint.items()
        if part.is_file or part.digest == OUTPUT
    )
    return ", ".join(described)


def _spans(games: Sequence[int]) -> str:
    """Writes game numbers as ranges, such as `games 1-6, 9`."""
    spans = []
    for _, run in groupby(enumerate(sorted(games)), lambda entry: entry[1] - entry[0]):
        first, *rest = (number for _, number in run)
        spans.append(f"{first}-{rest[-1]}" if rest else str(first))
    more = f" and others, {len(games):,} in all" if len(spans) > _MOST_SPANS else ""
    return f"game{'s' * (len(games) > 1)} {', '.join(spans[:_MOST_SPANS])}{more}"
