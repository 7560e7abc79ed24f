"""Builds the feed's `plan` and `standings` events, from which every table is drawn."""

from dataclasses import asdict
from typing import Any

from turnwire.clients.tournament.feed import VERSION, FeedEvent
from turnwire.clients.tournament.pairing import Format, Solving
from turnwire.clients.tournament.plan import Plan
from turnwire.clients.tournament.standings import Standings
from turnwire.engine.ratings import estimate, ratings
from turnwire.engine.rules.registry import UNCHECKED

Row = dict[str, Any]
"""One player's figures in the `table`. `reports/standings_table.py` chooses the columns to show."""


def plan_event(plan: Plan) -> FeedEvent:
    terms = {"ruleset": plan.ruleset, "format": plan.format, "players": plan.names}
    terms |= {"legality": "unchecked"} if plan.ruleset.startswith(UNCHECKED) else {}
    return {"event": "plan", "version": VERSION, **terms}


def standings_event(schedule: Format, pace: float | None = None) -> FeedEvent:
    """Returns the `standings` event. `pace` is the seconds from one game to the next."""
    standings = schedule.standings
    solving = isinstance(schedule, Solving)
    match = _match(standings) if len(standings.totals) == 2 and not solving else None
    sides, names = standings.contestants, standings.names
    has_versions = len(sides) > len(standings.totals)
    if solving:
        rows = _solver_rows(standings)
    else:
        rows = _player_rows(schedule, None if has_versions else match)
    rank_keys = []
    for row, (side, totals) in zip(rows, sides.items(), strict=True):
        row |= {"name": names[side], "games": totals.games, "forfeits": totals.forfeits.total()}
        # Versions have played different numbers of games, so their points say little.
        key = (row.get("solved", 0),) if has_versions else schedule.rank_key(side.seat)
        rank_keys.append((*key, round(row.get("elo") or 0, 6)))
    if match and has_versions:
        match["players"] = [names[side] for side in standings.latest_meeting]
    for row, key in zip(rows, rank_keys, strict=True):
        row["rank"] = 1 + sum(other > key for other in rank_keys)
    return {
        "event": "standings",
        "played": standings.played,
        "planned": standings.played if standings.verdict else schedule.planned,
        "void": standings.void,
        "finished": schedule.finished,
        "table": sorted(rows, key=lambda row: row["rank"]),
        "match": match,
        "sprt": _sprt(schedule, pace),
        "colours": dict(standings.colours),
        "distinct": standings.distinct,
        "repeats": len(standings.left_out),
    }


def _solver_rows(standings: Standings) -> list[Row]:
    return [
        {"solved": totals.wins, "turns": totals.turns, "seconds": round(totals.seconds, 4)}
        for totals in standings.contestants.values()
    ]


def _player_rows(schedule: Format, match: Row | None) -> list[Row]:
    """Returns each contestant's score and Elo, against the opponent in a match or else the mean."""
    standings = schedule.standings
    sides = standings.contestants
    if match:
        elo, error = match["elo"], match["elo_error95"]
        elos = [(elo, error), (elo and -elo, error)]
    else:
        names = standings.names
        met = {
            (names[a], names[b]): results.evidence("games").counts[::-1]
            for (a, b), results in standings.head_to_heads.items()
            if a in names and b in names
        }
        rated = ratings(met, names.values())
        elos = [(None, None) if rated[n].error95 is None else rated[n][:2] for n in names.values()]
    byes = {seat: schedule.points(seat) - own.points for seat, own in enumerate(standings.totals)}
    return [  # A player's byes go to its first version.
        {"points": totals.points + byes.pop(side.seat, 0), "elo": elo, "elo_error95": error}
        | {"wins": totals.wins, "draws": totals.draws, "losses": totals.losses}
        for (side, totals), (elo, error) in zip(sides.items(), elos, strict=True)
    ]


def _match(standings: Standings) -> Row:
    """Returns the statistics of a two-player match.

    They count pairs, whose error bar allows for lopsided openings, unless that would omit games.
    """
    games, pairs = standings.match.games, standings.match.pairs
    on_pairs = any(pairs) and not standings.void and standings.plan.games % 2 == 0
    counts = {"wdl": games[::-1], "pairs": list(pairs)}
    unit = "pairs" if on_pairs else "games"
    return estimate(standings.match.evidence(unit))._asdict() | counts | {"on": unit}


def _sprt(schedule: Format, pace: float | None) -> Row | None:
    standings = schedule.standings
    test = standings.plan.sprt
    if test is None:
        return None
    decision, llr, games = standings.verdict or (None, standings.llr(), standings.played)
    state = {"llr": llr, "llr_bounds": list(test.bounds), "decision": decision, "games": games}
    left = test.games_left(standings.match.evidence(standings.plan.sprt_on))
    left = None if schedule.finished or left is None else min(left, schedule.left)
    state |= {"games_left": left, "seconds_left": round(left * pace) if left and pace else None}
    given_up = bool(standings.verdict and not decision)
    return asdict(test) | state | {"on": standings.plan.sprt_on, "given_up": given_up}
