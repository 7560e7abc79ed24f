"""A pool of games that are rated on one scale, and the ratings that fit them."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain, count
from typing import NamedTuple

import numpy as np

from turnwire.clients.tournament.running.summary import Row
from turnwire.engine.ratings.likelihood import fit
from turnwire.engine.records.scan import GameResult

_MIXER = 0x5851F42D4C957F2D
"""A large odd number, which spreads a pairing over all the bits of a hash."""


class Ratings(NamedTuple):
    groups: list[list[Row]]
    """The groups of players that games connect, largest first. Each is sorted by rating."""
    advantage: Mapping[str, float | None]
    """What moving first is worth: `elo` and `elo_error95`."""


class RatingPool:
    def __init__(self) -> None:
        self.numbers: dict[str, int] = defaultdict(count().__next__)
        """Each player's number, by name."""
        self.rulesets: set[str] = set()
        self._seats, self._moves_hashes = array("i"), array("q")
        self._half_points, self._evidence = bytearray(), bytearray()
        self._results: Counter[tuple[tuple[str, ...], int]] = Counter()

    def add(self, games: Sequence[GameResult]) -> None:
        """Adds some games, each of which must have a result and two different players."""
        colours, names, half_points, moves_hashes, rulesets, evidence = zip(*games, strict=True)
        self._seats.extend(map(self.numbers.__getitem__, chain.from_iterable(names)))
        self._moves_hashes.extend(moves_hashes)
        self._half_points.extend(half_points)
        self._evidence.extend(evidence)
        self._results.update(zip(colours, half_points, strict=True))
        self.rulesets.update(rulesets)

    @property
    def played(self) -> int:
        return len(self._evidence)

    @property
    def repeats(self) -> int:
        """How many games count in the points, but not in the ratings."""
        return self._evidence.count(0)

    @property
    def distinct(self) -> int:
        """How many games differ in their players or their moves."""
        pairings = np.frombuffer(self._seats, np.int64)  # Each is the two players' numbers.
        hashes = np.sort(np.frombuffer(self._moves_hashes, np.int64) ^ pairings * _MIXER)
        return 1 + int(np.count_nonzero(np.diff(hashes)))

    @property
    def colours(self) -> dict[str, float]:
        """The points that each colour has scored."""
        points: dict[str, float] = defaultdict(float)
        for ((first, second), halves), games in self._results.items():
            points[first] += games * halves / 2
            points[second] += games * (2 - halves) / 2
        return dict(points)

    def rate(self, anchors: Mapping[str, float]) -> Ratings:
        """Fits the ratings. `anchors` fixes ratings by name. Names of other pools are ignored."""
        fixed = {self.numbers[name]: elo for name, elo in anchors.items() if name in self.numbers}
        results = np.frombuffer(self._half_points, np.uint8)[:, None] == [2, 1, 0]
        rows = np.hstack([np.frombuffer(self._seats, np.intc).reshape(-1, 2), results])
        size = len(self.numbers)
        fitted = fit(size, rows[np.frombuffer(self._evidence, bool)], fixed, advantage=True)
        first, second, won, drawn, lost = rows.T
        wins, draws, losses = (
            (np.bincount(first, own, size) + np.bincount(second, other, size)).astype(int).tolist()
            for own, other in ((won, lost), (drawn, drawn), (lost, won))
        )
        groups: dict[int, list[Row]] = defaultdict(list)
        for name, n in sorted(self.numbers.items(), key=lambda p: -round(fitted.elos[p[1]], 6)):
            error, is_anchor = fitted.errors[n], n in fixed
            elo = fitted.elos[n] if is_anchor or error is not None else None
            groups[fitted.groups[n]].append(
                {"name": name, "elo": elo, "elo_error95": error, "anchor": is_anchor}
                | {"games": wins[n] + draws[n] + losses[n], "points": wins[n] + draws[n] / 2}
                | {"wins": wins[n], "draws": draws[n], "losses": losses[n]}
            )
        advantage = {"elo": fitted.advantage, "elo_error95": fitted.advantage_error}
        return Ratings(sorted(groups.values(), key=len, reverse=True), advantage)
