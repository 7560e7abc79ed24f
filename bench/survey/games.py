"""Makes up games, and writes them as events and as PGN."""

import random
import subprocess
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import combinations, product
from pathlib import Path

import chess

from bench.programs import TURNWIRE
from turnwire.clients.tournament.results import FinishedGame, Fixture, Result
from turnwire.clients.tournament.store.event_store import EventStore
from turnwire.engine.records.formats import write_records
from turnwire.engine.records.record import Evaluation, Record, RecordedPly
from turnwire.engine.rules.game import Game
from turnwire.engine.rules.registry import new_game
from turnwire.protocol.values import PASS, Outcome

PLIES = 120
_PLAYERS = 40
_RESTLESS_PLIES = 70
"""A long game moves a pawn or captures after so many plies without, to escape the fifty moves."""


def random_games(ruleset: str, count: int, plies: int = PLIES) -> Iterator[Game]:
    """Yields games of so many plies, or cut before the move that would end them."""
    dice = random.Random(1)
    for _ in range(count):
        game = new_game(ruleset)
        while len(game.history) < plies and not game.over:
            game.play(dice.choice([move for move in game.legal() if move != PASS] or [PASS]))
        if game.over:
            game.undo()
        yield game


@cache
def long_game(plies: int) -> Game:
    """Returns a game of chess that is not over after so many plies."""
    dice, board, game = random.Random(1), chess.Board(), new_game("chess")
    while len(game.history) < plies:
        moves = dice.sample(legal := list(board.legal_moves), len(legal))
        is_restless = board.halfmove_clock > _RESTLESS_PLIES
        for move in sorted(moves, key=lambda move: board.is_zeroing(move) != is_restless):
            game.play(move.uci())
            if not game.over:
                board.push(move)
                break
            game.undo()
        else:
            raise ValueError(f"the game has ended before ply {plies}")
    return game


def as_engines_played(game: Game, dice: random.Random) -> Record:
    """Returns a game's record with a result, and with a clock and an evaluation at each move."""

    def noted(player: str, move: str) -> RecordedPly:
        evaluation = Evaluation(dice.randint(-300, 300), depth=12, nodes=dice.randrange(10**6))
        times = round(dice.uniform(1, 60), 4), round(dice.random(), 4)
        return RecordedPly(player, move, *times, evaluation)

    plies = tuple(noted(*ply) for ply in game.history)
    outcome = Outcome(dice.choice(game.players), "resign")
    return Record(game.ruleset, None, plies, outcome=outcome, began="2026-01-01T00:00:00Z")


def write_pgn(path: Path, games: list[Game], *, has_notes: bool = False) -> None:
    dice = random.Random(1)
    records = (as_engines_played(game, dice) if has_notes else Record.of(game) for game in games)
    path.write_text("".join(write_records(records, "pgn")))


def write_event(path: Path, games: list[Game]) -> None:
    """Writes the games as a round robin, with the plan of a real match."""
    terms = ["--ruleset", games[0].ruleset, "--games", "2", "--max-plies", "1", "--out", str(path)]
    subprocess.run([TURNWIRE, "match", "random", "random", *terms], check=True, capture_output=True)
    with EventStore.read(path) as sample:
        plan = sample.plan
    path.unlink()
    names = [f"A player with a long name, number {seat}" for seat in range(_PLAYERS)]
    entrants = tuple(replace(plan.players[0], name=name) for name in names)
    pairs = list(combinations(range(_PLAYERS), 2))
    legs = -(-len(games) // len(pairs) // 2) * 2
    schedule = zip(games, product(range(legs), enumerate(pairs)), strict=False)
    dice, finished = random.Random(1), []
    for number, (game, (leg, (board, pair))) in enumerate(schedule, 1):
        seats = pair[::-1] if leg % 2 else pair
        seated = {colour: names[seat] for colour, seat in zip(game.players, seats, strict=True)}
        record = replace(as_engines_played(game, dice), players=seated)
        assert record.outcome
        result = Result(number, Fixture(1, board, leg, seats), seated, *record.outcome)
        result = result._replace(plies=len(record.plies), moves_hash=dice.randbytes(8))
        finished.append(FinishedGame(result, record).packed())
    with EventStore.manage(path) as store:
        store.begin(replace(plan, players=entrants, games=legs, max_plies=None), [])
        store.add_games(finished, None)
