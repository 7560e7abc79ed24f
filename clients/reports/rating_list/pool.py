"""A pool of games that are rated on one scale, and the ratings that fit them."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from turnwire.clients.tournament.running.summary import Row
from turnwire.engine.ratings.likelihood import fit
from turnwire.engine.records.scan import GameResult


class Ratings(NamedTuple):
    groups: list[list[Row]]
    """The groups of players that games connect, largest first. Each is sorted by rating."""
    advantage: Mapping[str, float | None]
    """What moving first is worth: `elo` and `elo_error95`."""


class RatingPool:
    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}
        """Each player's number, by name."""
        self.rulesets: set[str] = set()
        self._rows, self._game_hashes, self._evidence = array("i"), array("q"), bytearray()
        self._results: Counter[tuple[tuple[str, ...], int]] = Counter()

    def add(self, game: GameResult) -> None:
        """Adds a game, which must have a result and two different players."""
        numbers, names, halves = self.numbers, game.names, game.half_points
        assert halves is not None
        first = numbers.setdefault(names[0], len(numbers))
        second = numbers.setdefault(names[1], len(numbers))
        self._rows.extend((first, second, halves == 2, halves == 1, halves == 0))
        self._game_hashes.append(hash((first, second, game.moves_hash)))
        self._evidence.append(game.is_evidence)
        self._results[game.colours, halves] += 1
        self.rulesets.add(game.ruleset)

    @property
    def played(self) -> int:
        return len(self._evidence)

    @property
    def repeats(self) -> int:
        """How many games count in the points, but not in the ratings."""
        return self._evidence.count(0)

    @property
    def distinct(self) -> int:
        return len(np.unique(np.frombuffer(self._game_hashes, np.int64)))

    @property
    def colours(self) -> dict[str, float]:
        """The points that each colour has scored."""
        points: dict[str, float] = defaultdict(float)
        for ((first, second), halves), count in self._results.items():
            points[first] += count * halves / 2
            points[second] += count * (2 - halves) / 2
        return dict(points)

    def rate(self, anchors: Mapping[str, float]) -> Ratings:
        """Fits the ratings. `anchors` fixes ratings by name. Names of other pools are ignored."""
        fixed = {self.numbers[name]: elo for name, elo in anchors.items() if name in self.numbers}
        size, rows = len(self.numbers), np.frombuffer(self._rows, np.intc).reshape(-1, 5)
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
