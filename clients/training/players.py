"""The two searches as training uses them: a few dozen evaluations a move, or some playouts."""

from typing import Any, NamedTuple, Protocol

import numpy as np

from turnwire.clients.training.samples import Array
from turnwire.engine.rules.game import Game
from turnwire.engine.search.mcts import MctsSearcher
from turnwire.engine.search.network.evaluator import Evaluator
from turnwire.engine.search.network.file import Network
from turnwire.engine.search.network.gumbel import SearchBudget, halve
from turnwire.engine.search.searcher import Job
from turnwire.engine.search.tree import Tree
from turnwire.engine.support.signal import Signal
from turnwire.protocol.errors import TurnwireError
from turnwire.protocol.values import PASS, Limit

_MEGABYTES = 4
_EVERY_LINE = 1000
_PASS_APPEAL = 1.0
"""Added to the logit of passing back, or a game that is decided would drag on."""


class Opinion(NamedTuple):
    """A search's move, and how it thinks the game stands for the mover."""

    move: str
    won: float
    lead: float
    moves: Array
    policy: Array
    """How good each of those moves looked, as chances."""


class TrainingPlayer(Protocol):
    searcher: MctsSearcher[Any]

    def choose(self, game: Game, effort: SearchBudget, noise: float) -> Opinion: ...


class PlayoutPlayer:
    """The search with no network, which plays the first games and is the yardstick afterwards."""

    def __init__(self, game: Game, playouts: int, dice: np.random.Generator) -> None:
        self.searcher: MctsSearcher[Any] = game.searcher()(_MEGABYTES)
        self._limit = Limit(nodes=playouts, lines=_EVERY_LINE)
        self._dice = dice

    def choose(self, game: Game, effort: SearchBudget, noise: float) -> Opinion:
        seed = int(self._dice.integers(2**31))
        job = Job(game.copy(), self._limit, Signal(), seed=seed, may_resign=False)
        decision = self.searcher.search(job)
        move, info = decision.move, decision.info
        moves = np.array([self.searcher.encode(game, line.moves[0]) for line in info.lines])
        visits, best = np.array([line.visits for line in info.lines]), info.lines[0]
        return Opinion(
            move, best.winrate or 0, (best.score or 0) / 100, moves, visits / visits.sum()
        )


class NetworkPlayer:
    def __init__(self, game: Game, network: Network, dice: np.random.Generator) -> None:
        self.searcher: MctsSearcher[Any] = game.searcher()(1)
        self._tree = Tree(_MEGABYTES << 20)
        self._evaluator = Evaluator(network, _MEGABYTES << 20, int(dice.integers(2**31)))
        self._dice = dice

    def choose(self, game: Game, effort: SearchBudget, noise: float) -> Opinion:
        """With a `noise` of 1 the candidates are drawn from the policy; with 0, its best."""

        def is_playable(number: int) -> bool:  # a simulation may bend the rules
            move = self.searcher.spell(game, number)
            try:
                return bool(game.check(move)) and not self.searcher.stalls(game, move)
            except TurnwireError:
                return False

        vocabulary = self._evaluator.network.vocabulary
        encoding = self.searcher.encoding(game, 0, Signal(), vocabulary)
        puct = self._evaluator.grower(self._tree, encoding)
        choices = puct.plant(None, None)
        appeal = noise * self._dice.gumbel(size=len(choices))
        if game.history and game.history[-1].move == PASS:
            appeal += _PASS_APPEAL * (choices["move"] == self.searcher.encode(game, PASS))
        best, policy = halve(puct, choices, effort, appeal, is_playable)
        move = self.searcher.spell(game, int(choices["move"][best.place]))
        won, lead = best.wins / best.playouts, best.lead / best.playouts
        return Opinion(move, won, lead, choices["move"], policy)
