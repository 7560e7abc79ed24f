"""`arena-seek`: from what a person asks for to a seek that stands."""

from turnwire.protocol.errors import Code, TurnwireError, shown
from turnwire.server.arena.arena import Arena
from turnwire.server.arena.frontends.house import require_house_seat
from turnwire.server.arena.games.live_games import new_id
from turnwire.server.arena.games.stored_games import GameHeader
from turnwire.server.arena.lobby.seeks import Seek
from turnwire.server.arena.members import HOUSE, Member
from turnwire.server.arena.plan import Timing, require_two_players
from turnwire.server.service import Bot
from turnwire.server.session import fresh_game

_LONGEST_TIME = 40
"""Characters: it is stored and shown as it was written."""


async def place_seek(
    arena: Arena,
    maker: Member,
    offered: Bot,
    *,
    rematch: str | None = None,
    ladder: str | None = None,
    ruleset: str | None = None,
    time: str | None = None,
    days: int | None = None,
    rated: bool = False,
    colour: str | None = None,
    to: str | None = None,
    link: bool = False,
) -> str:
    """Returns the id of its game. Beyond the ladders, `offered` says which rulesets are played."""
    if rematch:
        if any((ladder, ruleset, time, days, rated, colour, to, link)):
            raise _bad("a rematch is on the terms of its game, and takes no others")
        return await _rematch(arena, maker, rematch)
    if ladder:
        if ruleset or time or days:
            raise _bad("a ladder has its own ruleset and time")
        ladder, ruleset, timing, *_ = arena.plan.ladder(ladder)
    elif rated or not ruleset:
        raise _bad("name a ladder, or for an unrated game a ruleset")
    elif len(time or "") > _LONGEST_TIME:
        raise _bad(f"time is at most {_LONGEST_TIME} characters")
    else:
        timing = Timing(time, days=days)
    timing.check()
    game = await fresh_game(ruleset)
    require_two_players(game)
    if not ladder:
        offered.check_game(game)
    opponent = None if to is None else arena.accounts.find(to)
    if to is not None and not (opponent and opponent.connections):
        raise TurnwireError(Code.NOT_FOUND, f"{shown(to)} is not here")
    header = GameHeader(new_id(), game.ruleset, ladder, rated, timing, {}, {}, link)
    return await _place(arena, Seek(header, maker, colour and game.find_player(colour), opponent))


async def _rematch(arena: Arena, maker: Member, game_id: str) -> str:
    """With the colours changed. If the opponent has asked already, it begins."""
    header, _ = await arena.games.finished(game_id)
    if not (own := header.colour_of(maker.key)):
        raise TurnwireError(Code.FORBIDDEN, f"you had no seat in {shown(game_id)}")
    for seek in arena.seeks.open.values():
        if seek.after == game_id:
            if seek.to is maker and not seek.is_taken:
                await arena.seeks.accept(seek, maker)
            return seek.header.id
    [(colour, profile)] = [seat for seat in header.players.items() if seat[0] != own]
    opponent = arena.accounts.member(header.holders[colour], profile["name"], profile["kind"])
    if not opponent.connections:
        raise TurnwireError(Code.NOT_FOUND, f"{opponent.name} has left")
    if header.ladder:
        arena.plan.ladder(header.ladder)
    header = header._replace(id=new_id(), players={}, holders={})
    return await _place(arena, Seek(header, maker, colour, opponent, game_id))


async def _place(arena: Arena, seek: Seek) -> str:
    """A house bot accepts at once, and any other when it is next free."""
    opponent = seek.to
    if opponent and opponent.is_bot:
        bot = arena.bots.find(opponent)
        if not bot or seek.header.ladder not in [ladder.name for ladder in bot.ladders]:
            raise TurnwireError(Code.UNSUPPORTED, f"{opponent.name} plays only on its ladders")
        if opponent.kind == HOUSE:
            require_house_seat(arena, seek.maker)
    await arena.seeks.add(seek)
    if opponent and opponent.kind == HOUSE:
        arena.bots.challenge(seek, opponent)
    return seek.header.id


def _bad(message: str) -> TurnwireError:
    return TurnwireError(Code.BAD_ARGUMENT, message)
