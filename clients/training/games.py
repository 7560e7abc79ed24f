"""What a worker does: games of self-play, and duels between two players."""

from collections import Counter
from functools import partial
from time import monotonic
from typing import Any, NamedTuple

import numpy as np

from turnwire.clients.training.players import NetworkPlayer, Opinion, PlayoutPlayer, TrainingPlayer
from turnwire.clients.training.samples import Array, Samples
from turnwire.engine.rules.families import Territorial
from turnwire.engine.rules.game import Game
from turnwire.engine.rules.registry import new_game
from turnwire.engine.search.network.file import Network
from turnwire.engine.search.network.gumbel import SearchBudget
from turnwire.engine.support.signal import Signal

LONGEST_GAME = 1000
"""Plies, after which the `score` decides."""
DUEL = SearchBudget(16, 4)
_LONG, _SHORT = SearchBudget(64, 12), SearchBudget(8, 4)
_LONG_SHARE = 0.35
"""Only long searches are learnt from. Short ones make more games, and so more results."""
_DECIDED, _DECIDED_SHARE = 0.98, 0.4
_RANDOM_OPENINGS, _MOST_RANDOM_PLIES = 0.25, 4
_KOMI_SPREAD = 0.25
"""In points for each line of the board."""
_VARIED_PLIES = 8
_GAMES_TO_A_COUNTED_ONE = 32
_RESULT_SHARE, _HORIZON = 0.35, 0.12
"""A target is in part the result, and else what searches thought over this share of the game."""


class SelfPlayJob(NamedTuple):
    ruleset: str
    vocabulary: Any
    komi: float | None
    """The one that seems fair, if the ruleset has any."""
    seed: int
    seconds: float
    """After which no game is begun."""
    amount: int
    """Positions to learn from, or pairs of games for a duel."""
    players: tuple[bytes | int, ...]
    """Each a network's file, or a number of playouts."""


class Summary(NamedTuple):
    """Of one game."""

    ruleset: str
    moves: list[str]
    won: float
    """By the first player."""
    margin: float | None
    """The first player's lead before komi."""


class Harvest(NamedTuple):
    samples: bytes
    games: list[Summary]
    kinds: Counter[str]
    """Of the moves of some of the games."""


def play_self(order: SelfPlayJob) -> Harvest:
    dice, until = np.random.default_rng(order.seed), monotonic() + order.seconds
    player = _player(order, order.players[0], dice)
    parts: list[Samples] = []
    games: list[Summary] = []
    while not sum(part.size for part in parts) or (
        sum(part.size for part in parts) < order.amount and monotonic() < until
    ):
        game = _opening(order, dice, varied=True)
        parts += _play_and_note(game, player, order.vocabulary, dice)
        games.append(_summary(game))
    kinds = sum(map(_kinds_of_move, games[::_GAMES_TO_A_COUNTED_ONE]), Counter[str]())
    return Harvest(Samples.joined(parts).packed(), games, kinds)


def duel(order: SelfPlayJob) -> list[float]:
    """The first player's result in each game. A pair has one opening."""
    dice, until = np.random.default_rng(order.seed), monotonic() + order.seconds
    ours, theirs = (_player(order, player, dice) for player in order.players)
    results: list[float] = []
    while not results or (len(results) < 2 * order.amount and monotonic() < until):
        opening = _opening(order, dice, varied=False)
        for seats in ((ours, theirs), (theirs, ours)):
            game = opening.copy()
            while _goes_on(game):
                player, noise = (
                    seats[game.players.index(game.turn)],
                    len(game.history) < _VARIED_PLIES,
                )
                game.play(player.choose(game, DUEL, noise).move)
            won = _summary(game).won
            results.append(won if seats[0] is ours else 1 - won)
    return results


def _player(order: SelfPlayJob, player: bytes | int, dice: np.random.Generator) -> TrainingPlayer:
    game = new_game(order.ruleset)
    if isinstance(player, int):
        return PlayoutPlayer(game, player, dice)
    return NetworkPlayer(game, Network(player, "the network in training"), dice)


def _opening(order: SelfPlayJob, dice: np.random.Generator, *, varied: bool) -> Game:
    game = new_game(order.ruleset)
    if order.komi is not None:
        spread = dice.normal(0, _KOMI_SPREAD * int(game.settings["size"])) if varied else 0
        game = game.with_settings({"komi": (order.komi + spread) // 1 + 0.5})
    if dice.random() < _RANDOM_OPENINGS:
        for _ in range(1 + dice.integers(_MOST_RANDOM_PLIES)):
            game.play(str(dice.choice(game.legal())))
            if game.over:
                game.undo()
    return game


def _goes_on(game: Game) -> bool:
    return not game.over and len(game.history) < LONGEST_GAME


def _play_and_note(
    game: Game, player: TrainingPlayer, vocabulary: Any, dice: np.random.Generator
) -> list[Samples]:
    """Play the game out, and return a sample for each long search."""
    encoding = partial(player.searcher.encoding, game, 0, Signal(), vocabulary)
    notes, share = [], 1.0
    while _goes_on(game):
        is_long = isinstance(player, PlayoutPlayer) or dice.random() < share
        opinion = player.choose(game, _LONG if is_long else _SHORT, 1.0 if is_long else 0.4)
        seen = encoding().describe() if is_long else None
        notes.append((1 if game.turn == game.players[0] else -1, opinion, seen))
        game.play(opinion.move)
        is_decided = max(opinion.won, 1 - opinion.won) > _DECIDED
        share = _LONG_SHARE * (_DECIDED_SHARE if is_decided else 1)
    end, summary = encoding(), _summary(game)
    area = end.layout.area
    owners = np.array(end.simulation.final_ownership() or [0] * area, np.int8)
    lead = 0 if summary.margin is None else summary.margin - float(game.settings["komi"])
    expected = result = np.array([summary.won - 0.5, lead])
    samples, pace = [], min(1 / (_HORIZON * len(notes)), 0.5)
    for side, opinion, seen in reversed(notes):
        expected = expected + pace * (side * np.array([opinion.won - 0.5, opinion.lead]) - expected)
        if seen:
            edge, lead = side * (_RESULT_SHARE * result + (1 - _RESULT_SHARE) * expected)
            won, lead, banked = np.array([[0.5 + edge], [lead], [side * seen.banked]], np.float32)
            cells = np.frombuffer(seen.cells, np.uint8).reshape(1, area, -1)
            policy = _policy(opinion, seen.choices)
            samples.append(Samples(cells, won, lead, banked, side * owners[None], *policy))
    return samples


def _policy(opinion: Opinion, choices: Array) -> tuple[Array, Array, Array]:
    """An opinion may leave moves out, and has them in an order of its own."""
    policy = np.zeros(len(choices), np.float16)
    _, theirs, ours = np.intersect1d(opinion.moves, choices["move"], True, return_indices=True)
    policy[ours] = opinion.policy[theirs]
    slots = np.stack([choices["first"], choices["second"]], 1).astype(np.uint16)
    return np.array([len(choices)], np.int32), slots, policy


def _summary(game: Game) -> Summary:
    outcome, score = game.outcome(), game.score()
    first, second = (score.get(player, 0) for player in game.players)
    won = (first > second) + (first == second) / 2
    if outcome:
        won = 0.5 if outcome.winner is None else float(outcome.winner == game.players[0])
    margin = (
        first - second + float(game.settings["komi"]) if isinstance(game, Territorial) else None
    )
    return Summary(game.ruleset, game.moves, won, margin)


def _kinds_of_move(summary: Summary) -> Counter[str]:
    """By the words of each one's gesture."""
    game, kinds = new_game(summary.ruleset), Counter[str]()
    for move in summary.moves:
        view = game.view()
        for gesture in (gesture for gesture in view["gestures"] if gesture["move"] == move):
            action = "move" if "origin" in gesture else "place" if "target" in gesture else move
            cell = gesture.get("origin")
            moved = next((p["kind"] for p in view["pieces"] if p["cell"] == cell), "")
            kind = view["kinds"].get(moved or gesture.get("kind", ""))
            piece = f" {kind['name']}" if kind and len(view["kinds"]) > 1 else ""
            kinds[gesture.get("label", action).lower() + piece] += 1
        game.play(move)
    return kinds
