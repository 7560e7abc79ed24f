"""One connection's session at the arena. Each command `arena-NAME` is the method `do_NAME`.

The commands of a game in progress skip the queues, and return a `Deferred`. All others are
coroutines, which `execute` runs in their turn.
"""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial
from math import inf
from time import monotonic
from typing import Any

from msgspec import to_builtins

from turnwire.engine.contest.contest import Contest
from turnwire.engine.contest.terms import Offer
from turnwire.engine.rules.families import Markable
from turnwire.protocol.errors import Code, TurnwireError, shown
from turnwire.protocol.native.fields import Fields
from turnwire.server.arena.arena import Arena
from turnwire.server.arena.bots.remote import RemoteBot
from turnwire.server.arena.games import listings
from turnwire.server.arena.games.acts import Refusal
from turnwire.server.arena.games.live_game import LiveGame
from turnwire.server.arena.games.stored_games import GameHeader
from turnwire.server.arena.members import BOT, GUEST, Member, Subscriber
from turnwire.server.arena.uploads.intake import Transfer
from turnwire.server.arena.uploads.uploads import Uploads
from turnwire.server.connection import Connection
from turnwire.server.frontend import Deferred
from turnwire.server.handlers.search_call import SearchCall
from turnwire.server.session import Session

_SeatedChange = Callable[[LiveGame, str, Contest, float], None]
"""A `Change` that is first given the game, and the colour of the player who makes it."""

_MOST_PENDING = 256
"""The events that may wait to be sent. Beyond this the connection is closed, to start afresh."""
_OFFERS: dict[str, Offer] = {"draw": "draw", "take-back": "take-back"}
_RELISTEN_SECONDS = 1.0
"""`arena-listen` does queue if it is repeated within this time, with no command in between."""
_LISTINGS = ("players", "games", "player", "bots", "log")


class ArenaSession:
    def __init__(self, arena: Arena, session: Session) -> None:
        self._arena, self._session = arena, session
        self._connection: Connection = session.connection
        self._key = ""
        self._listened_at = -inf
        self._watched: dict[Subscriber, None] = {}
        self._pending: list[Fields] = []
        self._emit: Callable[[Fields], None] | None = None
        """Sends an event, while the client is listening."""
        self._on_end: Callable[[], None] = lambda: None
        self._transfer: Transfer | None = None
        arena.sessions[self] = None

    async def execute(self, command: str, *arguments: Any, **named: Any) -> Any:
        """Runs a command in its turn, so that no flood of commands holds up a game."""
        name = command.removeprefix("arena-").replace("-", "_")
        queues, address = self._arena.queues, self._session.address
        work = partial(getattr(self, f"do_{name}"), *arguments, **named)
        self._listened_at = -inf
        if name in _LISTINGS:
            return await queues.lists.run(address, work)
        await (queues.lists if name == "lobby" else queues.commands).wait(address)
        return await work()

    def close(self) -> None:
        self._drop_transfer()
        self._emit = None
        self._arena.in_lobby.discard(self)
        self._watched.pop(self, None)
        self._set_member(None)
        self._arena.sessions.pop(self, None)

    def notify(self, event: Fields) -> None:
        if self._emit and self._connection.writable and not self._pending:
            return self._emit(event)
        self._pending.append(event)
        self._flush()
        if len(self._pending) > _MOST_PENDING:
            self._connection.close()

    def dismiss(self, cause: str) -> None:
        self._set_member(None)
        self.notify({"event": "dismissed", "cause": cause})

    # Logging in.

    async def do_login(self, name: str, password: str, **flags: bool) -> Fields:
        arena, before = self._arena, self._member
        member, key = await arena.accounts.log_in(name, password, self._session.address, **flags)
        reply = self._finish_login(member, key)
        if before and before.kind == GUEST and not member.is_bot:
            await asyncio.shield(arena.games.spawn(arena.hand_over(before, member)))
        return reply | {"games": member.finished}

    async def do_resume(self, key: str | None) -> Fields:
        return self._finish_login(*await self._arena.accounts.resume(key))

    async def do_logout(self, key: str) -> None:
        await self._arena.accounts.log_out(key)
        self._set_member(None)

    async def do_password(self, old: str, new: str) -> None:
        arena, member, key = self._arena, self._logged_in, self._key
        hashes = await arena.accounts.check_new_password(member, old, new, self._session.address)

        async def change() -> None:
            await arena.accounts.change_password(member, key, *hashes)
            arena.end_logins(member, "the password has been changed", but=self)

        await asyncio.shield(arena.games.spawn(change()))

    async def do_enter(self, games: float = inf, ladders: Sequence[str] = ()) -> None:
        member, arena = self._member, self._arena
        if not member or member.kind != BOT:
            raise TurnwireError(Code.FORBIDDEN, "first log in, with bot=true")
        chosen = [arena.plan.ladder(name) for name in ladders] or arena.plan.ladders
        await arena.accounts.load(member.name)  # The bot may have been banned since its login.
        if self._member is not member:
            raise TurnwireError(Code.UNAUTHORIZED, "that login has ended: log in again")
        self.close()
        live = [one for one in arena.plan.ladders if one in chosen and one.timing.is_live]
        arena.enter(RemoteBot(member, self._connection, games), live)

    # Finding a game.

    async def do_lobby(self) -> Fields:
        self._arena.in_lobby.add(self)
        return self._arena.lobby(self._member)

    async def do_mine(self) -> Fields:
        member = self._logged_in
        member.followers.add(self)
        return self._arena.mine(member)

    async def do_seek(self, **terms: Any) -> str:
        member = self._person
        self._arena.seek_rate.spend(account=member.key, address=member.origin)
        return await self._arena.placer.place(member, self._session.bot, **terms)

    async def do_accept(self, seek_id: str) -> None:
        await self._arena.seeks.accept(self._arena.seeks.find(seek_id), self._person)

    async def do_cancel(self, seek_id: str) -> None:
        seek, member = self._arena.seeks.find(seek_id), self._person
        if member not in (seek.maker, seek.to):
            raise TurnwireError(Code.FORBIDDEN, "this seek is someone else's")
        cause = f"it was {'declined' if member is seek.to else 'withdrawn'}"
        await self._arena.seeks.withdraw(seek, cause)

    # Watching.

    async def do_watch(self, game_id: str | None) -> Fields:
        arena, key = self._arena, self._member.key if self._member else None
        self._watch({})
        if game_id is None:
            return {}
        if game := arena.games.live.get(game_id):
            self._watch(game.watchers)
            return game.snapshot() | {"you": game.header.colour_of(key)}
        if seek := arena.seeks.open.get(game_id):
            self._watch(seek.watchers)
            return seek.shown_to(self._member)
        header, snapshot = await self._finished(game_id)
        return snapshot | {"you": header.colour_of(key)}

    def do_listen(self, call: SearchCall) -> Deferred:
        reply, now = Deferred(ends_on_input=True), monotonic()
        if now < self._listened_at + _RELISTEN_SECONDS:
            reply.finish(partial(self._listen_in_turn, call))
        else:
            self._listen(call, reply.finish)
        self._listened_at = now
        return reply

    async def _listen_in_turn(self, call: SearchCall) -> None:
        await self._arena.queues.commands.wait(self._session.address)
        ended = asyncio.Event()
        self._listen(call, ended.set)
        await ended.wait()

    def _listen(self, call: SearchCall, on_end: Callable[[], None]) -> None:
        """Streams the events until the client's next input, and then calls `on_end`."""
        call.open_stream()
        self._emit, self._on_end = call.emit, on_end
        self._flush()
        call.end_on_input(self._stop_listening)

    def _stop_listening(self) -> None:
        self._emit = None
        self._on_end()

    async def do_players(self, **filters: Any) -> list[Fields]:
        return await self._arena.store.read(partial(listings.players, **filters))

    async def do_games(self, **filters: Any) -> list[Fields]:
        viewer = self._member.key if self._member else None
        return await self._arena.store.read(partial(listings.games, **filters, viewer=viewer))

    async def do_player(self, name: str) -> Fields:
        return await self._arena.store.read(listings.player, name)

    # Playing.

    def do_play(self, game_id: str, ply: int, move: str, thought: float = inf) -> Deferred:
        def play(game: LiveGame, colour: str, contest: Contest, now: float) -> None:
            lag = contest.state(now).used - thought if thought < inf else 0.0
            contest.play(colour, move, now, ply=ply, lag=lag)

        return self._submit(game_id, play)

    def do_act(self, game_id: str, action: str, dead: list[str] | None = None) -> Deferred:
        verb, _, subject = action.partition("-")

        def act(game: LiveGame, colour: str, contest: Contest, now: float) -> None:
            if action == "agree":
                contest.agree(colour, now, dead and list(filter(None, dead)))
            elif verb == "offer":
                if any(member.is_bot for member in game.seats.values()):
                    raise TurnwireError(Code.UNSUPPORTED, "a bot answers no offers")
                contest.offer(colour, _OFFERS[subject], now)
            elif subject in _OFFERS:
                contest.answer(colour, _OFFERS[subject], now, accept=verb == "accept")
            else:
                actions = {"resign": contest.resign, "abort": contest.abort, "claim": contest.claim}
                (actions | {"play-on": contest.play_on})[action](colour, now)

        return self._submit(game_id, act, is_counted=action != "resign")

    def do_mark(self, game_id: str, cell: str) -> Deferred:
        def mark(game: LiveGame, colour: str, contest: Contest, now: float) -> None:
            if not isinstance(contest.game, Markable):
                raise TurnwireError(Code.UNSUPPORTED, "this game has no dead stones to mark")
            contest.mark(colour, cell, now)

        return self._submit(game_id, mark, is_counted=True)

    def _submit(self, game_id: str, change: _SeatedChange, *, is_counted: bool = False) -> Deferred:
        """Makes a change from this member's seat in a game. `is_counted` charges an act."""
        reply, self._listened_at = Deferred(), -inf

        def conclude(refusal: Refusal | None) -> None:
            reply.finish(partial(self._refuse, game_id, *refusal) if refusal else None)

        try:
            game, colour = self._seat(game_id, is_counted)
        except TurnwireError as error:
            conclude(Refusal(error.code, error.message))
        else:
            game.submit(partial(change, game, colour), conclude)
        return reply

    async def _refuse(self, game_id: str, code: str, message: str) -> None:
        """Raises an error in its turn. A client without a seat could otherwise flood us."""
        await self._arena.queues.commands.wait(self._session.address)
        if code == Code.GAME_OVER and game_id not in self._arena.games.live:
            await self._finished(game_id)  # This raises if there never was such a game.
        raise TurnwireError(code, message)

    # Uploading bots.

    async def do_uploads(self) -> Fields:
        return dict(to_builtins(self._uploads.limits))

    async def do_upload(self, name: str, file: str, size: int) -> str:
        self._drop_transfer()
        address = self._session.address
        self._transfer = await self._uploads.begin(self._account, address, name, file, size)
        return self._transfer.id

    async def do_upload_part(self, text: str) -> None:
        uploads, account, transfer = self._uploads, self._account, self._transfer
        if not (transfer and transfer.owner is account):
            raise TurnwireError(Code.BAD_ARGUMENT, "first send arena-upload")
        await uploads.receive(transfer, text)

    async def do_bots(self) -> list[Fields]:
        return await self._uploads.bots_of(self._account)

    async def do_log(self, name: str, subject: str) -> Fields:
        return await self._uploads.log_of(self._account, name, subject)

    async def do_withdraw(self, name: str) -> None:
        await self._uploads.withdraw(self._account, name)

    def _drop_transfer(self) -> None:
        if self._transfer:
            self._uploads.abandon(self._transfer)

    @property
    def _uploads(self) -> Uploads:
        if not self._arena.uploads:
            message = "this arena takes no uploads; its operator allows them with --uploads"
            raise TurnwireError(Code.UNSUPPORTED, message)
        return self._arena.uploads

    @property
    def _account(self) -> Member:
        if self._logged_in.kind == GUEST:
            raise TurnwireError(Code.FORBIDDEN, "a guest has no bots: log in first")
        return self._logged_in

    @property
    def _member(self) -> Member | None:
        return self._arena.sessions.get(self)

    @property
    def _logged_in(self) -> Member:
        if not (member := self._arena.sessions.get(self)):
            raise TurnwireError(Code.UNAUTHORIZED, "first send arena-login or arena-resume")
        return member

    @property
    def _person(self) -> Member:
        if (member := self._logged_in).is_bot:
            raise TurnwireError(Code.FORBIDDEN, "a bot plays by arena-enter")
        return member

    def _seat(self, game_id: str, is_counted: bool) -> tuple[LiveGame, str]:
        """Returns a live game and this member's colour in it."""
        member, game = self._person, self._arena.games.live.get(game_id)
        if game is None:
            raise TurnwireError(Code.GAME_OVER, "the game is over")
        if not (colour := game.header.colour_of(member.key)):
            raise TurnwireError(Code.FORBIDDEN, f"you have no seat in {shown(game_id)}")
        self._arena.store.require_room()
        if is_counted:
            self._arena.act_rate.spend(account=member.key, address=member.origin)
        return game, colour

    async def _finished(self, game_id: str) -> tuple[GameHeader, Fields]:
        read = partial(self._arena.games.finished, game_id)
        return await self._arena.queues.lists.run(self._session.address, read)

    def _finish_login(self, member: Member, key: str) -> Fields:
        member.address, self._key = self._session.address, key
        if member.kind != GUEST:
            self._session.accounts.add(member)
        self._set_member(member)
        return member.profile() | {"games": member.finished, "key": key}

    def _set_member(self, member: Member | None) -> None:
        """Changes who is logged in. A bot counts as here only once it has entered."""
        before, self._arena.sessions[self] = self._member, member
        if before and before is not member:
            self._arena.leave(before, self)
        if member and not member.is_bot:
            self._arena.arrive(member, self)

    def _watch(self, watchers: dict[Subscriber, None]) -> None:
        self._watched.pop(self, None)
        self._watched, watchers[self] = watchers, None
        self._pending = [event for event in self._pending if event["event"] != "game"]

    def _flush(self) -> None:
        while self._pending and self._emit and self._connection.writable:
            self._emit(self._pending.pop(0))
