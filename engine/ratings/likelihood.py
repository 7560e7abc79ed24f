"""Maximum-likelihood ratings by the Bradley-Terry model, with a draw as half a win.

Time and memory grow with the number of pairings that were played.
"""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import rustworkx
from numpy.typing import ArrayLike, NDArray

from turnwire.engine.ratings.elo import ELO_PER_LOGIT, Z95

Vector = NDArray[Any]

MOST_EXACT = 2500
"""With more players than this, each error bar takes the opponents' ratings as known."""
_STEPS = 200
_SAMPLED_EDGES = 25


class Fit(NamedTuple):
    """Fitted ratings. The lists are by player. An error is half the width of the 95% interval."""

    elos: list[float]
    errors: list[float | None]
    """Relative to the group's anchors, or else to its mean. None for a player with no games."""
    groups: list[int]
    """The number, from 0, of the set of players that games connect. Only their ratings compare."""
    advantage: float
    """What moving first is worth, in Elo."""
    advantage_error: float


def fit(
    size: int, games: ArrayLike, anchors: Mapping[int, float] | None = None, *, advantage: bool
) -> Fit:
    """Fits the ratings of `size` players, who are numbered from 0.

    Each row of `games` has a first and a second player, and the first's wins, draws and losses. If
    a clean sweep would make a rating infinite, one draw is added to the pairings that cause it. One
    draw between equals keeps the advantage finite too.
    """
    model = _Model(size, np.asarray(games, np.int32).reshape(-1, 5), advantage)
    groups, anchors = model.groups, anchors or {}
    anchored = {groups[player]: elo for player, elo in anchors.items()}
    logits = np.array([*(anchors.get(p, anchored.get(g, 0.0)) for p, g in enumerate(groups)), 0.0])
    unanchored = [np.flatnonzero(groups == g) for g in set(groups.tolist()) - anchored.keys()]
    free = np.ones(size + 1, bool)
    free[[*anchors, *(members[0] for members in unanchored)]] = False
    free[size] = advantage
    logits = model.maximise(logits / ELO_PER_LOGIT, free)
    variances = model.variances(logits, free, unanchored)
    for members in unanchored:
        logits[members] -= logits[members].mean()
    *elos, lead = (logits * ELO_PER_LOGIT).tolist()
    *errors, lead_error = (Z95 * ELO_PER_LOGIT * np.sqrt(variances.clip(0))).tolist()
    is_alone = np.bincount(groups)[groups] == 1
    return Fit(
        [anchors.get(player, elo) for player, elo in enumerate(elos)],
        [None if alone else error for alone, error in zip(is_alone, errors, strict=True)],
        groups.tolist(),
        lead,
        lead_error,
    )


class _Model:
    """The likelihood of the games. Its parameters, in logits, are the ratings and the advantage."""

    def __init__(self, size: int, rows: Vector, advantage: bool) -> None:
        rows = rows[(rows[:, 0] != rows[:, 1]) & rows[:, 2:].any(axis=1)]
        keys, places = np.unique(rows[:, 0].astype(int) * size + rows[:, 1], return_inverse=True)
        wins, self._draws, losses = (np.bincount(places, rows[:, n], len(keys)) for n in (2, 3, 4))
        self._size, self._has_advantage = size, float(advantage)
        self._first, self._second = first, second = np.divmod(keys, max(size, 1))
        reverse = second * size + first
        self.groups = _strong_components(size, np.append(keys, reverse))
        # Ratings are finite if each player took points from every other, directly or by a chain.
        taken = keys[wins + self._draws > 0], reverse[losses + self._draws > 0]
        components = _strong_components(size, np.append(*taken))
        is_sweep = components[first] != components[second]
        extra = is_sweep.astype(float)
        extra[is_sweep] /= 1 + np.isin(reverse[is_sweep], keys)
        self._points = wins + (self._draws + extra) / 2
        self._games = wins + self._draws + losses + extra

    def maximise(self, logits: Vector, free: Vector) -> Vector:
        """Finds the maximum by Newton's method, with steps short enough not to overshoot."""
        for _ in range(_STEPS):
            gradient = self._gather(self._points - self._games * _expected(self._leads(logits)))
            gradient[-1] += 0.5 - _expected(logits[-1])
            step = self._solve(logits, gradient * free, free)
            longest = np.abs(self._leads(step)).max(initial=0.0)
            logits = logits + step / max(1, longest)
            if longest < 1e-5:
                break
        return logits

    def variances(self, logits: Vector, free: Vector, unanchored: list[Vector]) -> Vector:
        weights = self._weights(logits)
        diagonal = self._diagonal(logits, weights)
        if self._size > MOST_EXACT:
            variances = np.where(free, 1 / diagonal, 0.0)
            for members in unanchored:
                variances[members] = 1 / diagonal[members]
        else:
            matrix: Vector = np.zeros((self._size + 1, self._size + 1))
            matrix[self._first, self._second] = -weights
            matrix[:, -1] = self._gather(weights * self._has_advantage)
            matrix += matrix.T
            matrix[~free], matrix[:, ~free] = 0, 0
            np.fill_diagonal(matrix, diagonal)
            matrix = np.linalg.inv(matrix)
            matrix[~free] = 0
            variances = matrix.diagonal().copy()
            for members in unanchored:
                means = matrix[np.ix_(members, members)].mean(axis=1)
                variances[members] += means.mean() - 2 * means
        # A game's variance is p(1 - p), less a quarter of the chance of a draw.
        of_rows, count = self.groups[self._first], self._size + 1
        draws = np.bincount(of_rows, self._draws, count).astype(float)
        spread = np.bincount(of_rows, weights, count).astype(float)
        draws[-1], spread[-1] = draws.sum(), spread.sum()
        shares = np.maximum(1 - draws / 4 / spread.clip(1e-12), 1 / (1 + draws))
        return np.asarray(variances * shares[np.append(self.groups, -1)])

    def _leads(self, logits: Vector) -> Vector:
        """Returns the first player's lead in each pairing."""
        advantage = self._has_advantage * logits[-1]
        return np.asarray(logits[self._first] - logits[self._second] + advantage)

    def _gather(self, values: Vector, sign: int = -1) -> Vector:
        """Sums values by pairing into values by parameter. This is the transpose of `_leads`."""
        first = np.bincount(self._first, values, self._size)
        second = np.bincount(self._second, values, self._size)
        return np.append(first + sign * second, self._has_advantage * values.sum())

    def _weights(self, logits: Vector) -> Vector:
        return np.asarray(self._games * _variance(self._leads(logits)))

    def _diagonal(self, logits: Vector, weights: Vector) -> Vector:
        """Returns the diagonal of the Fisher information matrix."""
        diagonal = self._gather(weights, 1)
        diagonal[-1] += _variance(logits[-1])
        return diagonal.clip(1e-12)

    def _solve(self, logits: Vector, residual: Vector, free: Vector) -> Vector:
        """Returns a Newton step, by preconditioned conjugate gradients, as the matrix is sparse."""
        weights = self._weights(logits)
        diagonal = self._diagonal(logits, weights)
        step, direction = np.zeros_like(residual), residual / diagonal
        left = first = float(residual @ direction)
        for _ in range(2 * self._size + _STEPS):
            if left <= max(first * 1e-14, 1e-24):
                break
            change = self._gather(weights * self._leads(direction))
            change[-1] += _variance(logits[-1]) * direction[-1]
            length = left / (direction @ change)
            step, residual = step + length * direction, residual - length * change * free
            last, left = left, float(residual @ (residual / diagonal))
            direction = residual / diagonal + left / last * direction
        return step


def _expected(lead: Any) -> Any:
    return (1 + np.tanh(lead / 2)) / 2


def _variance(lead: Any) -> Any:
    score = _expected(lead)
    return np.maximum(score * (1 - score), 1e-12)


def _strong_components(size: int, edges: Vector) -> Vector:
    """Returns the number of each player's strongly connected component.

    An edge is `tail * size + head`. Components are numbered in the order of their first players.
    """
    stride = len(edges) // (_SAMPLED_EDGES * size + 1)
    if stride > 1 and not (numbers := _strong_components(size, edges[::stride])).any():
        return numbers  # These few edges already connect everyone.
    graph: rustworkx.PyDiGraph[int, None] = rustworkx.PyDiGraph()
    graph.add_nodes_from(range(size))
    for part in np.array_split(edges, math.ceil(len(edges) / 2**16) or 1):
        graph.add_edges_from_no_data([divmod(edge, size) for edge in part.tolist()])
    numbers = np.zeros(size, int)
    components = sorted(rustworkx.strongly_connected_components(graph), key=min)
    for number, members in enumerate(components):
        numbers[members] = number
    return numbers
