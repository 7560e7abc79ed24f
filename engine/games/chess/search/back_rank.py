"""Chooses a back rank under `setup=free`, by searching a sample of the sound arrangements."""

from collections.abc import Callable, Sequence
from functools import cache
from random import Random

from turnwire.engine.games.chess.game import AsymmetricChess, arrangements
from turnwire.engine.games.chess.search.skill import worth
from turnwire.engine.search.searcher import Job
from turnwire.protocol.values import Decision, Info, Limit, Line

_TRIALS = 24
_NODES_A_TRIAL = 20_000


def is_sound(rank: str) -> bool:
    """Returns whether the bishops cover both colours, and the king is tucked away or can castle."""
    both_colours = (rank.index("B") + rank.rindex("B")) % 2 == 1
    castles = rank[0] + rank[4] + rank[7] == "RKR"
    tucked_away = rank.index("K") in (1, 6) and "R" not in rank[0] + rank[7]
    return both_colours and (castles or tucked_away)


@cache
def _sound_ranks() -> Sequence[str]:
    return [rank for rank in arrangements() if is_sound(rank)]


def arrange(game: AsymmetricChess, job: Job, search: Callable[[Job], Decision]) -> Decision:
    """Returns the best rank found. White tries each against Black's usual rank, not knowing it."""
    ranks = list(job.limit.only or _sound_ranks())
    ranks = Random(job.seed).sample(ranks, min(_TRIALS, len(ranks)))
    budget = job.limit.nodes or _TRIALS * _NODES_A_TRIAL
    limit = Limit(nodes=max(1, budget // len(ranks)), depth=job.limit.depth)
    nodes = 0
    lines = []
    for rank in ranks:
        trial = game.copy()
        trial.play(rank)
        if trial.board.in_setup:
            trial.play(game.armies[1].back_rank)
        info = search(Job(trial, limit, job.signal)).info
        nodes += info.nodes
        for_white = worth(info.lines[0])
        lines.append(Line((rank,), -for_white if game.board.turn else for_white))
        if job.signal.expired() or job.signal.elapsed() >= job.signal.soft or nodes >= budget:
            break
    lines.sort(key=worth, reverse=True)
    info = Info(nodes, job.signal.elapsed(), 1, 1, tuple(lines[: job.limit.lines]))
    if job.report:
        job.report(info)
    return Decision(lines[0].moves[0], info)
