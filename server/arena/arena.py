"""The arena as a whole: who is here, what the lobby shows, and the operator's word."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress
from itertools import count, islice
from time import monotonic

from turnwire.protocol.errors import Code, TurnwireError
from turnwire.protocol.native.fields import Fields
from turnwire.server.arena import operator
from turnwire.server.arena.accounts.registry import Accounts
from turnwire.server.arena.bots.roster import ConnectedBot, HouseBot, Matchmaker
from turnwire.server.arena.games import stored_games
from turnwire.server.arena.games.downloads import FileWriter
from turnwire.server.arena.games.live_games import LiveGames
from turnwire.server.arena.lobby.seeks import Seeks
from turnwire.server.arena.members import GUEST, Member, Subscriber
from turnwire.server.arena.plan import ArenaPlan, Ladder
from turnwire.server.arena.queues import Queues
from turnwire.server.arena.store import ratings
from turnwire.server.hosting.rate_limit import RateLimit
from turnwire.server.session import fresh_game

_BEAT_SECONDS = 0.5
_BEATS_A_NOTE = 4
"""How often the file notes that the arena is alive: so much of a wait is free after a kill."""
_BEATS_AN_ABSENCE = 1200
"""How often the file notes how long the makers of seeks have been away."""
_BEATS_A_RECALL = 7200
"""How often the ratings in memory are read again, since time alone makes them provisional."""
_LAST_NOTE_SECONDS = 2.0
_REST_AFTER_RATING = 9
"""Rating games again rests this many times as long as it works."""
_SHOWN = 100
"""Of each list in the lobby."""

log = logging.getLogger(__name__)


class Arena:
    def __init__(self, plan: ArenaPlan) -> None:
        self.plan, limits = plan, plan.limits
        self.games = LiveGames(plan, self._tell_trouble)
        self.store = self.games.store
        self.accounts = Accounts(self.store, plan)
        self.seeks = Seeks(self.games, self._changed)
        self.bots = Matchmaker(self.games, self.seeks)
        self.seeking = RateLimit("seeks", limits.seeks, 60, limits.per_address)
        self.acting = RateLimit("acts", limits.acts, 60, limits.per_address)
        self.queues, self.files = Queues(), FileWriter()
        self.visits: dict[Subscriber, Member | None] = {}
        """Each connection, and whom it is logged in as."""
        self.in_lobby: set[Subscriber] = set()
        """Those who have seen the lobby, and have not yet been told that it has changed."""
        self.games.on_change = self._changed
        self._here: dict[Member, None] = {}
        self._is_stale = False
        self._rating: asyncio.Task[None] | None = None

    async def open(self) -> None:
        plan = self.plan
        stored = await self.store.read(operator.ladders)
        for ladder in plan.ladders:
            before = stored.get(ladder.name, ladder.ruleset)
            if before != ladder.ruleset and await _spelt(before) != ladder.ruleset:
                cause = f"the ratings of {ladder.name} are for {before}; give this one another name"
                raise TurnwireError(Code.BAD_ARGUMENT, f"{plan.db}: {cause}")
        await self.store.write(operator.add_ladders, plan.ladders)
        await self.games.restore(self.accounts)
        await self.seeks.restore(self.accounts)
        for house in plan.house:
            ladders = await HouseBot.playable(house, plan.ladders)
            await self.store.write(operator.seat_house, house, ladders)
            bot = HouseBot(await self.accounts.load(house.name), house, ladders, self.games)
            self.bots.house.append(bot)
            self.arrive(bot.member, bot)
            for game in bot.member.games:
                bot.notify({"event": "began", "id": game})
        await self._mend_ratings()
        self.games.spawn(self._beat())

    async def stop(self) -> None:
        """Stop play. From this moment no clock is charged."""
        if await self.games.stop() and not self.store.trouble:
            with suppress(TimeoutError):
                async with asyncio.timeout(_LAST_NOTE_SECONDS):
                    await self.store.write_unsynced(stored_games.note_alive)
                    await self.seeks.note_absences()
        await self.files.close()

    # Coming and going.

    def arrive(self, member: Member, connection: Subscriber) -> None:
        member.connections.add(connection)
        if member not in self._here:
            self._here[member] = None
            self._note_presence(member)

    def leave(self, member: Member, connection: Subscriber) -> None:
        member.connections.discard(connection)
        if not member.connections and member in self._here:
            del self._here[member]
            self._note_presence(member)

    def enter(self, entrant: ConnectedBot, ladders: Sequence[Ladder]) -> None:
        """A bot is here, and its clock may run, only once it is ready to play."""

        async def serve() -> None:
            try:
                await self.bots.serve(
                    entrant, ladders, lambda: self.arrive(entrant.member, entrant)
                )
            finally:
                self.leave(entrant.member, entrant)

        self.games.spawn(serve())

    def end_logins(self, member: Member, cause: str, but: Subscriber | None = None) -> None:
        """Dismiss their connections, whether those have entered as a bot or only logged in."""
        visits = {visit for visit, whose in self.visits.items() if whose is member}
        for connection in {*visits, *member.connections, self.bots.entrants.get(member)} - {but}:
            if connection:
                connection.dismiss(cause)

    def lobby(self, member: Member | None) -> Fields:
        def ladder_card(ladder: Ladder) -> Fields:
            bots = [*self.bots.house, *self.bots.entrants.values()]
            profiles = [bot.member.profile(ladder.name) for bot in bots if ladder in bot.ladders]
            facts = {"name": ladder.name, "ruleset": ladder.ruleset, "bots": profiles[:_SHOWN]}
            return facts | ladder.timing._asdict()

        seeks = [seek for seek in self.seeks.open.values() if not seek.is_taken]
        own = [seek for seek in seeks if seek.maker is member]
        own += islice((seek for seek in seeks if member and seek.to is member), _SHOWN)
        public = (s for s in seeks if not (s.to or s.header.private or s.maker is member))
        live = (game.header for game in reversed(self.games.live.values()))
        return {
            "accounts": bool(self.plan.db),
            "trouble": self.store.trouble,
            "ladders": list(map(ladder_card, self.plan.ladders)),
            "seeks": [seek.shown_to(member) for seek in (*own, *islice(public, _SHOWN))],
            "games": list(islice((one.public() for one in live if not one.private), _SHOWN)),
            "here": list(
                islice((one.profile() for one in self._here if one.kind != GUEST), _SHOWN)
            ),
            "counts": {"games": len(self.games.live), "here": len(self._here)},
            "mine": [
                game.header.public() | {"yours": game.seats[game.state["turn"]] is member}
                for game in (self.games.of(member) if member else ())
            ],
        }

    def _note_presence(self, member: Member) -> None:
        for game in self.games.of(member):
            game.refresh()
        self._is_stale = True

    def _changed(self) -> None:
        self._is_stale = True
        self.bots.pair_soon()

    def _tell_trouble(self) -> None:
        for visit in list(self.visits):
            visit.notify({"event": "trouble", "trouble": self.store.trouble})
        self._changed()

    # What is done by the clock.

    async def _beat(self) -> None:
        for beat in count():
            await asyncio.sleep(_BEAT_SECONDS)
            self.seeks.sweep()
            if self._is_stale:
                told, self.in_lobby, self._is_stale = self.in_lobby, set(), False
                for visit in told:
                    visit.notify({"event": "lobby"})
            if self.plan.db and not self.store.trouble:
                if self.games.live and not beat % _BEATS_A_NOTE:
                    self.games.spawn(self.store.write_unsynced(stored_games.note_alive))
                if not (beat + 1) % _BEATS_AN_ABSENCE:
                    self.games.spawn(self.seeks.note_absences())
                if not (beat + 1) % _BEATS_A_RECALL:
                    self.games.spawn(self.accounts.recall_ratings())
                try:
                    await self._obey()
                except Exception:
                    log.exception("the operator's orders cannot be read")

    async def _obey(self) -> None:
        for number, kind, subject in await self.store.read(operator.orders):
            log.info("ordered", extra={"order": kind, "subject": subject})
            if kind == operator.VOID:
                await self.games.void(subject)
                await self._mend_ratings()
            elif member := self.accounts.find(subject):
                self._expel(member, is_banned=kind == operator.BAN)
            if kind == operator.BAN:
                for game in await self.store.read(stored_games.unfinished_of, subject):
                    await self.games.void(game)
                await self._mend_ratings()
            await self.store.write(operator.drop_order, number)

    def _expel(self, member: Member, *, is_banned: bool) -> None:
        cause = f"{member.name} is banned" if is_banned else "the password has been reset"
        self.end_logins(member, cause)
        for seek in [s for s in self.seeks.open.values() if s.maker is member and not s.is_taken]:
            self.seeks.cancel(seek, "it was withdrawn")

    # Rating games again.

    async def _mend_ratings(self) -> None:
        """Where only a few games wait, this returns when all is done. More are left to a task."""
        if await self.store.write_unsynced(ratings.rate_again) and not self._rating:
            self._rating = self.games.spawn(self._rate_again())
        await self._show_ratings()

    async def _rate_again(self) -> None:
        try:
            began = monotonic()
            while await self.store.write_unsynced(ratings.rate_again):
                await asyncio.sleep(min(_REST_AFTER_RATING * (monotonic() - began), _BEAT_SECONDS))
                began = monotonic()
        finally:
            self._rating = None
        await self._show_ratings()

    async def _show_ratings(self) -> None:
        """Bring every profile up to the file's ratings."""
        await self.accounts.recall_ratings()
        for game in self.games.live.values():
            for colour, member in game.seats.items():
                game.header.players[colour] = member.profile(game.header.ladder)
        self._changed()


async def _spelt(ruleset: str) -> str:
    """As today's rules spell it, which may have gained an option."""
    try:
        return (await fresh_game(ruleset)).ruleset
    except TurnwireError:
        return ruleset
