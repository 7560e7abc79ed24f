"""Reads the results of an event's or an arena's games, for a rating list."""

from collections.abc import Iterator
from pathlib import Path

from turnwire.clients.reports.rating_list.builds import Builds
from turnwire.clients.tournament.store.event_store import EventStore
from turnwire.engine.records.arena_reader import read_finished
from turnwire.engine.records.scan import GameResult, count_half_points


def event_games(builds: Builds, path: Path) -> Iterator[GameResult]:
    with EventStore.read(path) as store:
        repeats, ruleset = set(store.standings().left_out), store.plan.ruleset.partition(" ")[0]
        players = store.plan.names
        for result in store.results():
            colours, sides = tuple(result.players), result.contestants
            names = tuple(builds.name(path, players[seat], n) for seat, n, _ in sides)
            halves = count_half_points(colours, result.winner, result.reason)
            is_new = result.number not in repeats
            yield GameResult(colours, names, halves, hash(result.moves_hash), ruleset, is_new)


def arena_games(path: Path) -> Iterator[tuple[str | None, GameResult]]:
    """Yields each finished game with its ladder, or with None if the game was not rated."""
    for record, ladder, is_rated in read_finished(path):
        assert record.outcome
        colours, names = zip(*record.players.items(), strict=True)
        halves = count_half_points(colours, record.outcome.winner, record.outcome.reason)
        moves_hash, ruleset = hash((record.start, *record.moves)), record.ruleset.partition(" ")[0]
        yield ladder if is_rated else None, GameResult(colours, names, halves, moves_hash, ruleset)
