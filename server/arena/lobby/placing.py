"""Checks the arguments of `arena-seek`, and turns them into an open seek."""

from turnwire.protocol.errors import Code, TurnwireError, shown
from turnwire.server.arena.accounts.accounts import Accounts
from turnwire.server.arena.games.live_games import LiveGames, new_id
from turnwire.server.arena.games.stored_games import GameHeader
from turnwire.server.arena.lobby.matchmaker import Matchmaker
from turnwire.server.arena.lobby.seek import Seek
from turnwire.server.arena.lobby.seeks import Seeks
from turnwire.server.arena.members import HOUSE, Member
from turnwire.server.arena.plan import Timing, require_two_players
from turnwire.server.service import Bot
from turnwire.server.session import fresh_game

_LONGEST_TIME = 40
"""The most characters in a time control, which is stored and shown as it was written."""


class SeekPlacer:
    def __init__(
        self, games: LiveGames, accounts: Accounts, seeks: Seeks, matchmaker: Matchmaker
    ) -> None:
        self._games, self._accounts = games, accounts
        self._seeks, self._matchmaker = seeks, matchmaker

    async def place(
        self,
        maker: Member,
        host_bot: Bot,
        *,
        rematch: str | None = None,
        ladder: str | None = None,
        ruleset: str | None = None,
        time: str | None = None,
        days: int | None = None,
        rated: bool = False,
        or_unrated: bool = False,
        colour: str | None = None,
        to: str | None = None,
        link: bool = False,
    ) -> str:
        """Opens a seek, or accepts one on the same terms, and returns the game's id.

        A game that is on no ladder must have a ruleset that `host_bot` offers.
        """
        if rematch:
            if any((ladder, ruleset, time, days, rated, or_unrated, colour, to, link)):
                raise _bad_argument("a rematch is on the terms of its game, and takes no others")
            return await self._rematch(maker, rematch)
        if or_unrated and not rated:
            raise _bad_argument("or-unrated goes with rated=true")
        if ladder:
            if ruleset or time or days:
                raise _bad_argument("a ladder has its own ruleset and time")
            ladder, ruleset, timing, *_ = self._games.plan.ladder(ladder)
        elif rated or not ruleset:
            raise _bad_argument("name a ladder, or for an unrated game a ruleset")
        elif len(time or "") > _LONGEST_TIME:
            raise _bad_argument(f"time is at most {_LONGEST_TIME} characters")
        else:
            timing = Timing(time, days=days)
        timing.check()
        game = await fresh_game(ruleset)
        require_two_players(game)
        if not ladder:
            host_bot.check_game(game)
        opponent = None if to is None else self._accounts.find(to)
        if to is not None and not (opponent and opponent.connections):
            raise TurnwireError(Code.NOT_FOUND, f"the player {shown(to)} is not here")
        header = GameHeader(new_id(), game.ruleset, ladder, rated, timing, {}, {}, link)
        colour = colour and game.find_player(colour)
        seek = Seek(header, maker, colour, opponent, or_unrated=or_unrated)
        if match := self._seeks.match_for(seek):
            await self._seeks.accept(match, maker, seek)
            return match.header.id
        return await self._add(seek)

    async def _rematch(self, maker: Member, game_id: str) -> str:
        """Offers a rematch with the colours swapped, or accepts the opponent's offer."""
        header, _ = await self._games.finished(game_id)
        if not (own := header.colour_of(maker.key)):
            raise TurnwireError(Code.FORBIDDEN, f"you had no seat in {shown(game_id)}")
        for seek in self._seeks.open.values():
            if seek.after == game_id:
                if seek.to is maker and not seek.is_taken:
                    await self._seeks.accept(seek, maker)
                return seek.header.id
        [(colour, profile)] = [seat for seat in header.players.items() if seat[0] != own]
        opponent = self._accounts.member(header.holders[colour], profile["name"], profile["kind"])
        if not opponent.connections:
            raise TurnwireError(Code.NOT_FOUND, f"{opponent.mention} has left")
        if header.ladder:
            self._games.plan.ladder(header.ladder)  # raises if the ladder is gone
        header = header._replace(id=new_id(), players={}, holders={})
        return await self._add(Seek(header, maker, colour, opponent, game_id))

    async def _add(self, seek: Seek) -> str:
        """Opens a seek. A house bot accepts at once, and any other bot when it is next free."""
        opponent = seek.to
        if opponent and opponent.is_bot:
            bot = self._matchmaker.find(opponent)
            if not bot or seek.header.ladder not in [ladder.name for ladder in bot.ladders]:
                message = f"{opponent.mention} plays only on its ladders"
                raise TurnwireError(Code.UNSUPPORTED, message)
            if opponent.kind == HOUSE:
                self._matchmaker.require_house_seat(seek.maker)
        await self._seeks.add(seek)
        if opponent and opponent.kind == HOUSE:
            self._matchmaker.challenge(seek, opponent)
        return seek.header.id


def _bad_argument(message: str) -> TurnwireError:
    return TurnwireError(Code.BAD_ARGUMENT, message)
