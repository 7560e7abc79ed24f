# cython: annotation_typing=False
"""Adapts a ruleset written in plain Python to the Monte Carlo search. Each step takes the GIL."""

from typing import Any

import cython

from turnwire.engine.rules.game import MAX_PLIES, Game
from turnwire.engine.search.mcts import MctsSearcher
from turnwire.engine.search.searcher import Job
from turnwire.protocol.errors import Code, TurnwireError
from turnwire.protocol.values import Decision

if not cython.compiled:
    from turnwire.engine.search.simulation import Simulation
    from turnwire.engine.support.intrinsics.rng import random_below
    from turnwire.engine.support.signal import Signal

LONGEST_PLAYOUT = 400
"""A playout stops after this many plies, and `score` then decides it."""
_DISCOUNT = 0.995
"""The discount of a result for each ply, which favours quick wins and slow losses."""
_MAX_NAMES = 200_000


class MoveNames:
    """Gives each move a number when it is first seen."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}
        self.moves: list[str] = []

    def number(self, move: str) -> int:
        if move not in self.numbers:
            self.numbers[move] = len(self.moves)
            self.moves.append(move)
        return self.numbers[move]


class PlainSimulation(Simulation):
    """UCT with uniformly random playouts, which needs nothing from a game but its rules."""

    def __init__(self, game: Game, names: MoveNames, seed: int, signal: "Signal") -> None:
        super().__init__(seed)
        self.root, self.game, self.names, self.signal = game, game.copy(), names, signal
        self.can_unmake = type(game).unmake is not Game.unmake

    def rewind(self) -> int:
        with cython.gil:
            self._rewind()
        return 0

    def mover(self) -> int:
        with cython.gil:
            return self.game.players.index(self.game.turn)

    def list_moves(self, root: bool) -> int:
        with cython.gil:
            self._add_all(root)
        return 0

    def advance(self, move: int) -> int:
        with cython.gil:
            self._play(self.names.moves[move])
        return 0

    def playout(self) -> float:
        with cython.gil:
            return self._play_out()

    def _rewind(self) -> None:
        while len(self.game.history) > len(self.root.history):
            if self.can_unmake:
                self.game.undo()
            else:  # the inherited undo replays the whole game for each ply
                self.game = self.root.copy()

    def _moves(self) -> list[str]:
        ended = self.game.over or len(self.game.history) >= MAX_PLIES
        return [] if ended else list(self.game.legal())

    def _add_all(self, root: bool) -> None:
        if not root and len(self.names.moves) > _MAX_NAMES:
            self.exact = False
            return
        moves = self._moves()
        while moves:  # shuffles them, because untried moves are visited in order
            index = random_below(cython.address(self.rng), len(moves))
            moves[index], moves[len(moves) - 1] = moves[len(moves) - 1], moves[index]
            self.add_move(self.names.number(moves.pop()), 0, 0, 0, 0)

    def _play(self, move: str) -> None:
        """Plays a move from the tree, or skips it if a game with chance in it now refuses it."""
        try:
            self.game.play(move)
        except TurnwireError as error:
            if error.code != Code.ILLEGAL_MOVE:
                raise

    def _play_out(self) -> float:
        for _ in range(LONGEST_PLAYOUT):
            moves = self._moves()
            if not moves or self.signal.expired():
                break
            self.game.play(moves[random_below(cython.address(self.rng), len(moves))])
        self.won = _result(self.game)
        plies = len(self.game.history) - len(self.root.history)
        return 0.5 + (self.won - 0.5) * _DISCOUNT**plies


def _result(game: Game) -> float:
    """Returns the first player's result. In a one-player game, any end but a win is a loss."""
    outcome = game.outcome()
    alone = len(game.players) == 1
    if outcome is not None:
        is_draw = outcome.winner is None and not alone
        return 0.5 if is_draw else float(outcome.winner == game.players[0])
    if alone:
        return 0.5
    score = game.score()
    first, second = [score.get(player, 0) for player in game.players]
    return 0.5 if first == second else float(first > second)


class PlainSearcher(MctsSearcher[Game]):
    megabytes = 16
    playouts_per_depth = 10
    parallel = False
    scored = False

    def __init__(self, megabytes: int) -> None:
        super().__init__(megabytes)
        self._names = MoveNames()

    def clear(self) -> None:
        super().clear()
        self._names = MoveNames()

    def search(self, job: Job) -> Decision:
        if len(self._names.moves) > _MAX_NAMES:
            self.clear()
        try:
            return super().search(job)
        except (TurnwireError, MemoryError):
            raise
        except Exception as error:
            message = f"ruleset {job.game.name} failed during the search: {error!r}"
            raise TurnwireError(Code.INTERNAL, message) from error

    def simulation(self, game: Game, seed: int, signal: "Signal") -> "Simulation":
        return PlainSimulation(game, self._names, seed, signal)

    def encoding(self, game: Game, seed: int, signal: "Signal", vocabulary: Any) -> Any:
        from turnwire.engine.search.network.plain import PlainEncoding
        from turnwire.engine.search.network.view_encoder import encoder_for

        simulation = PlainSimulation(game, self._names, seed, signal)
        return PlainEncoding(simulation, encoder_for(vocabulary, game))

    @classmethod
    def vocabulary(cls, game: Game) -> Any:
        from turnwire.engine.search.network.vocabulary import find_vocabulary

        return find_vocabulary(game).as_json()

    def encode(self, game: Game, move: str) -> int:
        return self._names.number(move)

    def spell(self, game: Game, move: int) -> str:
        return self._names.moves[move]
