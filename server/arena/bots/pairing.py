"""Whom a waiting bot plays next, with which colour, and from which opening."""

import random
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from turnwire.engine.rules.game import Game
from turnwire.engine.rules.registry import new_game
from turnwire.engine.rules.ruleset import Ruleset, set_up_like
from turnwire.protocol.values import PASS
from turnwire.server.arena.members import Member
from turnwire.server.arena.plan import Ladder

# Each is a cost, in points of rating between the two.
_PER_REMATCH, _PER_GAME_ON_LADDER, _HOUSE, _CHANCE = 300, 200, 200, 100
_REMEMBERED = 6
_TRIES = 20


class PairableBot:
    """A bot, as pairing sees it."""

    def __init__(self, member: Member) -> None:
        self.member = member
        self.ladders: list[Ladder] = []
        self.recent: deque[tuple[str, str]] = deque(maxlen=_REMEMBERED)
        """The ladders and opponents of its last games."""
        self.firsts: Counter[str] = Counter()
        """By ladder, how many more games it has begun than its opponents have."""

    def met(self, ladder: Ladder, other: "PairableBot", *, first: bool) -> None:
        self.recent.append((ladder.name, other.member.key))
        self.firsts[ladder.name] += 1 if first else -1


class BotPairing(NamedTuple):
    ladder: Ladder
    first: PairableBot
    second: PairableBot


def pair(
    waiting: Sequence[PairableBot],
    house: Sequence[PairableBot],
    house_seats: int,
    dice: random.Random,
) -> Iterator[BotPairing]:
    """Each bot in turn takes its cheapest opponent. A house bot may be taken many times."""
    left = list(waiting)
    while left:
        one = left.pop(0)
        choices = [
            (_cost(one, other, ladder) + extra + dice.uniform(0, _CHANCE), ladder, other)
            for others, extra in ((left, 0), (house if house_seats > 0 else (), _HOUSE))
            for other in others
            for ladder in one.ladders
            if ladder in other.ladders
        ]
        if not choices:
            continue
        _, ladder, other = min(choices, key=lambda choice: choice[0])
        lead = one.firsts[ladder.name]
        if other in left:
            left.remove(other)
            lead -= other.firsts[ladder.name]
        else:
            house_seats -= 1
        first, second = (one, other) if (lead or dice.choice((-1, 1))) < 0 else (other, one)
        first.met(ladder, second, first=True)
        second.met(ladder, first, first=False)
        yield BotPairing(ladder, first, second)


def _cost(one: PairableBot, other: PairableBot, ladder: Ladder) -> float:
    """A rating that is still unsure is no reason to keep two apart."""
    ours, theirs = one.member.rating(ladder.name), other.member.rating(ladder.name)
    gap = max(abs(ours.rating - theirs.rating) - (ours.deviation + theirs.deviation) / 2, 0)
    rematches = one.recent.count((ladder.name, other.member.key))
    visits = sum(name == ladder.name for name, _ in one.recent)
    return gap + _PER_REMATCH * rematches + _PER_GAME_ON_LADDER * visits


def opened(ladder: Ladder, dice: random.Random) -> Game:
    """A game after random moves that do not end it. It runs the rules."""
    start = new_game(ladder.ruleset)
    position = Ruleset.of(start).draw_start(ladder.chosen, dice)
    for _ in range(_TRIES):
        game = set_up_like(start, position)
        for _ in range(ladder.opening_plies):
            if not game.over:
                game.play(dice.choice([move for move in game.legal() if move != PASS] or [PASS]))
        if not game.over:
            return game
    return start
