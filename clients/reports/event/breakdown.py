"""Breaks an event's games down by colour, by opening, by length and by time used."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import accumulate

from turnwire.clients.reports.document.blocks import Block, Note, TextTable
from turnwire.clients.reports.formatting import duration, plural
from turnwire.clients.reports.sides import SideNamer
from turnwire.clients.tournament.results import VOID_REASON
from turnwire.clients.tournament.store.event_store import EventStore

_SHOWN_OPENINGS = 20
Score = Counter[str]
"""The games that were won (`+`), drawn (`=`) and lost (`-`)."""


@dataclass
class _TimeUsed:
    moves: int = 0
    seconds: float = 0.0
    longest: float = 0.0


class Breakdown:
    def __init__(self, store: EventStore, names: list[str]) -> None:
        """Reads every game. The tables list the players in the order of `names`."""
        self._names = names
        self._colours: dict[str, dict[str, Score]] = defaultdict(lambda: defaultdict(Counter))
        self._openings: dict[str, Score] = defaultdict(Counter)
        self._lengths: Counter[int] = Counter()
        self._times: dict[str, _TimeUsed] = defaultdict(_TimeUsed)
        for result, times in store.times():
            if result.reason == VOID_REASON:
                continue
            self._lengths[result.plies] += 1
            for place, (colour, name) in enumerate(result.players.items()):
                outcome = "=" if not result.winner else "+" if result.winner == colour else "-"
                self._colours[colour][name][outcome] += 1
                self._openings[result.opening][outcome] += place == 0
            for colour, (moves, seconds, longest) in times.items():
                own = self._times[result.players[colour]]
                own.moves, own.seconds = own.moves + moves, own.seconds + seconds
                own.longest = max(own.longest, longest)

    def by_colour(self, side: SideNamer) -> list[Block]:
        rows = [
            [name, *(_wdl(own[name]) for own in self._colours.values())] for name in self._names
        ]
        headings = ["Player", *(f"As {side(colour)}" for colour in self._colours)]
        return [TextTable(headings, rows), Note("Games won (+), drawn (=) and lost (-).")]

    def by_opening(self, side: SideNamer) -> list[Block]:
        def bias(opening: str) -> tuple[int, int]:
            score = self._openings[opening]
            return abs(score["+"] - score["-"]), score.total()

        colour = next(iter(self._colours))
        shown = sorted(self._openings, key=bias, reverse=True)[:_SHOWN_OPENINGS]
        rows = [[line or "The usual start", _wdl(self._openings[line])] for line in shown]
        note = f"{plural(len(self._openings), 'opening')}, the most one-sided first"
        note += f"; {len(shown)} are shown." if len(shown) < len(self._openings) else "."
        return [TextTable(["Opening", f"For {side(colour)}"], rows), Note(note)]

    def lengths(self) -> list[Block]:
        lengths, games = sorted(self._lengths), self._lengths.total()
        so_far = zip(lengths, accumulate(map(self._lengths.__getitem__, lengths)), strict=True)
        median = next(length for length, count in so_far if 2 * count >= games)
        mean = sum(length * count for length, count in self._lengths.items()) / games
        return [
            f"Games ran from {lengths[0]} to {lengths[-1]} plies: {mean:.1f} on average, and half "
            f"of them {median} or fewer.",
            Note("A ply is one move by one player. Those of the opening count."),
        ]

    def time_used(self) -> list[Block]:
        rows = [
            [name, *map(duration, (own.seconds, own.seconds / own.moves, own.longest))]
            for name in self._names
            if (own := self._times.get(name))
        ]
        return [TextTable(["Player", "In all", "A move", "Longest"], rows)] if rows else []


def _wdl(score: Score) -> str:
    return " ".join(f"{outcome}{score[outcome]}" for outcome in "+=-")
