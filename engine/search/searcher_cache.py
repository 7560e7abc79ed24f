"""Keeps searchers and their large tables between moves, and lends each to one player at a time."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from turnwire.engine.search.searcher import Searcher


class _Idle(NamedTuple):
    searcher: Searcher
    megabytes: int
    player: object
    game: object


class SearcherCache:
    """Holds at most `capacity` searchers, so that memory grows with threads and not sessions."""

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self._lock = threading.Lock()
        self._idle: list[_Idle] = []  # the least recently used first
        self._lent: dict[object, bool] = {}  # by player: whether to keep its searcher afterwards

    @contextmanager
    def lend(
        self, kind: type[Searcher], megabytes: int, player: object, game: object
    ) -> Iterator[Searcher]:
        """Lends a searcher that either remembers this player's game or has been cleared."""
        found = self._take(player)
        try:
            if found and type(found.searcher) is kind and found.megabytes == megabytes:
                searcher = found.searcher
                if found.player is not player or found.game != game:
                    searcher.clear()
            else:
                del found
                searcher = kind(megabytes)
            yield searcher
            with self._lock:
                if self._lent.get(player):
                    self._idle.append(_Idle(searcher, megabytes, player, game))
                    del self._idle[: -self.capacity]
        finally:
            with self._lock:
                self._lent.pop(player, None)

    def release(self, player: object) -> None:
        """Frees the searcher that was kept for a player."""
        with self._lock:
            self._idle = [entry for entry in self._idle if entry.player is not player]
            if player in self._lent:
                self._lent[player] = False

    def _take(self, player: object) -> _Idle | None:
        with self._lock:
            full = len(self._idle) + len(self._lent) >= self.capacity
            self._lent[player] = True
            for index, entry in enumerate(self._idle):
                if entry.player is player:
                    return self._idle.pop(index)
            return self._idle.pop(0) if full and self._idle else None
