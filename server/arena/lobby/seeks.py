"""The open seeks, which are games that have been asked for and have not yet begun."""

import asyncio
import json
import random
from contextlib import suppress
from time import monotonic
from typing import NamedTuple

from turnwire.protocol.errors import Code, TurnwireError, shown
from turnwire.server.arena.accounts.accounts import Accounts
from turnwire.server.arena.games.live_games import LiveGames
from turnwire.server.arena.games.stored_games import GameHeader
from turnwire.server.arena.lobby import stored_seeks
from turnwire.server.arena.lobby.seek import Seek
from turnwire.server.arena.members import GUEST, HOUSE, Member
from turnwire.server.arena.plan import DAY
from turnwire.server.session import fresh_game

_CHALLENGE_ABSENCE = 10.0
"""A challenge outlasts this many seconds of either side's absence, which allows for a reload."""


class _Beginning(NamedTuple):
    """A game whose seek has been accepted, while its task sets it up."""

    header: GameHeader
    players: list[Member]
    task: asyncio.Task[None]


class Seeks:
    def __init__(self, games: LiveGames) -> None:
        self.open: dict[str, Seek] = {}
        self._games = games
        self._beginning: dict[str, _Beginning] = {}

    async def restore(self, accounts: Accounts) -> None:
        """Loads the stored seeks. The time for which the arena was down is nobody's absence."""
        ladders = {ladder.name: ladder.timing for ladder in self._games.plan.ladders}
        for text, absence in await self._games.store.read(stored_seeks.load):
            header, maker, colour, to, *rest = json.loads(text)
            header, to = GameHeader.from_json(header), to and accounts.member(*to)
            seek = Seek(header, accounts.member(*maker), colour, to, *rest)
            seek.last_seen -= absence
            self.open[header.id] = seek
            if header.ladder and ladders.get(header.ladder) != header.timing:
                self.cancel(seek, "its ladder has changed")

    async def note_absences(self) -> None:
        """Stores how long each maker has been away, so that restarts keep no seek for ever."""
        now = monotonic()
        away = {key: now - seek.last_seen for key, seek in self.open.items() if seek.is_persistent}
        if away:
            await self._games.store.write_unsynced(stored_seeks.note_absences, json.dumps(away))

    def find(self, seek_id: str) -> Seek:
        seek = self.open.get(seek_id)
        if seek is None or seek.is_taken:
            raise TurnwireError(Code.NOT_FOUND, f"the seek {shown(seek_id)} is no longer open")
        return seek

    def made_by(self, member: Member) -> list[Seek]:
        return [seek for seek in self.open.values() if seek.maker is member and not seek.is_taken]

    def made_to(self, member: Member) -> list[Seek]:
        return [seek for seek in self.open.values() if seek.to is member and not seek.is_taken]

    async def wait_for_beginnings(self, member: Member) -> None:
        """Waits until no game is being set up for a member."""
        while tasks := [one.task for one in self._beginning.values() if member in one.players]:
            await asyncio.wait(tasks)

    def match_for(self, seek: Seek) -> Seek | None:
        """Returns the oldest open seek that meets this one, and whose game could begin now."""
        for other in self.open.values():
            is_ready = not other.is_taken and (other.maker.connections or other.header.timing.days)
            if is_ready and other.meets(seek):
                with suppress(TurnwireError):
                    for member in (other.maker, seek.maker):
                        self._require_eligible(other.against(seek.maker, seek), member)
                    return other
        return None

    async def match_again(self, member: Member) -> None:
        """Lets a member's seeks meet any that were made while the member was away."""
        for seek in self.made_by(member):
            is_open = seek.header.id in self.open and not seek.is_taken
            if is_open and (match := self.match_for(seek)):
                self.cancel(match, "it has met another on the same terms")
                await self.accept(seek, match.maker, match)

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
            await self._games.store.write_unsynced(stored_seeks.add, seek.header.id, seek.to_json())

    async def accept(self, seek: Seek, taker: Member, counter: Seek | None = None) -> None:
        """Begins a seek's game. `counter` is the taker's own seek, if the two seeks have met."""
        if taker is seek.maker:
            raise TurnwireError(Code.FORBIDDEN, "this seek is your own")
        if seek.to not in (None, taker):
            raise TurnwireError(Code.FORBIDDEN, "this challenge is to someone else")
        agreed = seek.against(taker, counter)
        for member in (taker, seek.maker):
            self._require_eligible(agreed, member)
        seek.header, seek.is_taken = agreed.header, True
        task = self._games.spawn(self._begin(seek, taker, counter.colour if counter else None))
        self._beginning[seek.header.id] = _Beginning(seek.header, [seek.maker, taker], task)
        for other in (*self.made_by(seek.maker), *self.made_by(taker)):
            if seek.header.timing.is_live and other.header.timing.is_live and not other.is_link:
                self.cancel(other, "its maker has begun another game")
        await asyncio.shield(task)

    def cancel(self, seek: Seek, cause: str) -> None:
        del self.open[seek.header.id]
        if seek.is_persistent:
            self._games.spawn(self._games.store.write_unsynced(stored_seeks.delete, seek.header.id))
        for subscriber in seek.audience:
            subscriber.notify({"event": "cancelled", "id": seek.header.id, "cause": cause})
        self._games.on_change()

    async def withdraw(self, seek: Seek, cause: str) -> None:
        """Cancels a seek, and waits until no restart could bring it back."""
        self.cancel(seek, cause)
        if seek.is_persistent and not self._games.store.trouble:
            await self._games.store.write_unsynced(stored_seeks.delete, seek.header.id)

    def expire(self) -> None:
        """Cancels the seeks whose makers, or those that they challenge, are away for too long."""
        now, absence = monotonic(), self._games.plan.absence
        for seek in [seek for seek in self.open.values() if not seek.is_taken]:
            patience = min(absence, _CHALLENGE_ABSENCE) if seek.to else absence
            if not (absent := [member for member in seek.needs if not member.connections]):
                seek.last_seen = now
            elif now - seek.last_seen > (DAY if seek.is_persistent else patience):
                self.cancel(seek, f"{absent[0].name} has left" if seek.to else "it has lapsed")

    def hand_over(self, guest: Member, account: Member) -> dict[str, str]:
        """Gives an account a guest's seeks and challenges. Returns those to store again, by id.

        The account takes no more seeks than one address may have open.
        """
        limits = self._games.plan.limits
        room = max(limits.open_seeks * limits.per_address - len(self.made_by(account)), 0)
        changed = {}
        for seek in (*self.made_by(guest)[:room], *self.made_to(guest)):
            if account in (seek.maker, seek.to):
                self.cancel(seek, "both of its sides are now one player")
                continue
            if seek.maker is guest:
                seek.maker = account
            else:
                seek.to = account
            changed[seek.header.id] = seek.to_json()
            for subscriber in seek.audience:
                subscriber.notify({"event": "players", "id": seek.header.id})
        return changed

    def _require_eligible(self, seek: Seek, member: Member) -> None:
        if seek.header.rated and member.kind == GUEST:
            raise TurnwireError(Code.FORBIDDEN, "log in to play a rated game")
        if member.is_bot:
            return
        beginning = [(b.header, b.players) for b in self._beginning.values() if member in b.players]
        self._games.require_room(member, len(beginning))
        playing = [(game.header, [*game.seats.values()]) for game in self._games.of(member)]
        is_with_house = seek.to is not None and seek.to.kind == HOUSE
        for header, players in (*playing, *beginning):
            has_house = any(player.kind == HOUSE for player in players)
            could_copy = (header.rated and is_with_house) or (has_house and seek.header.rated)
            if could_copy and header.ruleset == seek.header.ruleset:
                cause = "a rated game and another of the same rules with a house bot at once"
                raise TurnwireError(Code.FORBIDDEN, f"{member.mention} may not play {cause}")

    async def _begin(self, seek: Seek, taker: Member, wanted: str | None) -> None:
        try:
            game = await fresh_game(seek.header.ruleset)
            colour = seek.colour or random.choice([one for one in game.players if one != wanted])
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
