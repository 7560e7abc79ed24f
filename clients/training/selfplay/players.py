"""The two players of training's games: a search with a network, and the plain search."""

from typing import Any, NamedTuple

import numpy as np

from turnwire.clients.training.common.files import Array
from turnwire.engine.rules.game import Game
from turnwire.engine.search.mcts import MctsSearcher
from turnwire.engine.search.network.evaluator import Evaluator
from turnwire.engine.search.network.file import Network
from turnwire.engine.search.network.gumbel import SearchBudget, sequential_halving
from turnwire.engine.search.searcher import Job
from turnwire.engine.search.tree import Tree
from turnwire.engine.support.signal import Signal
from turnwire.protocol.errors import TurnwireError
from turnwire.protocol.values import PASS, Limit

_MEGABYTES = 4
_EVERY_LINE = 1000
"""Asking for so many lines makes the plain search report every move that it has tried."""
_PASS_BONUS = 1.0
"""This is added to the logit of passing after a pass, so that a decided game ends sooner."""


class SearchResult(NamedTuple):
    """The move that a search chose, and its estimates, which are from the mover's side."""

    move: str
    won: float
    """The chance of winning."""
    lead: float
    moves: Array
    """The numbers of the moves that were considered."""
    policy: Array
    """A probability for each of those moves, which is higher for better moves."""


class PlayoutPlayer:
    """The search with no network. It plays a run's first games, and is the opponent in trials."""

    def __init__(self, game: Game, playouts: int, rng: np.random.Generator) -> None:
        self.searcher: MctsSearcher[Any] = game.searcher()(_MEGABYTES)
        self._limit = Limit(nodes=playouts, lines=_EVERY_LINE)
        self._rng = rng

    def search(self, game: Game, budget: SearchBudget, noise: float) -> SearchResult:
        seed = int(self._rng.integers(2**31))
        job = Job(game.copy(), self._limit, Signal(), seed=seed, may_resign=False)
        decision = self.searcher.search(job)
        move, info = decision.move, decision.info
        moves = np.array([self.searcher.encode(game, line.moves[0]) for line in info.lines])
        visits, best = np.array([line.visits for line in info.lines]), info.lines[0]
        won, lead = best.winrate or 0, (best.score or 0) / 100
        return SearchResult(move, won, lead, moves, visits / visits.sum())


class NetworkPlayer:
    """A Gumbel search that is guided by a network."""

    def __init__(self, game: Game, network: Network, rng: np.random.Generator) -> None:
        self.searcher: MctsSearcher[Any] = game.searcher()(1)
        self._tree = Tree(_MEGABYTES << 20)
        self._evaluator = Evaluator(network, _MEGABYTES << 20, int(rng.integers(2**31)))
        self._rng = rng

    def search(self, game: Game, budget: SearchBudget, noise: float) -> SearchResult:
        """Searches moves drawn from the policy if `noise` is 1, and its best moves if it is 0."""

        def is_playable(number: int) -> bool:  # the search's own rules may be looser
            move = self.searcher.spell(game, number)
            try:
                return bool(game.check(move)) and not self.searcher.stalls(game, move)
            except TurnwireError:
                return False

        vocabulary = self._evaluator.network.vocabulary
        encoding = self.searcher.encoding(game, 0, Signal(), vocabulary)
        puct = self._evaluator.new_worker(self._tree, encoding)
        choices = puct.open_root()
        bonus = noise * self._rng.gumbel(size=len(choices))
        if game.history and game.history[-1].move == PASS:
            bonus += _PASS_BONUS * (choices["move"] == self.searcher.encode(game, PASS))
        best, policy = sequential_halving(puct, choices, budget, bonus, is_playable)
        move = self.searcher.spell(game, int(choices["move"][best.place]))
        won, lead = best.wins / best.playouts, best.lead / best.playouts
        return SearchResult(move, won, lead, choices["move"], policy)


TrainingPlayer = PlayoutPlayer | NetworkPlayer
