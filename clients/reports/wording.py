"""An event's terms and figures in plain sentences, for a reader who was not there."""

from collections.abc import Iterator, Mapping

from turnwire.clients.tournament.openings.polyglot import SUFFIX
from turnwire.clients.tournament.pairing import Solving
from turnwire.clients.tournament.plan import Plan
from turnwire.clients.tournament.results import VOID
from turnwire.engine.contest.time_control import TimeControl
from turnwire.protocol.words import write_word

ELO = "Elo measures strength: a lead of 100 is worth about 64% of the points, and one of 200, 76%."
BARS = (
    "After +/- comes the error bar, within which the true figure lies 19 times in 20. "
    "A dash, or no bar, marks what the games cannot yet tell."
)
POINTS = "W, D and L are games won, drawn and lost. A win is a point, and a draw half of one."
FORFEITS = "A forfeit is a game thrown away: on time, by an illegal move, a refusal or a crash."
PAIRS = (
    "A pair is one opening, played with each colour. The five counts are the pairs in which "
    "the first player scored 0, 0.5, 1, 1.5 and 2."
)
NELO = "nElo is the lead divided by the spread of the results, so that draws do not shrink it."
LOS = "LOS, the likelihood of superiority, is the chance that the first player is the stronger."
SOLVING = "Turns and seconds are added up over the levels that were solved."

_FORMATS = {
    "round-robin": "A round-robin: every player meets every other, for {games}.",
    "gauntlet": "A gauntlet: {first} meets each of the others, for {games}.",
    "swiss": "A Swiss of {rounds}: players on like points meet, for {games}.",
    "knockout": "A knockout, seeded in the order below, with {games} to a tie and more if level.",
    "solving": "Each solver tries the same {levels}.",
}
_ENDINGS = {
    "length": "stopped at the greatest length allowed, and counted or else drawn",
    "adjudication": "decided early, since both engines' scores agreed",
    "tablebase": "decided by the endgame tables",
    "time": "a player ran out of time",
    "illegal": "a player made an illegal move",
    "crash": "a player's program failed",
    "refusal": "a player refused a legal move, a position or an option, or refused to move",
    "resign": "a player resigned",
    "score": "played out, and counted",
    "unsolved": "no solution was given",
    "repetition": "the same position came too often",
    "stalemate": "a player had no move",
    VOID: "void: the game could not be played to its end",
}


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun if count == 1 else 'plies' if noun == 'ply' else noun + 's'}"


def ending(reason: str, games: int) -> str:
    return f"{reason}, {counted(games, 'game')}: {_ENDINGS.get(reason, 'ended by the rules')}."


def seed(plan: Plan) -> str:
    return f"All that was drawn by lot follows from the seed {plan.seed}."


def colours(points: Mapping[str, float]) -> str:
    total = sum(points.values()) or 1
    shares = (f"{c} scored {write_word(own)} ({own / total:.1%})" for c, own in points.items())
    return ", and ".join(shares).capitalize() + "."


def limit(control: TimeControl, unit: str = "move") -> str:
    parts = []
    if control.base is not None:
        span = f"each {counted(control.moves, 'move')}" if control.moves else "the game"
        increment = f" plus {control.increment:g} s a move" if control.increment else ""
        parts.append(f"{control.base:g} s for {span}{increment}")
    if overtime := control.overtime:
        periods = f"{counted(overtime.periods, 'period')} of {overtime.seconds:g} s"
        canadian = f"{overtime.seconds:g} s for each {overtime.moves} moves"
        parts.append(f"overtime of {canadian if overtime.moves > 1 else periods}")
    parts += [f"{control.move_time:g} s a {unit}"] if control.move_time else []
    parts += [f"{counted(control.nodes, 'node')} a {unit}"] if control.nodes else []
    parts += [f"a depth of {control.depth}"] if control.depth else []
    return f"{', '.join(parts)} ({control})" if parts else "no limit but the engine's own"


def terms(plan: Plan) -> Iterator[str]:
    sizes = {"games": counted(plan.games, "game"), "levels": counted(plan.games, "level")}
    if plan.sprt:
        yield f"A match that stops when its test decides, or after {sizes['games']}."
    elif len(plan.players) == 2 and plan.format == "round-robin":
        yield f"A match of {sizes['games']}."
    else:
        rounds = counted(plan.rounds or 1, "round")
        yield _FORMATS[plan.format].format(**sizes, rounds=rounds, first=plan.names[0])
    yield _openings(plan)
    yield "Adjudication: " + ("; ".join(_adjudication(plan)) or "none") + "."
    if plan.is_timed:
        yield f"A move may be {plan.margin:g} s late without losing."
    yield seed(plan)


def sprt(plan: Plan) -> str:
    test = plan.sprt
    assert test
    return (
        f"The SPRT weighs H0, that {plan.names[0]} leads by {test.elo0:g} {test.model} Elo, "
        f"against H1, that it leads by {test.elo1:g}. The LLR is the evidence so far: at its upper "
        f"bound H1 is accepted, and at its lower, H0. It accepts a false H1 {100 * test.alpha:g}% "
        f"of the time, and a false H0 {100 * test.beta:g}%."
    )


def _openings(plan: Plan) -> str:
    order = "shuffled" if plan.shuffle else "in order"
    if plan.book and plan.book.lower().endswith(SUFFIX):
        order = "walked by its weights"
    if plan.format == Solving.name:
        return f"Levels: from {plan.book or 'a file' if plan.openings else 'the ruleset'}, {order}."
    parts = ["a start drawn by lot" if plan.drawn_starts else "the usual start"]
    if plan.openings:
        cut = f", cut to {counted(plan.opening_plies, 'ply')}" if plan.opening_plies else ""
        parts = [f"from the book {plan.book or plan.openings}, {order}{cut}"]
    if plan.random_plies:
        parts.append(f"then {counted(plan.random_plies, 'ply')} at random")
    if plan.balance:
        most, nodes = plan.balance
        parts.append(f"kept if a search of {nodes:,} nodes saw a lead of {most} at most")
    return f"Openings: {', '.join(parts)}. Each is played twice, with the colours swapped."


def _adjudication(plan: Plan) -> Iterator[str]:
    if plan.syzygy:
        yield "by Syzygy's endgame tables, with the fifty-move rule"
    if plan.win_score:
        score, moves = plan.win_score
        yield f"a win once both see a lead of {score} hundredths for {counted(moves, 'move')}"
    if plan.draw_score:
        score, moves, ply = plan.draw_score
        yield f"a draw once both stay within {score} for {counted(moves, 'move')}, from ply {ply}"
    if plan.max_plies:
        yield f"a game is stopped at a length of {counted(plan.max_plies, 'ply')}"
