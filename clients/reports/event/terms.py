"""Describes the terms on which an event was played: its format, openings, limits and seed."""

from collections.abc import Iterator

from turnwire.clients.reports.formatting import plural
from turnwire.clients.tournament.openings.polyglot import SUFFIX
from turnwire.clients.tournament.pairing import Solving
from turnwire.clients.tournament.plan import Plan
from turnwire.engine.contest.time_control import TimeControl

_FORMATS = {
    "round-robin": "A round-robin: every player meets every other, for {games}.",
    "gauntlet": "A gauntlet: {first} meets each of the others, for {games}.",
    "swiss": "A Swiss of {rounds}: players on like points meet, for {games}.",
    "knockout": "A knockout, seeded in the order below, with {games} to a tie and more if level.",
    "solving": "Each solver tries the same {levels}.",
}


def describe_format(plan: Plan) -> str:
    games, levels = plural(plan.games, "game"), plural(plan.games, "level")
    if plan.sprt:
        return f"A match that stops when its test decides, or after {games}."
    if len(plan.players) == 2 and plan.format == "round-robin":
        return f"A match of {games}."
    rounds, first = plural(plan.rounds or 1, "round"), plan.names[0]
    return _FORMATS[plan.format].format(games=games, levels=levels, rounds=rounds, first=first)


def describe_conditions(plan: Plan) -> Iterator[str]:
    yield _openings(plan)
    yield "Adjudication: " + ("; ".join(_adjudication(plan)) or "none") + "."
    if plan.is_timed:
        yield f"A move may be {plan.margin:g} s late without losing."
    yield describe_seed(plan)


def describe_seed(plan: Plan) -> str:
    return f"All that was drawn by lot follows from the seed {plan.seed}."


def describe_limit(control: TimeControl, unit: str) -> str:
    parts = []
    if control.base is not None:
        span = f"each {plural(control.moves, 'move')}" if control.moves else "the game"
        increment = f" plus {control.increment:g} s a move" if control.increment else ""
        parts.append(f"{control.base:g} s for {span}{increment}")
    if overtime := control.overtime:
        periods = f"{plural(overtime.periods, 'period')} of {overtime.seconds:g} s"
        canadian = f"{overtime.seconds:g} s for each {overtime.moves} moves"
        parts.append(f"overtime of {canadian if overtime.moves > 1 else periods}")
    parts += [f"{control.move_time:g} s a {unit}"] if control.move_time else []
    parts += [f"{plural(control.nodes, 'node')} a {unit}"] if control.nodes else []
    parts += [f"a depth of {control.depth}"] if control.depth else []
    return f"{', '.join(parts)} ({control})" if parts else "no limit but the engine's own"


def _openings(plan: Plan) -> str:
    order = "shuffled" if plan.shuffle else "in order"
    if plan.book and plan.book.lower().endswith(SUFFIX):
        order = "walked by its weights"
    if plan.format == Solving.name:
        return f"Levels: from {plan.book or 'a file' if plan.openings else 'the ruleset'}, {order}."
    parts = ["a start drawn by lot" if plan.drawn_starts else "the usual start"]
    if plan.openings:
        cut = f", cut to {plural(plan.opening_plies, 'ply')}" if plan.opening_plies else ""
        parts = [f"from the book {plan.book or plan.openings}, {order}{cut}"]
    if plan.random_plies:
        parts.append(f"then {plural(plan.random_plies, 'ply')} at random")
    if plan.balance:
        most, nodes = plan.balance
        parts.append(f"kept if a search of {nodes:,} nodes saw a lead of {most} at most")
    return f"Openings: {', '.join(parts)}. Each is played twice, with the colours swapped."


def _adjudication(plan: Plan) -> Iterator[str]:
    if plan.syzygy:
        yield "by Syzygy's endgame tables, with the fifty-move rule"
    if plan.win_score:
        score, moves = plan.win_score
        yield f"a win once both see a lead of {score} hundredths for {plural(moves, 'move')}"
    if plan.draw_score:
        score, moves, ply = plan.draw_score
        yield f"a draw once both stay within {score} for {plural(moves, 'move')}, from ply {ply}"
    if plan.max_plies:
        yield f"a game is stopped at a length of {plural(plan.max_plies, 'ply')}"
