"""The open seeks, which are games that have been asked for and have not yet begun."""

import asyncio
import json
import random
from dataclasses import dataclass, field
from time import monotonic

from turnwire.protocol.errors import Code, TurnwireError, shown
from turnwire.protocol.native.fields import Fields
from turnwire.server.arena.accounts.accounts import Accounts
from turnwire.server.arena.games.live_games import LiveGames
from turnwire.server.arena.games.stored_games import GameHeader
from turnwire.server.arena.members import GUEST, HOUSE, Member, Subscriber
from turnwire.server.arena.plan import DAY
from turnwire.server.arena.store.arena_store import Sql
from turnwire.server.session import fresh_game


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
    watchers: dict[Subscriber, None] = field(default_factory=dict)
    last_seen: float = field(default_factory=monotonic)
    """When the maker was last connected."""
    is_taken: bool = False

    @property
    def is_persistent(self) -> bool:
        """Whether the seek is stored, outlives a restart, and waits a day for an absent maker."""
        return (self.header.private and not self.to) or not self.header.timing.is_live

    def shown_to(self, member: Member | None) -> Fields:
        return self.header.public() | {
            "maker": self.maker.profile(self.header.ladder),
            "to": self.to and self.to.profile(),
            "colour": self.colour,
            "link": self.header.private,
            "mine": member is self.maker,
            "after": self.after,
        }


class Seeks:
    def __init__(self, games: LiveGames) -> None:
        self.open: dict[str, Seek] = {}
        self._games = games
        self._beginning: dict[str, tuple[GameHeader, list[Member]]] = {}

    async def restore(self, accounts: Accounts) -> None:
        """Loads the stored seeks. The time for which the arena was down is nobody's absence."""
        ladders = {ladder.name: ladder.timing for ladder in self._games.plan.ladders}
        for text, absence in await self._games.store.read(_load):
            header, maker, colour, to, after = json.loads(text)
            header, to = GameHeader.from_json(header), to and accounts.member(*to)
            seek = Seek(header, accounts.member(*maker), colour, to, after)
            seek.last_seen -= absence
            self.open[header.id] = seek
            if header.ladder and ladders.get(header.ladder) != header.timing:
                self.cancel(seek, "its ladder has changed")

    async def note_absences(self) -> None:
        """Stores how long each maker has been away, so that restarts keep no seek for ever."""
        now = monotonic()
        away = {key: now - seek.last_seen for key, seek in self.open.items() if seek.is_persistent}
        if away:
            await self._games.store.write_unsynced(_note_absences, json.dumps(away))

    def find(self, seek_id: str) -> Seek:
        seek = self.open.get(seek_id)
        if seek is None or seek.is_taken:
            raise TurnwireError(Code.NOT_FOUND, f"the seek {shown(seek_id)} is no longer open")
        return seek

    async def add(self, seek: Seek) -> None:
        """Opens a seek. This waits only if the seek is persistent, and so has to be stored."""
        limits, maker = self._games.plan.limits, seek.maker
        self._require_eligible(seek, maker)
        if seek.to is maker:
            raise TurnwireError(Code.FORBIDDEN, "you cannot play yourself")
        if seek.to and seek.to.kind == GUEST and seek.header.rated:
            raise TurnwireError(Code.FORBIDDEN, "a guest plays no rated game")
        same_address = [s.maker for s in self.open.values() if s.maker.origin == maker.origin]
        if (
            same_address.count(maker) >= limits.open_seeks
            or len(same_address) >= limits.open_seeks * limits.per_address
            or len(self.open) >= limits.all_games
        ):
            raise TurnwireError(Code.LIMIT, "too many seeks are open: cancel one first")
        self.open[seek.header.id] = seek
        if seek.to:
            seek.to.notify({"event": "challenge", **seek.shown_to(seek.to)})
        self._games.on_change()
        if seek.is_persistent:
            await self._games.store.write_unsynced(_store, seek)

    async def accept(self, seek: Seek, taker: Member) -> None:
        if taker is seek.maker:
            raise TurnwireError(Code.FORBIDDEN, "this seek is your own")
        if seek.to not in (None, taker):
            raise TurnwireError(Code.FORBIDDEN, "this challenge is to someone else")
        for member in (taker, seek.maker):
            self._require_eligible(seek, member)
        seek.is_taken = True
        self._beginning[seek.header.id] = seek.header, [seek.maker, taker]
        await asyncio.shield(self._games.spawn(self._begin(seek, taker)))

    def cancel(self, seek: Seek, cause: str) -> None:
        del self.open[seek.header.id]
        if seek.is_persistent:
            self._games.spawn(self._games.store.write_unsynced(_delete, seek.header.id))
        challenged = seek.to.connections if seek.to else ()
        for subscriber in {*seek.watchers, *seek.maker.connections, *challenged}:
            subscriber.notify({"event": "cancelled", "id": seek.header.id, "cause": cause})
        self._games.on_change()

    async def withdraw(self, seek: Seek, cause: str) -> None:
        """Cancels a seek, and waits until no restart could bring it back."""
        self.cancel(seek, cause)
        if seek.is_persistent and not self._games.store.trouble:
            await self._games.store.write_unsynced(_delete, seek.header.id)

    def expire(self) -> None:
        """Cancels the seeks whose makers have been away for too long."""
        now = monotonic()
        for seek in [seek for seek in self.open.values() if not seek.is_taken]:
            if seek.maker.connections:
                seek.last_seen = now
            if now - seek.last_seen > (DAY if seek.is_persistent else self._games.plan.absence):
                self.cancel(seek, "it has lapsed")

    def _require_eligible(self, seek: Seek, member: Member) -> None:
        if seek.header.rated and member.kind == GUEST:
            raise TurnwireError(Code.FORBIDDEN, "log in to play a rated game")
        if member.is_bot:
            return
        beginning = [game for game in self._beginning.values() if member in game[1]]
        self._games.require_room(member, len(beginning))
        playing = [(game.header, [*game.seats.values()]) for game in self._games.of(member)]
        is_with_house = seek.to is not None and seek.to.kind == HOUSE
        for header, players in (*playing, *beginning):
            has_house = any(player.kind == HOUSE for player in players)
            could_copy = (header.rated and is_with_house) or (has_house and seek.header.rated)
            if could_copy and header.ruleset == seek.header.ruleset:
                cause = "a rated game and another of the same rules with a house bot at once"
                raise TurnwireError(Code.FORBIDDEN, f"{member.name} may not play {cause}")

    async def _begin(self, seek: Seek, taker: Member) -> None:
        try:
            game = await fresh_game(seek.header.ruleset)
            colour = seek.colour or random.choice(game.players)
            seats = {colour: seek.maker, game.opponent(colour): taker}
            await self._games.begin(seek.header, game, seats)
        except BaseException:
            self.cancel(seek, "the game could not begin")
            raise
        finally:
            del self._beginning[seek.header.id]
        del self.open[seek.header.id]
        for watcher in seek.watchers.keys() - seek.maker.connections - taker.connections:
            watcher.notify({"event": "began", "id": seek.header.id})


def _store(sql: Sql, seek: Seek) -> None:
    """Stores a seek. `stored_games.begin` deletes it, in the transaction that stores its game."""
    maker, to = (one and (one.key, one.name, one.kind) for one in (seek.maker, seek.to))
    text = json.dumps([seek.header.to_json(), maker, seek.colour, to, seek.after])
    sql.execute("INSERT INTO seeks VALUES (?, ?, 0)", [seek.header.id, text])


def _load(sql: Sql) -> list[tuple[str, float]]:
    return sql.execute("SELECT seek, absence FROM seeks ORDER BY rowid").fetchall()


def _note_absences(sql: Sql, seconds_by_id: str) -> None:
    sql.execute(
        "INSERT INTO seeks SELECT key, seek, value FROM json_each(?) JOIN seeks ON seeks.id = key "
        "WHERE true ON CONFLICT (id) DO UPDATE SET absence = excluded.absence",
        [seconds_by_id],
    )


def _delete(sql: Sql, seek_id: str) -> None:
    sql.execute("DELETE FROM seeks WHERE id = ?", [seek_id])
