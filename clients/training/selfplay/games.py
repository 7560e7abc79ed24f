"""The two jobs that workers run: games of self-play, and a match between two players."""

from collections import Counter
from functools import partial
from time import monotonic
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator, default_rng

from turnwire.clients.training.common.files import Array
from turnwire.clients.training.selfplay.players import (
    NetworkPlayer,
    PlayoutPlayer,
    SearchResult,
    TrainingPlayer,
)
from turnwire.clients.training.selfplay.samples import Samples
from turnwire.engine.rules.families import Territorial
from turnwire.engine.rules.game import Game
from turnwire.engine.rules.registry import new_game
from turnwire.engine.search.network.file import Network
from turnwire.engine.search.network.gumbel import SearchBudget
from turnwire.engine.support.signal import Signal

PlayerSpec = bytes | int
"""The contents of a network's file, or the number of playouts for the plain search."""

MATCH_BUDGET = SearchBudget(16, 4)
_LONG_BUDGET, _SHORT_BUDGET = SearchBudget(64, 12), SearchBudget(8, 4)
_LONG_SHARE = 0.35
"""Only long searches yield samples. Short searches make more games, and so more results."""
_DECIDED, _DECIDED_FACTOR = 0.98, 0.4
"""Once either player's chance of winning is above this, long searches get rarer by that factor."""
_MAX_PLIES = 1000
"""After so many plies, the game's `score` decides the winner."""
_RANDOM_OPENING_SHARE, _MOST_RANDOM_PLIES = 0.25, 4
_KOMI_SPREAD = 0.25
"""The standard deviation of self-play's komi, in points for each line of the board."""
_NOISY_MATCH_PLIES = 8
"""A match's searches use noise for so many plies, so that its games differ."""
_KINDS_INTERVAL = 32
"""The kinds of move are counted in one game out of so many."""
_RESULT_WEIGHT, _HORIZON = 0.35, 0.12
"""A value target gives this weight to the game's result. The rest is a moving average of the
later searches' values, which reaches over that share of the game."""


class GamesJob(NamedTuple):
    """The games that one worker is to play."""

    ruleset: str
    vocabulary: Any
    komi: float | None
    """The komi that seems fair, if the ruleset has komi."""
    seconds: float
    """No game begins after this long, unless the job has no result yet."""
    amount: int
    """How many samples self-play should yield, or how many pairs of games a match has."""
    players: tuple[PlayerSpec, ...]


class GameSummary(NamedTuple):
    """One finished game. `run.json` stores its fields by position."""

    ruleset: str
    moves: list[str]
    won: float
    """The first player's result: 1, 0.5 or 0."""
    margin: float | None
    """The first player's lead before komi, in a game that has komi."""


class SelfPlayResult(NamedTuple):
    samples: bytes
    """The packed `Samples` of all the games."""
    games: list[GameSummary]
    kinds: Counter[str]
    """How often each kind of move was played, in some of the games."""


def play_self(job: GamesJob, seed: int) -> SelfPlayResult:
    rng, until = default_rng(seed), monotonic() + job.seconds
    player = _make_player(job, job.players[0], rng)
    samples: list[Samples] = []  # each holds one position
    games: list[GameSummary] = []
    while not samples or (len(samples) < job.amount and monotonic() < until):
        game = _opening(job, rng, vary_komi=True)
        samples += _play_for_samples(game, player, job.vocabulary, rng)
        games.append(_summarise(game))
    kinds = sum(map(_count_move_kinds, games[::_KINDS_INTERVAL]), Counter[str]())
    return SelfPlayResult(Samples.concatenate(samples).pack(), games, kinds)


def play_match(job: GamesJob, seed: int) -> list[float]:
    """Plays each opening with both colours, and returns the results of the job's first player."""
    rng, until = default_rng(seed), monotonic() + job.seconds
    ours, theirs = (_make_player(job, spec, rng) for spec in job.players)
    results: list[float] = []
    while not results or (len(results) < 2 * job.amount and monotonic() < until):
        opening = _opening(job, rng, vary_komi=False)
        for seats in ((ours, theirs), (theirs, ours)):
            game = opening.copy()
            while _is_running(game):
                player = seats[game.players.index(game.turn)]
                noise = len(game.history) < _NOISY_MATCH_PLIES
                game.play(player.search(game, MATCH_BUDGET, noise).move)
            won = _summarise(game).won
            results.append(won if seats[0] is ours else 1 - won)
    return results


def _make_player(job: GamesJob, spec: PlayerSpec, rng: Generator) -> TrainingPlayer:
    game = new_game(job.ruleset)
    if isinstance(spec, int):
        return PlayoutPlayer(game, spec, rng)
    return NetworkPlayer(game, Network(spec, "the network in training"), rng)


def _opening(job: GamesJob, rng: Generator, *, vary_komi: bool) -> Game:
    game = new_game(job.ruleset)
    if job.komi is not None:
        offset = rng.normal(0, _KOMI_SPREAD * int(game.settings["size"])) if vary_komi else 0
        game = game.with_settings({"komi": (job.komi + offset) // 1 + 0.5})
    if rng.random() < _RANDOM_OPENING_SHARE:
        for _ in range(1 + rng.integers(_MOST_RANDOM_PLIES)):
            game.play(str(rng.choice(game.legal())))
            if game.over:
                game.undo()
    return game


def _is_running(game: Game) -> bool:
    return not game.over and len(game.history) < _MAX_PLIES


def _play_for_samples(
    game: Game, player: TrainingPlayer, vocabulary: Any, rng: Generator
) -> list[Samples]:
    """Plays the game to its end, and returns a sample for each long search."""
    encode = partial(player.searcher.encoding, game, 0, Signal(), vocabulary)
    plies, long_share = [], 1.0
    while _is_running(game):
        is_long = isinstance(player, PlayoutPlayer) or rng.random() < long_share
        budget, noise = (_LONG_BUDGET, 1.0) if is_long else (_SHORT_BUDGET, 0.4)
        found = player.search(game, budget, noise)
        sign = 1 if game.turn == game.players[0] else -1
        plies.append((sign, found, encode().describe() if is_long else None))
        game.play(found.move)
        is_decided = max(found.won, 1 - found.won) > _DECIDED
        long_share = _LONG_SHARE * (_DECIDED_FACTOR if is_decided else 1)

    # The targets are worked out backwards, as pairs of the first player's result and lead.
    end, summary = encode(), _summarise(game)
    area = end.layout.area
    owners = np.array(end.simulation.final_ownership() or [0] * area, np.int8)
    lead = 0 if summary.margin is None else summary.margin - float(game.settings["komi"])
    average = result = np.array([summary.won - 0.5, lead])
    samples, rate = [], min(1 / (_HORIZON * len(plies)), 0.5)
    for sign, found, position in reversed(plies):
        average = average + rate * (sign * np.array([found.won - 0.5, found.lead]) - average)
        if position:
            edge, lead = sign * (_RESULT_WEIGHT * result + (1 - _RESULT_WEIGHT) * average)
            values = np.array([[0.5 + edge], [lead], [sign * position.banked]], np.float32)
            won, lead, banked = values
            cells = np.frombuffer(position.cells, np.uint8).reshape(1, area, -1)
            policy = _policy_target(found, position.choices)
            samples.append(Samples(cells, won, lead, banked, sign * owners[None], *policy))
    return samples


def _policy_target(found: SearchResult, choices: Array) -> tuple[Array, Array, Array]:
    """Returns the `moves`, `slots` and `policy` of a sample, in the order of `choices`.

    The search may have left moves out, and lists the others in an order of its own.
    """
    policy = np.zeros(len(choices), np.float16)
    _, theirs, ours = np.intersect1d(found.moves, choices["move"], True, return_indices=True)
    policy[ours] = found.policy[theirs]
    slots = np.stack([choices["first"], choices["second"]], 1).astype(np.uint16)
    return np.array([len(choices)], np.int32), slots, policy


def _summarise(game: Game) -> GameSummary:
    outcome, score = game.outcome(), game.score()
    first, second = (score.get(player, 0) for player in game.players)
    won = (first > second) + (first == second) / 2
    if outcome:
        won = 0.5 if outcome.winner is None else float(outcome.winner == game.players[0])
    has_komi = isinstance(game, Territorial)
    margin = first - second + float(game.settings["komi"]) if has_komi else None
    return GameSummary(game.ruleset, game.moves, won, margin)


def _count_move_kinds(summary: GameSummary) -> Counter[str]:
    """Counts a game's moves by what their gestures do, such as "place worker" or "pass"."""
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
