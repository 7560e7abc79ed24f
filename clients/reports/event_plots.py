"""An event's plots: its ratings, and in a match the Elo and the LLR as they stood."""

from collections.abc import Iterator

from turnwire.clients.reports.document import Plot
from turnwire.clients.reports.plots import course_plot, rating_plot
from turnwire.clients.tournament.feed import Event
from turnwire.clients.tournament.standings import Standings
from turnwire.clients.tournament.store.event_store import EventStore
from turnwire.engine.ratings import estimate

_POINTS = 300

Course = list[tuple[int, float, float]]


def plots(store: EventStore, standings: Standings, summary: Event) -> Iterator[tuple[str, Plot]]:
    """Each with its title."""
    plan, match = standings.plan, summary["match"]
    if rows := [row for row in summary["table"] if row.get("elo") is not None]:
        ratings = [(row["name"], row["elo"], row["elo_error95"] or 0.0) for row in rows]
        if (
            match and "players" not in match
        ):  # each is rated against the other, so one must stand at zero
            ratings[1] = ratings[1][0], 0.0, 0.0
        yield "Ratings, with 95% error bars", Plot(rating_plot(ratings))
    if not match:
        return
    elos, llrs = _courses(store, standings, match["on"])
    if len(elos) > 1:
        title = f"Elo of {plan.names[0]}, game by game"
        yield title, Plot(course_plot(title, elos, {}))
    if (test := plan.sprt) and llrs:
        title = f"LLR, {test.model} Elo {test.elo0:g} to {test.elo1:g}"
        marks = dict(zip(("H0", "H1"), test.bounds, strict=True))
        yield title, Plot(course_plot(title, [(0, 0.0, 0.0), *llrs], marks))


def _courses(store: EventStore, final: Standings, unit: str) -> tuple[Course, Course]:
    """The LLR's course ends at the decision."""
    total = final.played
    decided = final.verdict.games if final.verdict else total
    step = 1 + total // _POINTS
    standings = Standings(final.plan)
    elos, llrs = Course(), Course()
    for result in store.results():
        standings.add(result)
        games = standings.played
        if games % step == 0 or games in (decided, total):
            elo, error, *_ = estimate(standings.match.evidence(unit))
            if elo is not None and error and games > total // 20:  # early swings dwarf the rest
                elos.append((games, elo, error))
            if games <= decided:
                llrs.append((games, standings.llr(), 0.0))
    return elos, llrs
