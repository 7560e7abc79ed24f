"""One seek: its terms, who may accept it, and how long it lasts."""

import json
from dataclasses import dataclass, field, replace
from time import monotonic

from turnwire.protocol.native.fields import Fields
from turnwire.server.arena.games.stored_games import GameHeader
from turnwire.server.arena.members import GUEST, Member, Subscriber


@dataclass
class Seek:
    header: GameHeader
    """The header of the game to come, which has no players yet."""
    maker: Member
    colour: str | None = None
    """The maker's colour. With None, it is drawn at random."""
    to: Member | None = None
    """Who is challenged. With None, anyone may accept."""
    after: str | None = None
    """The id of the game of which this is a rematch."""
    or_unrated: bool = False
    """Whether this rated seek becomes unrated for an opponent who cannot or will not be rated."""
    watchers: dict[Subscriber, None] = field(default_factory=dict)
    last_seen: float = field(default_factory=monotonic)
    """When everyone that it `needs` was last connected."""
    is_taken: bool = False

    @property
    def is_link(self) -> bool:
        """Whether the seek is for whoever has been sent its link."""
        return self.header.private and not self.to

    @property
    def is_persistent(self) -> bool:
        """Whether the seek is stored, outlives a restart, and waits a day for an absent maker."""
        timing = self.header.timing
        return self.is_link or bool(timing.days) or not (self.to or timing.is_live)

    @property
    def needs(self) -> list[Member]:
        """Those whose absence makes the seek lapse."""
        return [self.maker, self.to] if self.to and not self.is_persistent else [self.maker]

    @property
    def audience(self) -> set[Subscriber]:
        """The connections that are told what becomes of the seek."""
        return {*self.watchers, *self.maker.connections, *(self.to.connections if self.to else ())}

    def meets(self, other: "Seek") -> bool:
        """Tells whether two seeks ask for the same game, and each is open to the other's maker."""
        if self.to or other.to:
            are_open = self.to is other.maker and other.to is self.maker
        else:
            are_open = self.maker is not other.maker
        own, theirs = (
            self.against(other.maker, other).header,
            other.against(self.maker, self).header,
        )
        return (
            are_open
            and not self.is_link
            and own._replace(id=theirs.id) == theirs
            and (self.colour is None or self.colour != other.colour)
        )

    def against(self, taker: Member, counter: "Seek | None" = None) -> "Seek":
        """Returns the seek as it stands for a taker, who may have made the seek `counter`."""
        wants_rated = counter.header.rated if counter else taker.kind != GUEST
        if wants_rated or not self.or_unrated:
            return self
        return replace(self, header=self.header._replace(rated=False))

    def to_json(self) -> str:
        maker, to = (one and (one.key, one.name, one.kind) for one in (self.maker, self.to))
        rest = self.after, self.or_unrated
        return json.dumps([self.header.to_json(), maker, self.colour, to, *rest])

    def shown_to(self, member: Member | None) -> Fields:
        seek = self.against(member) if member else self
        return seek.header.public() | {
            "maker": self.maker.profile(self.header.ladder),
            "to": self.to and self.to.profile(),
            "colour": self.colour,
            "link": self.header.private,
            "mine": member is self.maker,
            "after": self.after,
            "or_unrated": self.or_unrated,
        }
