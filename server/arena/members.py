"""Someone at the arena, however many connections they have."""

from typing import Protocol

from turnwire.engine.ratings.glicko import Glicko
from turnwire.protocol.native.fields import Fields

GUEST, PERSON, BOT, HOUSE = "guest", "person", "bot", "house"


class Subscriber(Protocol):
    def notify(self, event: Fields) -> None: ...

    def dismiss(self, cause: str) -> None: ...


class Member:
    def __init__(self, key: str, name: str, kind: str) -> None:
        self.key = key
        """An account's name in lower case, or the digest of a guest's secret. It is never shown."""
        self.name, self.kind = name, kind
        self.address = ""
        """Where they last came from. It is empty until they have come since the arena started."""
        self.ratings: dict[str, Glicko] = {}
        self.finished = 0
        self.games: set[str] = set()
        """The ids of those in progress."""
        self.rated_games: set[str] = set()
        """The ids of those among them that are rated."""
        self.connections: set[Subscriber] = set()

    @property
    def is_bot(self) -> bool:
        return self.kind in (BOT, HOUSE)

    @property
    def origin(self) -> str:
        """Whose quotas by address they share. Anyone can make guests, so they have their own."""
        return f"guests at {self.address}" if self.kind == GUEST else self.address

    def rating(self, ladder: str) -> Glicko:
        return self.ratings.get(ladder, Glicko())

    def profile(self, ladder: str | None = None) -> Fields:
        """What anyone may know."""
        profile: Fields = {"name": self.name, "kind": self.kind}
        if ladder and self.kind != GUEST:
            rating = self.rating(ladder)
            profile |= {"rating": round(rating.rating), "provisional": rating.provisional}
        return profile

    def notify(self, event: Fields) -> None:
        for connection in list(self.connections):
            connection.notify(event)
