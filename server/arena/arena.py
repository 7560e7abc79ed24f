"""The arena as a whole, which joins its parts, tracks who is here, and runs periodic work."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import count, islice
from time import monotonic

from turnwire.protocol.errors import Code, TurnwireError
from turnwire.protocol.native.fields import Fields
from turnwire.server.arena import operator
from turnwire.server.arena.accounts.accounts import Accounts
from turnwire.server.arena.bots.connected import ConnectedBot
from turnwire.server.arena.bots.house import HouseBot, try_house
from turnwire.server.arena.games import stored_games
from turnwire.server.arena.games.downloads import FileWriter
from turnwire.server.arena.games.live_game import LiveGame
from turnwire.server.arena.games.live_games import LiveGames
from turnwire.server.arena.lobby import stored_seeks
from turnwire.server.arena.lobby.matchmaker import Matchmaker
from turnwire.server.arena.lobby.placing import SeekPlacer
from turnwire.server.arena.lobby.seeks import Seeks
from turnwire.server.arena.members import GUEST, Member, Subscriber
from turnwire.server.arena.plan import ArenaPlan, Ladder
from turnwire.server.arena.queues import Queues
from turnwire.server.arena.store import ratings
from turnwire.server.arena.store.arena_store import Sql
from turnwire.server.arena.uploads.uploads import Uploads
from turnwire.server.hosting.rate_limit import RateLimit
from turnwire.server.session import fresh_game

_TICK_SECONDS = 0.5
_HEARTBEAT_TICKS = 4
"""How often the file notes that the arena is alive. After a kill, clocks stop at the last note."""
_ABSENCE_TICKS = 1200
"""How often the file notes how long the makers of seeks have been away."""
_RATING_TICKS = 7200
"""How often the ratings in memory are read again, since time alone makes them provisional."""
_LAST_WRITE_SECONDS = 2.0
_REST_AFTER_RATING = 9
"""While games are being rated again, that task rests this many times as long as it works."""
_SHOWN = 100
"""The most items in each of the lobby's lists."""

log = logging.getLogger(__name__)


class Arena:
    def __init__(self, plan: ArenaPlan) -> None:
        self.plan, limits = plan, plan.limits
        self.games = LiveGames(plan, self._announce_trouble)
        self.store = self.games.store
        self.accounts = Accounts(self.store, plan)
        self.seeks = Seeks(self.games)
        self.matchmaker = Matchmaker(self.games, self.seeks)
        self.placer = SeekPlacer(self.games, self.accounts, self.seeks, self.matchmaker)
        parts = self.games, self.accounts, self.matchmaker
        self.uploads = Uploads(*parts, self.enter) if plan.uploads else None
        self.seek_rate = RateLimit("seeks", limits.seeks, 60, limits.per_address)
        self.act_rate = RateLimit("acts", limits.acts, 60, limits.per_address)
        self.queues, self.files = Queues(), FileWriter()
        self.sessions: dict[Subscriber, Member | None] = {}
        """Each connection, and whom it is logged in as."""
        self.in_lobby: set[Subscriber] = set()
        """The connections that have seen the lobby, and have not been told of a change since."""
        self.games.on_change = self._note_change
        self._here: dict[Member, None] = {}
        self._lobby_changed = False
        self._rating_task: asyncio.Task[None] | None = None

    async def open(self) -> None:
        """Restores the games and seeks from the file, and seats the arena's own bots."""
        plan = self.plan
        stored = await self.store.read(operator.ladders)
        for ladder in plan.ladders:
            before = stored.get(ladder.name, ladder.ruleset)
            if before != ladder.ruleset and await _canonical(before) != ladder.ruleset:
                cause = f"the ratings of {ladder.name} are for {before}; give this one another name"
                raise TurnwireError(Code.BAD_ARGUMENT, f"{plan.db}: {cause}")
        await self.store.write(operator.add_ladders, plan.ladders)
        await self.games.restore(self.accounts)
        await self.seeks.restore(self.accounts)
        for house, ladders in zip(plan.house, await try_house(plan), strict=True):
            await self.store.write(operator.add_house_bot, house, ladders)
            bot = HouseBot(await self.accounts.load(house.name), house, ladders, self.games)
            self.matchmaker.house.append(bot)
            self.arrive(bot.member, bot)
            for game in bot.member.games:
                bot.notify({"event": "began", "id": game})
        if self.uploads:
            await self.uploads.open()
        await self._void_unplayable_games()
        await self._update_ratings()
        self.games.spawn(self._tick())

    async def _void_unplayable_games(self) -> None:
        """Voids the games of uploaded bots that the arena no longer runs, by no fault of theirs."""
        for game in list(self.games.live.values()):
            uploaded = (one for colour, one in game.seats.items() if game.header.version_of(colour))
            if not all(self.uploads and self.uploads.holds(bot) for bot in uploaded):
                await game.void()

    async def stop(self) -> None:
        """Stops play. From this moment no clock is charged."""
        if await self.games.stop() and not self.store.trouble:
            with suppress(TimeoutError):
                async with asyncio.timeout(_LAST_WRITE_SECONDS):
                    await self.store.write_unsynced(stored_games.note_alive)
                    await self.seeks.note_absences()
        await self.files.close()

    # Presence, and the lobby.

    def arrive(self, member: Member, connection: Subscriber) -> None:
        member.connections.add(connection)
        if member not in self._here:
            self._here[member] = None
            self._note_presence(member)
            if self.seeks.made_by(member):
                self.games.spawn(self.seeks.match_again(member))

    def leave(self, member: Member, connection: Subscriber) -> None:
        member.connections.discard(connection)
        member.followers.discard(connection)
        if not member.connections and member in self._here:
            del self._here[member]
            self._note_presence(member)

    def enter(self, entrant: ConnectedBot, ladders: Sequence[Ladder]) -> None:
        """Starts a bot's games. It counts as here, and its clock runs, only once it is ready."""

        async def serve() -> None:
            member = entrant.member
            if not entrant.is_uploaded:
                if self.uploads and self.uploads.holds(member):
                    advice = "withdraw it, and let its game end, before it dials in"
                    return entrant.dismiss(f"{member.name} has been uploaded: {advice}")
                if member.version:  # It was uploaded while the arena allowed that.
                    await self.accounts.set_version(member, 0)
            on_ready = partial(self.arrive, member, entrant)
            try:
                await self.matchmaker.serve(entrant, ladders, on_ready)
            finally:
                self.leave(member, entrant)

        self.games.spawn(serve())

    async def hand_over(self, guest: Member, account: Member) -> None:
        """Gives an account the games and seeks of the guest who has just logged in to it.

        Everything changes in memory at one moment, and in the file by one transaction.
        """
        await self.seeks.wait_for_beginnings(guest)
        headers, seeks = self.games.hand_over(guest, account), self.seeks.hand_over(guest, account)
        account.tell_followers()

        def store(sql: Sql) -> int:
            stored_seeks.update(sql, seeks)
            return stored_games.hand_over(sql, guest, account, headers)

        account.finished = await self.store.write(store)

    def end_logins(self, member: Member, cause: str, but: Subscriber | None = None) -> None:
        """Dismisses a member's connections, whether they entered as a bot or only logged in."""
        sessions = {session for session, whose in self.sessions.items() if whose is member}
        entrant = self.matchmaker.entrants.get(member)
        for connection in {*sessions, *member.connections, entrant} - {but}:
            if connection:
                connection.dismiss(cause)

    def lobby(self, member: Member | None) -> Fields:
        """Returns the reply to `arena-lobby`, as this member sees it."""

        def describe(ladder: Ladder) -> Fields:
            bots = [*self.matchmaker.house, *self.matchmaker.entrants.values()]
            profiles = [bot.member.profile(ladder.name) for bot in bots if ladder in bot.ladders]
            facts = {"name": ladder.name, "ruleset": ladder.ruleset, "bots": profiles[:_SHOWN]}
            return facts | ladder.timing._asdict()

        seeks = (seek for seek in self.seeks.open.values() if not seek.is_taken)
        own = self.mine(member) if member else {"games": [], "seeks": []}
        public = (s for s in seeks if not (s.to or s.header.private or s.maker is member))
        live = (game.header for game in reversed(self.games.live.values()))
        uploaded_last = sorted(self._here, key=lambda one: one.version > 0)
        here = (one.profile() for one in uploaded_last if one.kind != GUEST)
        return {
            "accounts": bool(self.plan.db),
            "uploads": self.plan.uploads,
            "trouble": self.store.trouble,
            "ladders": list(map(describe, self.plan.ladders)),
            "seeks": own["seeks"] + [seek.shown_to(member) for seek in islice(public, _SHOWN)],
            "games": list(islice((one.public() for one in live if not one.private), _SHOWN)),
            "here": list(islice(here, _SHOWN)),
            "counts": {"games": len(self.games.live), "here": len(self._here)},
            "mine": own["games"],
        }

    def mine(self, member: Member) -> Fields:
        """Returns the reply to `arena-mine`."""

        def describe(game: LiveGame) -> Fields:
            is_turn = any(one is member and game.is_turn_of(c) for c, one in game.seats.items())
            return game.header.public() | {"yours": is_turn}

        seeks = self.seeks.made_by(member) + self.seeks.made_to(member)[:_SHOWN]
        games = list(map(describe, self.games.of(member)))
        return {"games": games, "seeks": [seek.shown_to(member) for seek in seeks]}

    def _note_presence(self, member: Member) -> None:
        for game in self.games.of(member):
            game.refresh()
        self._lobby_changed = True

    def _note_change(self) -> None:
        self._lobby_changed = True
        self.matchmaker.pair_soon()

    def _announce_trouble(self) -> None:
        for session in list(self.sessions):
            session.notify({"event": "trouble", "trouble": self.store.trouble})
        self._note_change()

    # Periodic work.

    async def _tick(self) -> None:
        for tick in count():
            await asyncio.sleep(_TICK_SECONDS)
            self.seeks.expire()
            if self._lobby_changed:
                told, self.in_lobby, self._lobby_changed = self.in_lobby, set(), False
                for session in told:
                    session.notify({"event": "lobby"})
            if self.plan.db and not self.store.trouble:
                if self.games.live and not tick % _HEARTBEAT_TICKS:
                    self.games.spawn(self.store.write_unsynced(stored_games.note_alive))
                if not (tick + 1) % _ABSENCE_TICKS:
                    self.games.spawn(self.seeks.note_absences())
                if not (tick + 1) % _RATING_TICKS:
                    self.games.spawn(self.accounts.reload_ratings())
                try:
                    await self._run_orders()
                except Exception:
                    log.exception("the operator's orders cannot be read")

    async def _run_orders(self) -> None:
        """Carries out the orders that `turnwire admin` has left in the file."""
        for number, kind, subject in await self.store.read(operator.orders):
            log.info("ordered", extra={"order": kind, "subject": subject})
            if kind == operator.VOID:
                await self.games.void(subject)
                await self._update_ratings()
            elif member := self.accounts.find(subject):
                self._expel(member, is_banned=kind == operator.BAN)
            if kind == operator.BAN:
                if self.uploads:
                    await self.uploads.take_out(subject)
                for game in await self.store.read(stored_games.unfinished_of, subject):
                    await self.games.void(game)
                await self._update_ratings()
            await self.store.write(operator.delete_order, number)

    def _expel(self, member: Member, *, is_banned: bool) -> None:
        cause = f"{member.name} is banned" if is_banned else "the password has been reset"
        self.end_logins(member, cause)
        for seek in self.seeks.made_by(member):
            self.seeks.cancel(seek, "it was withdrawn")

    # Rating games again.

    async def _update_ratings(self) -> None:
        """Rates games again after a void game. A few are done at once, and more by a task."""
        if await self.store.write_unsynced(ratings.rate_again) and not self._rating_task:
            self._rating_task = self.games.spawn(self._rate_again())
        await self._refresh_profiles()

    async def _rate_again(self) -> None:
        try:
            began = monotonic()
            while await self.store.write_unsynced(ratings.rate_again):
                await asyncio.sleep(min(_REST_AFTER_RATING * (monotonic() - began), _TICK_SECONDS))
                began = monotonic()
        finally:
            self._rating_task = None
        await self._refresh_profiles()

    async def _refresh_profiles(self) -> None:
        """Updates the ratings that live games and the lobby show."""
        await self.accounts.reload_ratings()
        for game in self.games.live.values():
            for colour, member in game.seats.items():
                if member.version == game.header.version_of(colour):
                    game.header.players[colour] = member.profile(game.header.ladder)
        self._note_change()


async def _canonical(ruleset: str) -> str:
    """Returns a ruleset as its present rules write it, since they may have gained an option."""
    try:
        return (await fresh_game(ruleset)).ruleset
    except TurnwireError:
        return ruleset
