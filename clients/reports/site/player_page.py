"""A player's page of a site: its score, why it forfeited any game, and a link to every game."""

from collections.abc import Iterator, Mapping, Sequence

from turnwire.clients.reports.document import Document
from turnwire.clients.reports.document.blocks import Block, Hyperlink, Section, TextTable
from turnwire.clients.reports.event import terms
from turnwire.clients.reports.event.incidents import ending_in_words, last_lines
from turnwire.clients.reports.event.report import EventReport
from turnwire.clients.reports.site.addresses import INDEX, game_address
from turnwire.clients.reports.standings_table import standings_table
from turnwire.clients.tournament.pairing import Solving
from turnwire.clients.tournament.results import VOID_REASON, Contestant, Result

_UP = "../"


def why_it_ended(result: Result) -> str:
    """Returns the cause of a forfeit or of a void game, and nothing for any other game."""
    if not (result.culprit or result.reason == VOID_REASON):
        return ""
    culprit = result.players.get(result.culprit or "")
    cause = result.detail.removeprefix(f"{culprit}: ") or ending_in_words(result.reason)
    return f"{culprit} forfeited ({result.reason}): {cause}" if culprit else cause


class PlayerPage:
    def __init__(self, report: EventReport, side: Contestant, pages: Mapping[str, str]) -> None:
        """`pages` has the address of each player's page, by name."""
        self._report, self._side, self._pages = report, side, pages
        self._name = report.standings.names[side]
        self._is_solving = report.plan.format == Solving.name

    def document(self, results: Sequence[Result]) -> Document:
        """Returns the page for the player's own games."""
        report, seat = self._report, self._side.seat
        if report.store.is_shared:
            control = report.plan.players[seat].control
            unit = "level" if self._is_solving else "move"
            about = f"It played with {terms.describe_limit(control, unit)}."
        else:
            about = report.describe_player(seat)
        home = Hyperlink(f"The standings of {report.store.path.stem}", _UP + INDEX)
        return Document(self._name, [home, about], lambda: self._sections(results))

    def _sections(self, results: Sequence[Result]) -> Iterator[Section]:
        own = [row for row in self._report.summary["table"] if row["name"] == self._name]
        yield "Score", [standings_table(own)] if own else []
        yield "Forfeits", list(self._forfeits(results))
        yield "Games", [self._games(results) if results else "It has finished no game yet."]

    def _forfeits(self, results: Sequence[Result]) -> Iterator[Block]:
        for result in results:
            if result.culprit == self._colour(result):
                against = "".join(f", against {name}" for name in self._opponents(result))
                yield _game_link(f"Game {result.number}{against}", result)
                yield why_it_ended(result)
                yield from last_lines(result)

    def _games(self, results: Sequence[Result]) -> TextTable:
        if self._is_solving:
            rows = [
                [_game_link(f"Level {r.fixture.leg + 1}", r), r.reason, str(r.plies)]
                for r in results
            ]
            return TextTable(["Attempt", "Result", "Turns"], rows, left_aligned=(0, 1))
        headings = ["Game", "Opponent", "As", "Result", "Plies"]
        return TextTable(headings, list(map(self._row, results)), left_aligned=(0, 1, 3))

    def _row(self, result: Result) -> list[str]:
        colour, (opponent,) = self._colour(result), self._opponents(result)
        outcome = "won" if result.winner == colour else "lost" if result.winner else "drew"
        return [
            _game_link(f"Game {result.number}", result),
            Hyperlink(opponent, _UP + self._pages[opponent]),
            self._report.side_name(colour),
            "void" if result.reason == VOID_REASON else f"{outcome} ({result.reason})",
            str(result.plies),
        ]

    def _colour(self, result: Result) -> str:
        return list(result.players)[result.fixture.seats.index(self._side.seat)]

    def _opponents(self, result: Result) -> list[str]:
        return [name for name in result.players.values() if name != self._name]


def _game_link(text: str, result: Result) -> Hyperlink:
    return Hyperlink(text, _UP + game_address(result.number))
