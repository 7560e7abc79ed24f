"""The games in progress, and the tasks that serve them."""

import asyncio
import logging
import secrets
from collections.abc import Callable, Coroutine, Mapping
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from typing import Any

from turnwire.engine.contest.contest import Contest
from turnwire.engine.rules.asking import ask
from turnwire.engine.rules.game import Game
from turnwire.engine.support.threads.background import run_in_thread
from turnwire.protocol.errors import Code, TurnwireError, shown
from turnwire.protocol.native.fields import Fields
from turnwire.server.arena.accounts.accounts import Accounts
from turnwire.server.arena.games import stored_games
from turnwire.server.arena.games.live_game import LiveGame, terms_of
from turnwire.server.arena.games.snapshots import final_state, snapshot
from turnwire.server.arena.games.stored_games import GameHeader
from turnwire.server.arena.members import GUEST, Member
from turnwire.server.arena.plan import ArenaPlan
from turnwire.server.arena.store.arena_store import ArenaStore

_KEPT_IN_MEMORY = 1000
"""How many finished games an arena without a file keeps."""

log = logging.getLogger(__name__)


def new_id() -> str:
    """Returns a game's id. It is too long to guess, since a link is enough to join a game."""
    return secrets.token_hex(8)


class LiveGames:
    def __init__(self, plan: ArenaPlan, on_trouble: Callable[[], None]) -> None:
        self.plan = plan
        self.store = ArenaStore(plan.db, self._on_disk_trouble)
        self.live: dict[str, LiveGame] = {}
        self.on_change: Callable[[], None] = lambda: None
        """Called when a game begins or ends, and when a seek opens or closes."""
        self._on_trouble = on_trouble
        self._tasks: set[asyncio.Task[None]] = set()
        self._is_closing = False

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Starts a task that is cancelled when the arena stops."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._on_task_done)
        if self._is_closing:
            task.cancel()
        return task

    async def restore(self, accounts: Accounts) -> None:
        """Resumes the games that were in progress. A game whose rules are missing stays stored."""
        for header, record, state, steps in await self.store.read(stored_games.unfinished):
            seats = {
                colour: accounts.member(header.holders[colour], profile["name"], profile["kind"])
                for colour, profile in header.players.items()
            }
            replay = partial(Contest.restore, record, terms_of(header, self.plan), state)
            try:
                contest = await run_in_thread(replay, f"ruleset {header.ruleset}")
            except TurnwireError as error:
                log.error("a game cannot go on", extra={"game": header.id, "cause": str(error)})
            else:
                self._add(LiveGame(self, header, record, contest, seats, steps))

    async def begin(self, header: GameHeader, game: Game, seats: Mapping[str, Member]) -> None:
        """Starts a game. `seats` gives the header's players. Any moves in `game` are an opening."""
        profiles = {colour: seats[colour].profile(header.ladder) for colour in game.players}
        holders = {colour: member.key for colour, member in seats.items()}
        header = header._replace(players=profiles, holders=holders)
        contest = await ask(game, Contest, game, terms_of(header, self.plan), header.recorded_names)
        now = datetime.now(UTC)
        event = f"{'Rated' if header.rated else 'Unrated'} {header.ladder or 'game'}"
        tags = {"Event": event, "Date": f"{now:%Y.%m.%d}", "GameId": header.id}
        began = now.isoformat("T", "seconds")
        record = replace(contest.record(), tags=tags | header.timing.tags, began=began)
        await self.store.write_unsynced(stored_games.begin, header, record)
        self._add(LiveGame(self, header, record, contest, seats))
        for member in seats.values():
            member.notify({"event": "began", "id": header.id})

    def ended(self, game: LiveGame) -> None:
        del self.live[game.header.id]
        for member in game.seats.values():
            member.games.discard(game.header.id)
            member.rated_games.discard(game.header.id)
        if not self.plan.db:
            self.spawn(self.store.write_unsynced(stored_games.forget_all_but, _KEPT_IN_MEMORY))
        self.on_change()

    async def void(self, game_id: str) -> None:
        """Voids a game, whether it is being played, is finished, or waits for missing rules."""
        if game := self.live.get(game_id):
            await game.void()
        await self.store.write(stored_games.void, game_id)

    def are_untimed(self) -> bool:
        """Returns whether every game in progress is untimed or is played by correspondence."""
        return not any(game.header.timing.is_live for game in self.live.values())

    def of(self, member: Member) -> list[LiveGame]:
        return [self.live[game] for game in member.games]

    async def finished(self, game_id: str) -> tuple[GameHeader, Fields]:
        """Returns a finished game's header, and a snapshot in the form of a live game's."""
        if not (found := await self.store.read(stored_games.finished, game_id)):
            raise TurnwireError(Code.NOT_FOUND, f"there is no game {shown(game_id)}")
        header, record, changes = found
        return header, snapshot(header, record, final_state(header, record, changes))

    def hand_over(self, guest: Member, account: Member) -> list[GameHeader]:
        """Gives an account a guest's seats, but none against itself. Returns the new headers."""
        games = [game for game in self.of(guest) if game.header.id not in account.games]
        for game in games:
            guest.games.remove(game.header.id)
            account.games.add(game.header.id)
            game.hand_over(game.header.colour_of(guest.key) or "", account)
        self.on_change()
        return [game.header for game in games]

    def require_room(self, member: Member, beginning: int) -> None:
        """Raises `limit` unless a person or a guest may start a game, beside those `beginning`."""
        limits = self.plan.limits
        self.store.require_room()
        if len(self.live) >= limits.all_games:
            raise TurnwireError(Code.LIMIT, f"the arena is full, with {limits.all_games} games")
        if len(member.games) + beginning >= limits.games:
            who = "a guest" if member.kind == GUEST else member.mention
            raise TurnwireError(Code.LIMIT, f"{who} may play {limits.games} games at once")
        most = limits.games * limits.per_address
        if member.address and 2 * len(self.live) >= most:
            seated = (other for game in self.live.values() for other in game.seats.values())
            neighbours = (other for other in seated if other.address == member.address)
            # A guest's seat never counts against an account, since anyone can make guests.
            if sum(member.kind == GUEST or other.kind != GUEST for other in neighbours) >= most:
                raise TurnwireError(Code.LIMIT, f"one address may hold {most} seats at once")

    async def stop(self) -> bool:
        """Cancels all tasks, and leaves the games in the file. Returns False if already stopped."""
        was_open, self._is_closing = not self._is_closing, True
        for task in self._tasks:
            task.cancel()
        for game in self.live.values():
            game.close()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        return was_open

    def _add(self, game: LiveGame) -> None:
        self.live[game.header.id] = game
        for member in game.seats.values():
            member.games.add(game.header.id)
            if game.header.rated:
                member.rated_games.add(game.header.id)
        game.refresh()
        self.on_change()

    def _on_disk_trouble(self) -> None:
        for game in self.live.values():
            game.pause() if self.store.trouble else game.refresh()
        self._on_trouble()

    def _on_task_done(self, task: asyncio.Task[None]) -> None:
        """Logs a task's failure, unless it is a refusal, which is for whoever awaits the task."""
        self._tasks.remove(task)
        error = None if task.cancelled() else task.exception()
        if error and not isinstance(error, TurnwireError):
            log.error("the arena failed at a task", exc_info=error)
