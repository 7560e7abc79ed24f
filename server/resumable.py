"""Keeps sessions by their keys, so that a client can resume its game after a lost connection."""

import asyncio
import sys
from collections import Counter
from collections.abc import Mapping
from math import inf
from typing import Any, NamedTuple, Protocol, Self

from turnwire.engine import Game
from turnwire.engine.rules.game import Ply
from turnwire.engine.rules.ruleset import Ruleset
from turnwire.protocol.errors import Code, TurnwireError

_SESSION_BYTES = 4096
"""An upper bound on the memory of a parked session, without its game."""


class PackedGame(NamedTuple):
    """A game stored in a few bytes for each ply, so that its size in memory is known."""

    ruleset: Ruleset
    settings: Mapping[str, object]
    start: str | None
    movers: bytes
    moves: str

    @classmethod
    def of(cls, game: Game) -> Self:
        history = game.history.copy()
        movers = bytes([ply.player != game.players[0] for ply in history])
        moves = "\n".join([ply.move for ply in history])
        return cls(Ruleset.of(game), game.settings, game.start, movers, moves)

    @property
    def size(self) -> int:
        return sum(map(sys.getsizeof, [*self, *self.settings.values()]))

    def first_position(self) -> Game:
        return self.ruleset.new_game(self.settings, self.start)

    def unpack(self) -> Game:
        game = self.first_position()
        game.play_all(self.plies())
        return game

    def plies(self) -> list[Ply]:
        players = map(self.ruleset.players.__getitem__, self.movers)
        return list(map(Ply, players, self.moves.split("\n")))


class Resumable(Protocol):
    key: str | None
    address: str


class _Parked(NamedTuple):
    size: int
    expiry: asyncio.TimerHandle


class ResumableSessions:
    def __init__(self) -> None:
        self.resume_seconds = 600.0
        self.max_parked = 1000
        self.max_per_address = inf
        self.max_bytes: float = 64 << 20
        self._sessions: dict[str, Resumable] = {}
        self._parked: dict[str, dict[str, _Parked]] = {}  # By address and key, oldest first.
        self._bytes: Counter[str] = Counter()

    def __len__(self) -> int:
        return len(self._sessions)

    def keep(self, session: Resumable) -> str:
        """Makes a session resumable, and returns its key."""
        import secrets

        session.key = session.key or secrets.token_hex(16)
        self._sessions[session.key] = session
        return session.key

    def park(self, session: Resumable, size: int) -> None:
        """Holds a closed session until it expires. Its game takes `size` bytes.

        When a limit is passed, the address that holds the most loses its oldest session.
        """
        key, parked = session.key, self._parked
        if not key or self._sessions.get(key) is not session:
            return
        own = parked.setdefault(session.address, {})
        if key not in own:
            expiry = asyncio.get_running_loop().call_later(self.resume_seconds, self.claim, key)
            own[key] = _Parked(size + _SESSION_BYTES, expiry)
            self._bytes[session.address] += own[key].size
        while len(own) > self.max_per_address:
            self._forget_oldest(session.address)
        while self._bytes.total() > self.max_bytes:
            self._forget_oldest(max(parked, key=self._bytes.__getitem__))
        while sum(map(len, parked.values())) > self.max_parked:
            self._forget_oldest(max(parked, key=lambda address: len(parked[address])))

    def claim(self, key: str) -> Any:
        """Removes and returns the session that has this key, whether parked or still open."""
        if key not in self._sessions:
            raise TurnwireError(Code.NOT_FOUND, "no game has that key, or it has expired")
        address = self._sessions[key].address
        if place := self._parked.get(address, {}).pop(key, None):
            place.expiry.cancel()
            self._bytes[address] -= place.size
            if not self._parked[address]:
                del self._parked[address], self._bytes[address]
        return self._sessions.pop(key)

    def _forget_oldest(self, address: str) -> None:
        self.claim(next(iter(self._parked[address])))
