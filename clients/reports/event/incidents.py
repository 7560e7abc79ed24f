"""The sections on how games ended, and on the games that deserve a second look."""

from collections import Counter
from collections.abc import Iterator

from turnwire.clients.reports.document.blocks import Block, Note, Section, Verbatim
from turnwire.clients.reports.formatting import plural
from turnwire.clients.reports.lines import ADVICE, result_line
from turnwire.clients.tournament.pairing import Solving
from turnwire.clients.tournament.results import VOID_REASON, Result
from turnwire.clients.tournament.standings import Standings
from turnwire.clients.tournament.store.event_store import EventStore

_LISTED_FORFEITS = 20
_WITHHELD = "This page leaves out what the engines said. `turnwire report --details` adds it."
_ENDINGS = {
    "length": "stopped at the greatest length allowed, and counted or else drawn",
    "adjudication": "decided early, since both engines' scores agreed",
    "tablebase": "decided by the endgame tables",
    "time": "a player ran out of time",
    "illegal": "a player made an illegal move",
    "crash": "a player's program failed",
    "refusal": "a player refused a legal move, a position or an option, or refused to move",
    "declaration": "a player declared a win, as the rules allow",
    "resign": "a player resigned",
    "score": "played out, and counted",
    "unsolved": "no solution was given",
    "repetition": "the same position came too often",
    "stalemate": "a player had no move",
    VOID_REASON: "void: the game could not be played to its end",
}


def incidents(store: EventStore, standings: Standings, transcripts: int) -> Iterator[Section]:
    """Yields the sections. In each, the first `transcripts` games show an engine's last lines."""
    void, disputed, forfeited = list[Result](), list[Result](), list[Result]()
    for result in store.results() if standings.incidents else ():
        if result.reason == VOID_REASON or result.dispute:
            (disputed if result.dispute else void).append(result)
        elif result.culprit and len(forfeited) < _LISTED_FORFEITS:
            forfeited.append(result)

    def listed(results: list[Result]) -> Iterator[Block]:
        for place, result in enumerate(results):
            yield result_line(result.as_json())
            if place < transcripts:
                yield from last_lines(result)
        if results and store.is_shared:
            yield Note(_WITHHELD)

    yield "Endings", [_ending(reason, games) for reason, games in standings.endings.most_common()]
    yield "Forfeits", [*_forfeit_totals(store, standings), *listed(forfeited)]
    yield "Void games, left out of the figures", list(listed(void))
    yield "Disputed games, in which an engine names the other winner", list(listed(disputed))
    yield "Repeated games", _repeats(standings)


def last_lines(result: Result) -> Iterator[Block]:
    if result.last_lines:
        yield Note("Its last lines: > was sent to it, < came from it, ! is its stderr.")
        yield Verbatim(result.last_lines)


def ending_in_words(reason: str) -> str:
    return _ENDINGS.get(reason, "ended by the rules")


def _ending(reason: str, games: int) -> str:
    return f"{reason}, {plural(games, 'game')}: {ending_in_words(reason)}."


def _forfeit_totals(store: EventStore, standings: Standings) -> list[str]:
    """Counts each player's forfeits, and gives the score of a match without them."""
    names, plan = standings.names, standings.plan
    lines = [
        f"{names[side]}: " + ", ".join(f"{why} {n}" for why, n in totals.forfeits.most_common())
        for side, totals in standings.contestants.items()
        if totals.forfeits
    ]
    if lines and len(names) == len(plan.players) == 2 and plan.format != Solving.name:
        first = plan.names[0]
        fair = Counter(
            result.winner and result.players[result.winner] == first
            for result in store.results()
            if not result.culprit
        )
        lines.append(f"Without them, {first}: +{fair[True]} ={fair[None]} -{fair[False]}")
    return lines


def _repeats(standings: Standings) -> list[str]:
    repeats = standings.played - standings.distinct
    if standings.plan.format == Solving.name or not repeats:
        return []
    effect = "The players vary their moves, so these are repeats by chance, and they count."
    if left_out := standings.left_out:
        effect = f"Play is deterministic, so the ratings and tests leave out {len(left_out)} games."
    return [f"{repeats} repeat another game move for move. {effect}", f"{ADVICE}."]
