"""Holds a network and its cache, and makes each thread's worker."""

import random
from math import log
from typing import TYPE_CHECKING

from turnwire.engine.search.network.batch import Batch
from turnwire.engine.search.network.cache import Cache
from turnwire.engine.search.network.encoding import Encoding
from turnwire.engine.search.network.layout import Layout
from turnwire.engine.search.network.puct import Puct
from turnwire.engine.search.searcher import FULL_SKILL
from turnwire.engine.search.tree import Tree

if TYPE_CHECKING:
    from turnwire.engine.search.network.file import Network

_MAX_TEMPERATURE = 8.0
"""The temperature at which the lowest skill level samples its moves from the policy."""


class Evaluator:
    def __init__(self, network: "Network", cache_bytes: int, seed: int) -> None:
        self.network = network
        self._cache_bytes = cache_bytes
        self._rng = random.Random(seed)
        self._seed = seed
        self._caches: dict[Layout, Cache] = {}

    def new_worker(
        self, tree: Tree, encoding: Encoding, owners: bool = False, skill: int = FULL_SKILL
    ) -> Puct:
        """Returns a worker for one thread. Below full skill, the root's policy gets noise."""
        layout = encoding.layout
        if layout not in self._caches:
            self._caches = {layout: Cache(self._cache_bytes, layout.slots)}
        batch = Batch(encoding, self.network, self._caches[layout], self._seed, owners)
        temperature = _MAX_TEMPERATURE * (1 - skill / FULL_SKILL) ** 3
        return Puct(tree, batch, (lambda: temperature * self._gumbel()) if temperature else None)

    def _gumbel(self) -> float:
        return -log(self._rng.expovariate(1) + 1e-30)
