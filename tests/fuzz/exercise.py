"""Every way into a game's kernels, with what must hold in any position."""

import json
import random
from array import array
from contextlib import suppress
from functools import cache
from typing import ClassVar, get_args

from turnwire.engine.rules.families import ChessLike, Markable, Puzzle, StoneStatus, Territorial
from turnwire.engine.rules.registry import new_game
from turnwire.engine.search.mcts import MctsSearcher
from turnwire.engine.search.searcher import Job
from turnwire.engine.support.signal import Signal
from turnwire.protocol.errors import TurnwireError
from turnwire.protocol.values import RESIGN, Limit

PLAYOUTS, NODES = 60, 10_000


class WildNetwork:
    """Answers with any bits at all, as a file from elsewhere may."""

    vocabulary: ClassVar = {"features": [], "gestures": [], "buttons": [], "symmetries": [0, 5]}

    def run(self, layout, count, inputs, answers):
        size, rng = count * layout.slots, random.Random(bytes(inputs))
        tame = array("f", [rng.gauss(0, 3) for _ in range(97)]).tobytes() * (size // 97 + 1)
        answers[: 4 * size] = rng.choice([tame[: 4 * size], rng.randbytes(4 * size)])


WILD_NETWORK = WildNetwork()


@cache
def smallest(kind):
    """One searcher meets every board, as the pool's do."""
    return kind(1)


def exercise(game, rng, kind=None):
    """Look and search, play on, look and search again with the same tables, and go back."""
    print(f"{game.ruleset}\n{game.start}")
    searcher = smallest(kind or game.searcher())
    searcher.clear()
    first, plies = game.position(), len(game.history)
    for stride in (rng.choice([1, 2, 30 if len(game.legal()) < 2000 else 3]), 0):
        look(game, rng)
        if game.legal():
            search(game, searcher, rng)
        wander(game, rng, stride)
    while len(game.history) > plies:
        game.undo()
    assert game.position() == first


def wander(game, rng, plies):
    for _ in range(plies):
        if not (legal := game.legal()):
            break
        move = rng.choice(legal)
        if isinstance(game, Territorial) and rng.random() < 0.1:
            with suppress(TurnwireError):  # the move may be illegal for the other colour
                game.play(move, game.opponent(game.turn))
        else:
            game.play(move)


def look(game, rng):
    legal, position = game.legal(), game.position()
    assert len(set(legal)) == len(legal)
    assert legal or game.over  # a drawn game of chess may be played on
    assert (game.outcome() is not None) == game.over
    assert game.score()
    json.dumps([game.view(), game.explain()], allow_nan=False)
    assert game.can_win(game.turn) in (True, False)
    if isinstance(game, ChessLike):
        assert all(game.read_san(game.san(move)) == move for move in legal[::7])
    if isinstance(game, Markable):
        stones = [
            cell for status in get_args(StoneStatus) for g in game.groups(status) for cell in g
        ]
        assert set(game.doubtful()) <= set(stones) and len(set(stones)) == len(stones)
    if legal:
        assert game.copy().perft(1, Signal()) == len(legal)
    assert game.copy().perft(rng.choice([2, 3, 30]), Signal(hard=0.01)) >= 0
    assert game.position() == position


def search(game, searcher, rng):
    legal = game.legal()
    nodes = PLAYOUTS if isinstance(searcher, MctsSearcher) else NODES
    limit = Limit(
        nodes=rng.choice([1, nodes, nodes, nodes]),
        depth=rng.choice([None, None, None, 1, 10**9]),
        lines=rng.choice([1, 1, 3, 10**6]),
        only=rng.choice([(), (), (), tuple(rng.sample(legal, min(3, len(legal))))]),
        cleanup=rng.random() < 0.2,
        endless=rng.random() < 0.2,
        ownership=rng.random() < 0.5,
    )
    job = Job(
        game.copy(),
        limit,
        Signal(hard=rng.choice([0, *[60] * 9])),
        report=rng.choice([None, lambda info: None]),
        interval=0,
        threads=rng.choice([1, 2]),
        seed=rng.randrange(2**31),
        skill=rng.choice([0, 7, 20, 20, 20]),
        network=WILD_NETWORK if searcher.takes_network and rng.random() < 0.5 else None,
    )
    move, info = searcher.search(job)
    assert move in (*(limit.only or legal), RESIGN)
    assert all(line.moves[0] in legal for line in info.lines)
    assert all(-1 <= share <= 1 for share in info.ownership)
    if isinstance(game, Puzzle):
        solve(game, searcher, nodes)


def solve(game, searcher, nodes):
    solution = searcher.solve(Job(game.copy(), Limit(nodes=nodes), Signal()))
    solved = new_game(game.ruleset, position=game.position())
    for move in solution.moves:
        solved.play(move)
    assert solved.over == (solution.status in ("optimal", "solved"))
