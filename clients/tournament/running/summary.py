"""The feed's `plan` and `standings` events, from which every table is drawn."""

from dataclasses import asdict
from typing import Any

from turnwire.clients.tournament.feed import VERSION, Event
from turnwire.clients.tournament.pairing.formats import Format, Solving
from turnwire.clients.tournament.plan import Plan
from turnwire.clients.tournament.standings import Standings
from turnwire.engine.ratings import estimate, ratings
from turnwire.engine.rules.registry import UNCHECKED

Row = dict[str, Any]


def introduce(plan: Plan) -> Event:
    terms = {"ruleset": plan.ruleset, "format": plan.format, "players": plan.names}
    terms |= {"legality": "unchecked"} if plan.ruleset.startswith(UNCHECKED) else {}
    return {"event": "plan", "version": VERSION, **terms}


def summarise(schedule: Format, pace: float | None = None) -> Event:
    """`pace` is the seconds from one game to the next."""
    standings = schedule.standings
    solving = isinstance(schedule, Solving)
    match = _match(standings) if len(standings.totals) == 2 and not solving else None
    sides, names = standings.contestants, standings.names
    is_split = len(sides) > len(standings.totals)
    rows = _solvers(standings) if solving else _players(schedule, None if is_split else match)
    merits = []
    for row, (side, totals) in zip(rows, sides.items(), strict=True):
        row |= {"name": names[side], "games": totals.games, "forfeits": totals.forfeits.total()}
        # Versions have unlike numbers of games, so their points say little.
        merit = (row.get("solved", 0),) if is_split else schedule.merit(side.seat)
        merits.append((*merit, round(row.get("elo") or 0, 6)))
    if match and is_split:
        match["players"] = [names[side] for side in standings.latest]
    for row, merit in zip(rows, merits, strict=True):
        row["rank"] = 1 + sum(other > merit for other in merits)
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
        "repeats": sum(len(duel.repeats.left_out) for duel in standings.duels.values()),
    }


def _solvers(standings: Standings) -> list[Row]:
    return [
        {"solved": totals.wins, "turns": totals.turns, "seconds": round(totals.seconds, 4)}
        for totals in standings.contestants.values()
    ]


def _players(schedule: Format, match: Row | None) -> list[Row]:
    """Two players' Elo is against each other; that of more is against their mean."""
    standings = schedule.standings
    sides = standings.contestants
    if match:
        elo, error = match["elo"], match["elo_error95"]
        elos = [(elo, error), (elo and -elo, error)]
    else:
        names = standings.names
        duels = [(pair, duel) for pair, duel in standings.duels.items() if set(pair) <= set(names)]
        met = {(names[a], names[b]): duel.evidence("games").counts[::-1] for (a, b), duel in duels}
        rated = ratings(met, names.values())
        elos = [(None, None) if rated[n].error95 is None else rated[n][:2] for n in names.values()]
    byes = {seat: schedule.points(seat) - own.points for seat, own in enumerate(standings.totals)}
    return [  # a player's byes go to its first version
        {"points": totals.points + byes.pop(side.seat, 0), "elo": elo, "elo_error95": error}
        | {"wins": totals.wins, "draws": totals.draws, "losses": totals.losses}
        for (side, totals), (elo, error) in zip(sides.items(), elos, strict=True)
    ]


def _match(standings: Standings) -> Row:
    """By pairs, whose error bar allows for lopsided openings, unless that would leave games out."""
    games, pairs = standings.duel.games, standings.duel.pairs
    on_pairs = pairs.games and not standings.void and standings.plan.games % 2 == 0
    counts = {"wdl": list(games.counts[::-1]), "pairs": list(pairs.counts)}
    unit = "pairs" if on_pairs else "games"
    return estimate(standings.duel.evidence(unit))._asdict() | counts | {"on": unit}


def _sprt(schedule: Format, pace: float | None) -> Row | None:
    standings = schedule.standings
    test = standings.plan.sprt
    if test is None:
        return None
    decision, llr, games = standings.verdict or (None, standings.llr(), standings.played)
    state = {"llr": llr, "llr_bounds": list(test.bounds), "decision": decision, "games": games}
    left = test.games_left(standings.duel.evidence(standings.plan.sprt_on))
    left = None if schedule.finished or left is None else min(left, schedule.left)
    state |= {"games_left": left, "seconds_left": round(left * pace) if left and pace else None}
    given_up = bool(standings.verdict and not decision)
    return asdict(test) | state | {"on": standings.plan.sprt_on, "given_up": given_up}
