# cython: annotation_typing=False
# mypy: warn-return-any=False
"""Collects positions for a network to evaluate together.

Each position is transformed by the symmetry that gives it the smallest hash. Mirror images
therefore share a cache entry, and the network's biases are spread evenly over the tree.
"""

from functools import lru_cache
from random import Random
from typing import Any

import cython
import numpy as np

from turnwire.engine.search.network.layout import Layout, turned_cells, turned_slots

if not cython.compiled:
    from turnwire.engine.search.network.cache import Cache
    from turnwire.engine.search.network.encoding import Encoding
    from turnwire.engine.search.network.file import Network
    from turnwire.engine.search.network.leaves import (
        MAX_BUNDLE,
        MAX_CHILDREN,
        ROWS,
        Choice,
        ChoicePointer,
        Key,
        Query,
    )
    from turnwire.engine.support.intrinsics.libc import expf, fabsf, free, memcpy, memset, realloc

_PLAUSIBLE_LOGITS: float = cython.declare(cython.float, 9)
"""A move that is so far below the best would get a prior too small to become a child."""


class Batch:
    """One thread's batch. All methods but `evaluate` use the cache, and so need the tree's lock."""

    if not cython.compiled:
        queries: Any
        choices: Any
        kept: Any
        capacity: int

    def __init__(
        self, encoding: Encoding, network: "Network", cache: Cache, seed: int, owners: bool
    ) -> None:
        self.encoding, self.network, self.cache = encoding, network, cache
        self.sample_owners = owners
        layout, self.simulation = encoding.layout, self.encoding.simulation
        self.slots, self.ownership = layout.slots, layout.ownership
        self.symmetries, self.salt = len(turned_slots(layout)), _mix(seed + 1)
        size = layout.area * layout.planes
        plain, inputs = bytearray(size), bytearray(ROWS * size)
        answers, turned = bytearray(4 * ROWS * layout.slots), turned_slots(layout).tobytes()
        factors = _factors(layout)
        self.buffers = plain, inputs, answers, turned, factors
        self.factors: Any = cython.cast(cython.p_ulonglong, cython.cast(cython.p_char, factors))
        self.plain: Any = cython.cast(cython.p_uchar, plain)
        self.inputs: Any = cython.cast(cython.p_uchar, inputs)
        self.answers: Any = cython.cast(cython.p_float, cython.cast(cython.p_char, answers))
        self.turned: Any = cython.cast(cython.p_int, cython.cast(cython.p_char, turned))
        self.waiting = self.evaluated = 0

    def __dealloc__(self) -> None:
        free(self.choices)

    def add(self) -> Query:
        """Queues the simulation's position. Its moves must be listed, and a row must be free.

        On a cache hit `waiting` does not grow, and the query holds the answer until the next call.
        """
        query, planes = cython.address(self.queries[self.waiting]), self.encoding.planes
        self._make_room(query)
        self.encoding.read(self.plain, self.choices + query.start)
        self._set_key(query)
        query.mover, query.lead = self.simulation.mover(), self.encoding.banked()
        answer = self.cache.find(query.key)
        if answer:
            self._read(query, answer)
            return query
        row = self.inputs + self.waiting * self.encoding.area * planes
        turned = self.turned + query.symmetry * self.slots + self.ownership
        for cell in range(self.encoding.area):
            target = row + (turned[cell] - self.ownership) * planes
            source = self.plain + cell * planes
            for part in range(0, planes, 8):  # A copy of a fixed size needs no call.
                memcpy(target + part, source + part, 8)
        self.waiting += 1
        return query

    def evaluate(self) -> int:
        if self.waiting:
            inputs, answers = self.buffers[1:3]
            self.network.run(self.encoding.layout, self.waiting, inputs, answers)
            self.evaluated += self.waiting
        return 0

    def answer(self, row: int) -> Query:
        query, answer = cython.address(self.queries[row]), self.answers + row * self.slots
        self.cache.keep(query.key, answer)
        self._read(query, answer)
        return query

    def keep_plausible(self, query: Query) -> int:
        """Unbundles an answered query's moves into `kept`, and counts them.

        If there are too many for a node's children, it leaves out those that are far from the best.
        """
        choices, turned = self.choices + query.start, self.turned + query.symmetry * self.slots
        least: float = cython.declare(cython.float, -1e5)
        for index in range(query.count if query.moves > MAX_CHILDREN else 0):
            least = max(least, choices[index].logit - _PLAUSIBLE_LOGITS)
        count: int = cython.declare(cython.int, 0)
        for index in range(query.count):
            choice = choices + index
            if choice.logit < least:
                continue
            firsts = query.answer + turned[choice.first]
            second = query.answer[turned[choice.second]]
            for member in range(1 + choice.more):
                logit = _clamp(firsts[member * self.encoding.area] + second, 1e4)
                kept = self.kept + count
                kept.move = self.encoding.unbundle(choice.move, member)
                kept.family, kept.logit = choice.family, logit
                count += logit >= least
        return count

    def clear(self) -> None:
        self.waiting = 0

    def _make_room(self, query: Query) -> int:
        query.start, query.count = 0, self.simulation.move_count
        if self.waiting:
            previous = cython.address(self.queries[self.waiting - 1])
            query.start = previous.start + previous.count
        if query.start + query.count > self.capacity:
            capacity = 2 * (query.start + query.count)
            grown = realloc(self.choices, capacity * (1 + MAX_BUNDLE) * cython.sizeof(Choice))
            if not grown:
                raise MemoryError
            self.choices = cython.cast(ChoicePointer, grown)
            self.kept, self.capacity = self.choices + capacity, capacity
        return 0

    def _set_key(self, query: Query) -> None:
        """Sets the query's canonical symmetry and its hash key."""
        hashes = cython.declare("unsigned long long[8]")
        word: int = cython.declare(Key, 0)
        memset(hashes, 0, cython.sizeof(hashes))
        for cell in range(self.encoding.area):
            content: int = cython.declare(Key, self.salt)
            for part in range(self.encoding.planes // 8):
                memcpy(cython.address(word), self.plain + cell * self.encoding.planes + 8 * part, 8)
                content = _mix(content ^ word)
            content = _mix(content)
            for symmetry in range(8):
                hashes[symmetry] += content * self.factors[8 * cell + symmetry]
        query.symmetry = 0
        for symmetry in range(self.symmetries):
            if hashes[symmetry] < hashes[query.symmetry]:
                query.symmetry = symmetry
        query.key = _mix(hashes[query.symmetry]) or 1

    def _read(self, query: Query, answer: Any) -> None:
        turned, side = self.turned + query.symmetry * self.slots, 1 - 2 * query.mover
        query.lead += side * _clamp(answer[1], 1e4)
        query.won = 1 / (1 + expf(-_clamp(_clamp(answer[2], 1e4) * query.lead, 30)))
        moves, area = query.count, self.encoding.area
        for index in range(query.count):
            choice = self.choices + query.start + index
            firsts = answer + turned[choice.first]
            best = firsts[0]
            for member in range(choice.more):  # A bundle gets the logit of its best move.
                best = max(best, firsts[(member + 1) * area])
            choice.logit = _clamp(best + answer[turned[choice.second]], 1e4)
            moves += choice.more
        query.answer, query.moves = answer, moves
        if self.sample_owners:
            owned = self.simulation.owned
            for cell in range(self.simulation.cells):
                owned[cell] += side * _clamp(answer[turned[self.ownership + cell]], 1)
            self.simulation.owned_samples += 1


@lru_cache(32)
def _factors(layout: Layout) -> bytes:
    """Returns the hash multiplier of each cell's image under each of the eight symmetries."""
    odd = np.frombuffer(Random(0).randbytes(8 * layout.area), np.uint64) | np.uint64(1)
    return np.resize(odd[turned_cells(layout)], (8, layout.area)).T.tobytes()


def _mix(bits: int) -> int:
    odd: int = cython.declare(Key, 0x5851F42D4C957F2D)
    bits *= odd
    return bits ^ bits >> 32


def _clamp(value: float, bound: float) -> float:
    """Limits a value to plus or minus `bound`. NaN becomes `-bound`."""
    return value if fabsf(value) <= bound else bound if value > 0 else -bound
