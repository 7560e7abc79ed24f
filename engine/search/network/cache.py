# cython: annotation_typing=False
"""Caches a network's latest outputs by the hash of their input."""

from typing import Any

import cython

if not cython.compiled:
    from turnwire.engine.support.intrinsics.libc import calloc, free, malloc, memcpy


class Cache:
    """A direct-mapped cache for one network and one board size. The key 0 marks an empty entry."""

    def __init__(self, size: int, slots: int) -> None:
        """Allocates at most `size` bytes, for outputs of `slots` floats each."""
        self.slots, self.capacity = slots, max(size // (4 * slots + 8), 1)
        self.keys: Any = cython.cast(cython.p_ulonglong, calloc(self.capacity, 8))
        self.answers: Any = cython.cast(cython.p_float, malloc(self.capacity * self.slots * 4))
        if not self.keys or not self.answers:
            raise MemoryError

    def __dealloc__(self) -> None:
        free(self.keys)
        free(self.answers)

    def find(self, key: int) -> Any:
        place = key % self.capacity
        return self.answers + place * self.slots if self.keys[place] == key else cython.NULL

    def keep(self, key: int, answer: Any) -> None:
        place = key % self.capacity
        self.keys[place] = key
        memcpy(self.answers + place * self.slots, answer, self.slots * 4)
