"""Where a contest stands, as its clients are told. SPEC.md explains the keys."""

from collections.abc import Mapping
from math import inf

from turnwire.engine.contest.clock import time_shown
from turnwire.engine.contest.contest import Contest
from turnwire.engine.contest.terms import Phase
from turnwire.engine.records.codec import encode_last_move
from turnwire.engine.records.record import rounded
from turnwire.engine.rules.declaration import can_declare
from turnwire.protocol.native.fields import Fields, clock_record, outcome_fields
from turnwire.protocol.values import Clock

_PLAYING = Phase.PLAYING


def clock_fields(clocks: Mapping[str, Clock]) -> Fields:
    return {
        player: {"face": rounded(time_shown(clock)), **clock_record(clock)}
        for player, clock in clocks.items()
    }


def summary(contest: Contest, now: float) -> Fields:
    ruling, last = contest.ruling, contest.plies[-1] if contest.plies else None
    outcome = contest.outcome or (ruling and ruling.outcome)
    counted = contest.record().counted(outcome, ruling.score) if ruling else None
    is_playing = contest.phase is _PLAYING
    fields: Fields = {
        "phase": str(contest.phase),
        "turn": contest.turn if is_playing else contest.game.turn,
        "plies": len(contest.plies),
        "last": last and encode_last_move(last),
        "clocks": clock_fields(contest.clocks_at(now)),
        "running": is_playing and contest.deadline < inf,
        "used": rounded(contest.state(now).used),
        "result": outcome and {**outcome_fields(outcome), "margin": counted and counted.margin},
        "dead": list(ruling.dead) if ruling and ruling.dead is not None else None,
        "agreed": list(contest.agreed),
    }
    if is_playing and can_declare(contest.game):
        fields["declarable"] = True
    return fields
