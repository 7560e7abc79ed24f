"""Searches the root in self-play, getting a move and a better policy from a few dozen evaluations.

The method is from Danihelka and others, "Policy improvement by planning with Gumbel" (2022).
"""

from collections.abc import Callable
from math import ceil, log2
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from turnwire.engine.search.network.puct import Puct
from turnwire.engine.search.tree import MoveStats

_TRUST, _TRUST_BY_VISIT = 30.0, 0.6
"""A win is worth this many logits more than a loss: a base, and an amount for each visit."""


class SearchBudget(NamedTuple):
    evaluations: int
    candidates: int


class RootResult(NamedTuple):
    best: MoveStats
    policy: NDArray[np.float32]
    """The improved probability of each choice."""


def sequential_halving(
    puct: Puct,
    choices: NDArray[np.void],
    effort: SearchBudget,
    noise: NDArray[np.float64],
    is_playable: Callable[[int], bool],
) -> RootResult:
    """Samples candidates by prior and noise, then repeatedly drops the worse half of them."""
    appeal = np.log(choices["prior"] + 1e-30) + noise
    places: list[int] = []
    for place in np.argsort(-appeal).tolist():
        if len(places) == effort.candidates:
            break
        if is_playable(int(choices["move"][place])):
            places.append(place)
    tried, phases = places, max(ceil(log2(len(places))), 1)
    for _ in range(phases):
        visits = effort.evaluations // (phases * len(places)) if len(tried) > 1 else 1
        puct.visit(places * max(visits, 1))
        stats = puct.move_stats(places)
        trust = _TRUST + _TRUST_BY_VISIT * max(each.visits for each in stats)
        stats.sort(key=lambda s: (s.proved, appeal[s.place] + trust * s.estimate), reverse=True)
        places = [each.place for each in stats[: max(ceil(len(places) / 2), 2)]]
    return RootResult(stats[0], _improved(choices, puct.value, puct.move_stats(tried), trust))


def _improved(
    choices: NDArray[np.void], expected: float, tried: list[MoveStats], trust: float
) -> NDArray[np.float32]:
    """Returns the improved policy. An untried move takes its family's value, or else the mean."""
    places = [each.place for each in tried]
    values, visits = np.array([each.estimate for each in tried]), sum(s.visits for s in tried)
    mean = np.average(values, weights=choices["prior"][places] + 1e-30)
    by_family = np.full(choices["family"].max() + 1, (expected + visits * mean) / (1 + visits))
    for each in reversed(tried):
        if family := choices["family"][each.place]:
            by_family[family] = each.estimate
    completed = by_family[choices["family"]]
    completed[places] = values
    logits = choices["logit"] + trust * completed
    weights = np.exp(logits - logits.max())
    policy: NDArray[np.float32] = (weights / weights.sum()).astype(np.float32)
    return policy
