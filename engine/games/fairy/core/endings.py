"""Finds how a variant's game has ended, by the library's rules."""

from turnwire.engine.games.fairy.core.board import Verdict
from turnwire.engine.games.fairy.core.line import LONG_MEMORY, PositionLine
from turnwire.engine.games.fairy.core.queries import Queries


def final_verdict(queries: Queries, line: PositionLine) -> Verdict:
    """Returns the verdict on a position with no legal move. Shatar's needs the checks before it."""
    value = queries.final_value(*line.since(LONG_MEMORY))
    if queries.has_reached_goal(*line.since(2)):
        return value, "goal"
    return value, "checkmate" if queries.in_check(line.last.fen) else "stalemate"


def claimable_verdict(queries: Queries, line: PositionLine) -> Verdict | None:
    """Returns the verdict of a rule that leaves legal moves, such as repetition, or None."""
    last, value = line.last, queries.claimable_value(*line.claimable_history())
    if value is None:
        return None
    if queries.claimable_value(last.fen) is not None:
        return value, "fifty-moves" if last.clock == 100 and not last.is_counting else "move-count"
    is_hidden_clock = last.is_counting and not line.recurs_after
    return value, "fifty-moves" if is_hidden_clock else "repetition"
