"""A game as its watchers are told of it, whether it is live or stored."""

from collections.abc import Mapping
from math import ceil, inf

from turnwire.engine.contest.clock import Clocks, run_down
from turnwire.engine.contest.contest import TIME, Contest
from turnwire.engine.contest.summary import clock_fields
from turnwire.engine.contest.terms import Phase
from turnwire.engine.records.codec import encode_for_watchers
from turnwire.engine.records.record import Record, rounded
from turnwire.protocol.native.fields import Fields, outcome_fields
from turnwire.server.arena.games.stored_games import GameHeader


def snapshot(header: GameHeader, record: Record, state: Fields) -> Fields:
    """Returns a whole game, as `arena-watch` gives it."""
    return header.public() | encode_for_watchers(record) | {"state": state}


def final_state(header: GameHeader, record: Record, changes: Mapping[str, float]) -> Fields:
    """Returns the state of a stored game, with those keys of a live game's that still apply."""
    assert record.outcome
    winner, start = record.outcome.winner, header.timing.control.clock
    clocks = Clocks.after(dict.fromkeys(header.players, start) if start else {}, record.plies).now
    if record.outcome.reason == TIME:
        waiting = winner or (record.plies and record.plies[-1].player)
        clocks = {c: one if c == waiting else run_down(one, inf) for c, one in clocks.items()}
    return {
        "phase": str(Phase.OVER),
        "plies": len(record.plies),
        "dead": record.dead,
        "clocks": clock_fields(clocks),
        "result": {**outcome_fields(record.outcome), "margin": record.margin},
        "changes": changes,
    }


def claims(contest: Contest, now: float) -> dict[str, int]:
    """Returns the seconds until a player may claim the game, for each who ever may."""
    waits = {colour: contest.claimable_at(colour) - now for colour in contest.game.players}
    return {colour: ceil(max(wait, 0)) for colour, wait in waits.items() if wait < inf}


def silence(contest: Contest, now: float) -> Fields | None:
    """Returns how long is left to mark dead stones, and what happens after that."""
    if contest.deadline == inf:
        return None
    then = "count" if contest.is_proposal_final else "play-on"
    return {"seconds": rounded(max(contest.deadline - now, 0)), "then": then}
