"""Who may have a game with a house bot."""

from math import ceil

from turnwire.protocol.errors import Code, TurnwireError
from turnwire.server.arena.arena import Arena
from turnwire.server.arena.members import GUEST, HOUSE, Member


def require_house_seat(arena: Arena, member: Member) -> None:
    """Raise `limit` unless they may challenge a house bot.

    Anyone can become a new guest at will, so guests are also counted by their address.
    """
    limits, games = arena.plan.limits, arena.games
    playing = (game for bot in arena.bots.house for game in games.of(bot.member))
    seated = [one for game in playing for one in game.seats.values()]
    seated += [s.maker for s in arena.seeks.open.values() if s.to and s.to.kind == HOUSE]
    if seated.count(member) >= (most := limits.house_games_each):
        raise TurnwireError(Code.LIMIT, f"a player may have {most} games with house bots at once")
    most = ceil(limits.house_games / 2)
    if member.kind == GUEST and sum(one.origin == member.origin for one in seated) >= most:
        message = f"the guests at one address may have {most} games with house bots at once"
        raise TurnwireError(Code.LIMIT, message)
    if arena.bots.house_seats <= 0:
        raise TurnwireError(Code.LIMIT, "the house bots are all busy: try again soon")
