"""Ratings for any number of named players."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple


class Rating(NamedTuple):
    elo: float
    """The rating relative to the mean of the player's group."""
    error95: float | None
    """The error bar, or None for a player with no games."""
    group: int
    """The number, from 0, of the set of players that games connect. Only their ratings compare."""


def ratings(
    results: Mapping[tuple[str, str], Sequence[int]], players: Iterable[str] = ()
) -> dict[str, Rating]:
    """Returns ratings, best first, from each pairing's wins, draws and losses.

    The counts are those of the pairing's first player, and a pairing may be given in both orders.
    If a clean sweep would make a rating infinite, one draw is added to the pairings that cause it.
    """
    # numpy is slow to import, and a match of two players does not need it.
    from turnwire.engine.ratings.likelihood import fit

    names = dict.fromkeys([*players, *(name for pair in results for name in pair)])
    places = {name: place for place, name in enumerate(names)}
    rows = [(places[a], places[b], *counts) for (a, b), counts in results.items()]
    elos, errors, groups, *_ = fit(len(names), rows, advantage=False)
    rated = zip(names, map(Rating, elos, errors, groups), strict=True)
    return dict(sorted(rated, key=lambda item: -round(item[1].elo, 6)))
