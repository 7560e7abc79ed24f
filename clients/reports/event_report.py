"""What a stored event comes to, told for someone who was not there."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from turnwire.clients.reports import wording
from turnwire.clients.reports.breakdown import Breakdown
from turnwire.clients.reports.document import Document, Note, Part, Verbatim
from turnwire.clients.reports.event_plots import plots
from turnwire.clients.reports.provenance import Provenance
from turnwire.clients.reports.tables import (
    ADVICE,
    TextTable,
    match_lines,
    result_line,
    standings_grid,
)
from turnwire.clients.reports.wording import counted
from turnwire.clients.tournament.pairing import Knockout, Solving, Swiss, format_of
from turnwire.clients.tournament.results import VOID, Contestant, Pairing, Result
from turnwire.clients.tournament.running.summary import standings_event
from turnwire.clients.tournament.store.event_store import EventStore
from turnwire.engine.rules.registry import UNCHECKED
from turnwire.protocol.words import read_ruleset, write_fields, write_word

_LISTED_FORFEITS = 20
"""As many forfeits are listed, and as many void games show their last lines."""
_UNCHECKED = "The legality of moves went unchecked: a UGI referee does not tell it."
_WITHHELD = "This page leaves out what the engines said. `turnwire report --details` adds it."


class Report:
    def __init__(self, store: EventStore) -> None:
        self.store = store
        self.standings = store.standings()
        self.plan = self.standings.plan
        self.schedule = format_of(self.standings)
        self.summary = standings_event(self.schedule, store.pace(self.standings.played))
        self._names = self.standings.names
        sides = {name: side for side, name in self._names.items()}
        self._order = [sides[row["name"]] for row in self.summary["table"]]
        self._is_solving = isinstance(self.schedule, Solving)
        self._is_split = len(self._names) > len(self.plan.players)
        if self._is_split:
            self.summary["versions"] = self.provenance.versions()
        if warnings := store.warnings:
            self.summary["warnings"] = warnings

    @cached_property
    def provenance(self) -> Provenance:
        return Provenance(self.store)

    @property
    def warnings(self) -> list[str]:
        return [f"Warning: {warning}" for warning in self.summary.get("warnings", ())]

    def brief(self) -> Document:
        """For whoever has just run it."""
        sections: dict[str, list[Part]] = {
            "Standings": [standings_grid(self.summary), *self._figures()],
            "Versions": self.provenance.version_lines() if self._is_split else [],
            **self._remarks(transcripts=1),
        }
        return Document(self.store.path.stem, [*self._heading(), wording.seed(self.plan)], sections)

    def document(self, *, plotted: bool = False) -> Document:
        sections: dict[str, list[Part]] = {
            "Standings": [standings_grid(self.summary), *self._figures(), *self._explanations()],
            "Players": list(self.players()),
            **self.provenance.sections(),
            "Terms": list(wording.terms(self.plan)),
        }
        if plotted:
            sections |= {
                name: [plot] for name, plot in plots(self.store, self.standings, self.summary)
            }
        if self._is_solving:
            sections["Levels"] = [self._levels(), Note("The turns and the time of each solution.")]
        else:
            note = Note(
                "The points that each row's player took from each column's, and their games."
            )
            sections["Crosstable"] = [self._crosstable(), note]
        if isinstance(self.schedule, Swiss | Knockout):
            rows = [self._tie(pairing) for pairing in self.standings.pairings]
            sections["Rounds"] = [
                TextTable("", ["Round", "Player", "Score", "Opponent"], rows, (1, 3))
            ]
        sections |= self._breakdown() if self.standings.played > self.standings.void else {}
        sections |= self._remarks(transcripts=_LISTED_FORFEITS)
        return Document(self.store.path.stem, self._heading(), sections)

    def players(self) -> Iterator[str]:
        engines, unit = self.store.engines, "level" if self._is_solving else "move"
        for seat, player in enumerate(self.plan.players):
            engine = f"{engines[seat].name} ({player.spec})" if seat < len(engines) else player.spec
            options = write_fields(player.settings) or "its default options"
            yield f"{player.name}: {engine}, with {options}; {wording.limit(player.control, unit)}."

    def _heading(self) -> list[str]:
        played, planned = self.summary["played"], self.summary["planned"]
        days = {f"{at:%Y-%m-%d}" for n in (1, played) if (at := self.store.began(n))}
        state = "finished" if self.summary["finished"] else "unfinished"
        noun = "attempts" if self._is_solving else "games"
        levels = f", {counted(self.plan.games, 'level')}" if self._is_solving else ""
        facts = [
            self.ruleset + levels,
            f"{played} of {planned} {noun}, {state}",
            " to ".join(sorted(days)),
        ]
        caution = [_UNCHECKED] if self.plan.ruleset.startswith(UNCHECKED) else []
        return [self._winner(), "; ".join(filter(None, facts)), *caution, *self.warnings]

    @property
    def ruleset(self) -> str:
        """Without the option that picks a level or a start, where the games each had their own."""
        name, options = read_ruleset(self.plan.ruleset)
        if self._is_solving:
            options.pop("level", None)
            return f"{name} {write_fields(options)}".rstrip()
        return name if self.plan.drawn_starts else self.plan.ruleset

    def _winner(self) -> str:
        table, is_over = self.summary["table"], self.summary["finished"]
        best, leaders = table[0], [row["name"] for row in table if row["rank"] == 1]
        if not any(row["games"] for row in table):
            return "No game has a result."
        if self._is_split:
            return (
                "A player or the rules changed during the event, so the versions are rated apart."
            )
        if len(leaders) > 1:
            names = f"{', '.join(leaders[:-1])} and {leaders[-1]}"
            return f"{names} {'finished' if is_over else 'are'} level at the top."
        verb = f"{best['name']} {'won' if is_over else 'leads'}"
        if self._is_solving:
            return f"{verb}, with {best['solved']} of {counted(best['games'], 'level')} solved."
        if not (match := self.summary["match"]):
            return f"{verb}, with {write_word(best['points'])} points from {best['games']} games."
        score = " to ".join(write_word(row["points"]) for row in table)
        is_sure = match["los"] is not None and abs(match["los"] - 0.5) > 0.475
        return (
            f"{verb}, {score}. Such a lead {'is unlikely to' if is_sure else 'could well'} be luck."
        )

    def _figures(self) -> list[str]:
        return match_lines(self.summary, self.plan.names[0])

    def _explanations(self) -> Iterator[Note]:
        is_match, ranking = self.summary["match"] and not self._is_split, self.schedule.ranked_by
        if self._is_split:
            ranking = "by levels solved" if self._is_solving else "by rating"
        notes = [f"Players are ranked {ranking}."]
        if self._is_split and self.summary["match"]:
            notes += ["The figures below the table count only the games of the newest versions."]
        if self._is_solving:
            notes += [wording.SOLVING, wording.FORFEITS]
        else:
            base = "the other player" if is_match else "the mean of all the players"
            notes += [
                wording.POINTS,
                wording.FORFEITS,
                f"{wording.ELO} It is given against {base}.",
            ]
            notes += [wording.BARS]
        notes += [wording.PAIRS, wording.NELO, wording.LOS] if self.summary["match"] else []
        notes += [wording.sprt(self.plan)] if self.plan.sprt else []
        return map(Note, notes)

    def _breakdown(self) -> dict[str, list[Part]]:
        games = Breakdown(self.store, [self._names[side] for side in self._order])
        if self._is_solving:
            return {"Time used": games.time_used()}
        return {
            "By colour": [wording.colours(self.standings.colours), *games.by_colour()],
            "By opening": games.by_opening(),
            "Game lengths": games.lengths(),
            "Time used": games.time_used(),
        }

    def _remarks(self, transcripts: int) -> dict[str, list[Part]]:
        """The games that deserve a second look, and the last lines of so many of each kind."""
        endings: Counter[str] = Counter()
        void, disputed, forfeited = list[Result](), list[Result](), list[Result]()
        for result in self.store.results():
            endings[result.reason] += 1
            if result.reason == VOID or result.dispute:
                (disputed if result.dispute else void).append(result)
            elif result.culprit and len(forfeited) < _LISTED_FORFEITS:
                forfeited.append(result)

        def listed(results: list[Result]) -> Iterator[Part]:
            for place, result in enumerate(results):
                yield result_line(result.as_json())
                if result.last_lines and place < transcripts:
                    yield Note("Its last lines: > was sent to it, < came from it, ! is its stderr.")
                    yield Verbatim(result.last_lines)
            if results and self.store.is_shared:
                yield Note(_WITHHELD)

        return {
            "Endings": [wording.ending(*ending) for ending in endings.most_common()],
            "Forfeits": [*self._forfeits(), *listed(forfeited)],
            "Void games, left out of the figures": list(listed(void)),
            "Disputed games, in which an engine names the other winner": list(listed(disputed)),
            "Repeated games": list(self._repeats()),
        }

    def _forfeits(self) -> list[str]:
        totals = [(self._names[side], own) for side, own in self.standings.contestants.items()]
        lines = [f"{name}: {_counted(own.forfeits)}" for name, own in totals if own.forfeits]
        if lines and self.summary["match"] and not self._is_split:
            first = self.plan.names[0]
            fair = Counter(
                result.winner and result.players[result.winner] == first
                for result in self.store.results()
                if not result.culprit
            )
            lines.append(f"Without them, {first}: +{fair[True]} ={fair[None]} -{fair[False]}")
        return lines

    def _repeats(self) -> list[str]:
        repeats = self.standings.played - self.standings.distinct
        if isinstance(self.schedule, Solving) or not repeats:
            return []
        fate = "The players vary their moves, so these are repeats by chance, and they count."
        if left_out := self.summary["repeats"]:
            fate = f"Play is deterministic, so the ratings and tests leave out {left_out} games."
        return [f"{repeats} repeat another game move for move. {fate}", f"{ADVICE}."]

    def _crosstable(self) -> TextTable:
        def cell(side: Contestant, other: Contestant) -> str:
            wins, draws, losses = self.standings.against.get((side, other), (0, 0, 0))
            games = wins + draws + losses
            return f"{write_word(wins + draws / 2)}/{games}" if games else "."

        rows = [
            [str(place), self._names[side], *(cell(side, other) for other in self._order)]
            for place, side in enumerate(self._order, 1)
        ]
        return TextTable("", ["#", "Player", *(row[0] for row in rows)], rows)

    def _levels(self) -> TextTable:
        def cell(result: Result) -> str:
            return f"{result.plies} in {result.seconds:.2f} s" if result.winner else result.reason

        cells = {(r.fixture.leg, *r.contestants): cell(r) for r in self.store.results()}
        rows = [
            [str(leg + 1), *(cells.get((leg, side), ".") for side in self._order)]
            for leg in range(self.plan.games)
        ]
        return TextTable("", ["#", *(self._names[side] for side in self._order)], rows, ())

    def _tie(self, pairing: Pairing) -> list[str]:
        names = [self.plan.names[seat] for seat in pairing.seats]
        if len(names) == 1:
            return [str(pairing.round), *names, "bye", ""]
        halves = self.standings.boards[pairing[:2]].halves
        score = " - ".join(write_word(halves[seat] / 2) for seat in pairing.seats)
        return [str(pairing.round), names[0], score, names[1]]


def _counted(counts: Counter[str]) -> str:
    return ", ".join(f"{reason} {count}" for reason, count in counts.most_common())
