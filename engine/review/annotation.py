"""Turns the searches of a game's positions into evaluations, marks and better lines."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple, Self

from turnwire.engine.records.reading import play_written
from turnwire.engine.records.record import VOID, Evaluation, Record, RecordedPly, for_opponent
from turnwire.engine.records.variations import branch
from turnwire.engine.review import remarks
from turnwire.engine.review.judging import (
    MoveMark,
    accuracy,
    essential,
    has_figures,
    judge,
    winning_chances,
)
from turnwire.engine.review.remarks import Performance
from turnwire.engine.rules.game import Game
from turnwire.engine.rules.notation import Notation
from turnwire.protocol.errors import TurnwireError
from turnwire.protocol.values import RESIGN, Decision

LINE_PLIES = 6
"""The most plies of a better line."""


class Advice(NamedTuple):
    """What a search found in one position, for the player who moves next in the game."""

    evaluation: Evaluation | None = None
    line: tuple[str, ...] = ()

    @classmethod
    def of(cls, decision: Decision) -> Self:
        lines = decision.info.lines
        line = lines[0].moves[:LINE_PLIES] if lines else ()
        if decision.move not in ("", RESIGN, *line[:1]):
            line = (decision.move,)
        evaluation = Evaluation.of(decision.info)
        return cls(evaluation if has_figures(evaluation) else None, line)


class Review(NamedTuple):
    record: Record
    performances: dict[str, Performance]
    """By colour, for each player who has made a move that was evaluated."""
    summary: str
    """The performances in words."""


class _Value(NamedTuple):
    """A position's evaluation, and the player whose side it takes."""

    player: str
    evaluation: Evaluation | None

    def seen_by(self, player: str) -> Evaluation | None:
        return self.evaluation if player == self.player else for_opponent(self.evaluation)


def review(record: Record, advice: Sequence[Advice], engine: str) -> Review:
    """Returns a game with its review, in place of any earlier one. It may take a search to count.

    There is `advice` for every position of the main line, from the first to the last. It may be
    blank where a move is forced or the game is over.
    """
    record, values = remarks.without_review(record), _values(record, advice)
    game, plies = record.first_position(), []
    record = replace(record, evaluation=values[0].seen_by(game.turn) or record.evaluation)
    marks = {player: Counter[MoveMark]() for player in game.players}
    for number, ply in enumerate(record.plies):
        best, played = (value.seen_by(ply.player) for value in values[number : number + 2])
        ply = ply._replace(evaluation=played or ply.evaluation)
        mark = best and played and judge(best, played)
        line = _legal_line(game, ply.player, advice[number].line) if mark else []
        if best and played and mark and line and line[0].move != ply.move:
            name = Notation.of(game).write(game, line[0].move)
            chances = winning_chances(best), winning_chances(played)
            ply = _with_line(remarks.remark_on_move(ply, mark, chances, name), line, best)
            marks[ply.player][mark] += 1
        plies.append(ply)
        game.play(ply.move, ply.player)
    accuracies = {player: _accuracy(record, values, player) for player in game.players}
    performances = {p: Performance(a, marks[p]) for p, a in accuracies.items() if a is not None}
    summary = remarks.summarise(game, performances)
    record = remarks.remark_on_game(replace(record, plies=tuple(plies)), engine, summary)
    return Review(record, performances, summary)


def is_forced(game: Game) -> bool:
    return len(game.legal()) == 1


def _values(record: Record, advice: Sequence[Advice]) -> list[_Value]:
    """Returns the value of each position. Before a forced move, it is that of the next position."""
    game, values, forced = record.first_position(), [], []
    for number, ply in enumerate(record.plies):
        values.append(_Value(ply.player, essential(advice[number].evaluation, game)))
        if values[-1].evaluation is None and is_forced(game.facing(ply.player)):
            forced.append(number)
        game.play(ply.move, ply.player)
    last = _result(record, game) if game.over else advice[-1].evaluation
    values.append(_Value(game.turn, essential(last, game)))
    for number in reversed(forced):
        mover = values[number].player
        later = values[number + 1].seen_by(mover)
        if later and later.mate and later.mate > 0:
            later = later._replace(mate=later.mate + 1)
        values[number] = _Value(mover, later)
    return values


def _result(record: Record, game: Game) -> Evaluation | None:
    """Returns a finished position's value for the player on turn. A file's count overrides ours."""
    is_counted = game.judged and record.outcome not in (None, VOID)
    outcome = record.outcome if is_counted else game.outcome()
    if outcome is None:
        return None
    if outcome.winner is None and len(game.players) > 1:
        return Evaluation(score=0)
    return Evaluation(winrate=float(outcome.winner == game.turn))


def _legal_line(game: Game, player: str, moves: Sequence[str]) -> list[RecordedPly]:
    """Returns the plies of an engine's line, as far as they are legal and the game lasts."""
    plies: list[RecordedPly] = []
    with branch(game) as board, suppress(TurnwireError):
        for move in moves:
            plies.append(RecordedPly(player, play_written(board, move, player)))
            if board.over:
                break
            player = board.turn
    return plies


def _with_line(ply: RecordedPly, line: list[RecordedPly], evaluation: Evaluation) -> RecordedPly:
    """Adds a better line. If a variation begins with its move, that only gets the evaluation."""
    variations = list(ply.variations)
    firsts = [variation[0].move for variation in variations]
    if line[0].move not in firsts:
        variations.append((*line[:-1], line[-1]._replace(comment=remarks.END_OF_LINE)))
    place = [*firsts, line[0].move].index(line[0].move)
    first, *rest = variations[place]
    if evaluation.mate and evaluation.mate > 1:
        evaluation = evaluation._replace(mate=evaluation.mate - 1)
    variations[place] = (first._replace(evaluation=evaluation), *rest)
    return ply._replace(variations=tuple(variations))


def _accuracy(record: Record, values: Sequence[_Value], player: str) -> float | None:
    evaluations = (value.seen_by(player) for value in values)
    chances = [winning_chances(evaluation) if evaluation else None for evaluation in evaluations]
    return accuracy(chances, [n for n, ply in enumerate(record.plies) if ply.player == player])
