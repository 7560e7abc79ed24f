"""The report on a stored event, written for someone who was not there."""

from collections.abc import Iterator
from dataclasses import asdict
from functools import cached_property, partial

from turnwire.clients.reports import explanations
from turnwire.clients.reports.document import Document
from turnwire.clients.reports.document.blocks import Block, Note, Section
from turnwire.clients.reports.event import terms
from turnwire.clients.reports.event.breakdown import Breakdown
from turnwire.clients.reports.event.incidents import incidents
from turnwire.clients.reports.event.machines import MachineResults
from turnwire.clients.reports.event.plots import plot_sections
from turnwire.clients.reports.event.provenance import Provenance
from turnwire.clients.reports.event.rejected import rejected_section, with_rejected
from turnwire.clients.reports.event.results_tables import crosstable, levels_table, rounds_table
from turnwire.clients.reports.formatting import plural
from turnwire.clients.reports.lines import match_lines
from turnwire.clients.reports.sides import SideNamer, side_namer
from turnwire.clients.reports.standings_table import standings_rows, standings_table
from turnwire.clients.tournament.pairing import Knockout, Solving, Swiss, format_of
from turnwire.clients.tournament.running.summary import standings_event
from turnwire.clients.tournament.store.event_store import EventStore
from turnwire.clients.tournament.store.sharing import SharedStore
from turnwire.engine.rules.registry import UNCHECKED
from turnwire.protocol.words import read_ruleset, write_fields, write_word

_TRANSCRIPTS = 20
"""How many games of each kind show an engine's last lines in the full report."""
_UNCHECKED = "The legality of moves went unchecked: a UGI referee does not tell it."


class EventReport:
    """The `Report` on an event."""

    def __init__(self, store: EventStore) -> None:
        self.store = store
        self.standings = store.standings()
        self.plan = self.standings.plan
        self._format = format_of(self.standings)
        self.summary = standings_event(self._format, store.pace(self.standings.played))
        sides = {name: side for side, name in self.standings.names.items()}
        self._names = {sides[row["name"]]: row["name"] for row in self.summary["table"]}
        """The contestants' names, in the order of the standings."""
        self._is_solving = isinstance(self._format, Solving)
        self._has_versions = len(self._names) > len(self.plan.players)
        if self._has_versions:
            self.summary["versions"] = self.provenance.versions()
        if commits := {p.name: asdict(p.commit) for p in self.plan.players if p.commit}:
            self.summary["commits"] = commits
        self.machines = MachineResults(self.standings, store.reference_speed)
        self.summary |= self.machines.summary
        if warnings := [*store.warnings, *self.machines.warnings]:
            self.summary["warnings"] = warnings
        if self.plan.rejected:
            self.summary["rejected"] = [entry._asdict() for entry in self.plan.rejected]

    def document(self, *, with_plots: bool = False) -> Document:
        sections, rows = partial(self._sections, with_plots), standings_rows(self.summary["table"])
        rows = with_rejected(rows, self.plan) if self.plan.rejected else rows
        return Document(self.store.path.stem, self._heading(), sections, rows)

    def page(self, *, details: bool) -> Document:
        report = self if details else EventReport(SharedStore(self.store))
        return report.document(with_plots=True)

    def brief(self) -> Document:
        """Returns the short report that `match` prints when it ends."""
        heading = [*self._heading(), terms.describe_seed(self.plan)]
        return Document(self.store.path.stem, heading, self._brief_sections)

    def _brief_sections(self) -> Iterator[Section]:
        yield "Standings", self._standings()
        yield rejected_section(self.plan)
        yield "Commits", [f"{p.name}: {p.commit}" for p in self.plan.players if p.commit]
        yield "Versions", self.provenance.version_lines() if self._has_versions else []
        yield self.machines.section()
        yield from incidents(self.store, self.standings, transcripts=1)

    def _sections(self, with_plots: bool) -> Iterator[Section]:
        plan, standings = self.plan, self.standings
        yield "Standings", [*self._standings(), *map(Note, self._explanations())]
        yield rejected_section(plan)
        yield "Players", [f"{name}: {self.describe_player(n)}" for n, name in enumerate(plan.names)]
        yield from self.provenance.sections()
        yield self.machines.section()
        yield "Terms", [terms.describe_format(plan), *terms.describe_conditions(plan)]
        if with_plots:
            yield from plot_sections(self.store, standings, self.summary)
        if self._is_solving:
            yield "Levels", levels_table(self.store, self._names)
        else:
            yield "Crosstable", crosstable(standings, self._names)
        if isinstance(self._format, Swiss | Knockout):
            yield "Rounds", [rounds_table(standings)]
        if standings.played > standings.void:
            games = Breakdown(self.store, list(self._names.values()))
            if not self._is_solving:
                scores = explanations.colour_scores(standings.colours, self.side_name)
                yield "By colour", [scores, *games.by_colour(self.side_name)]
                yield "By opening", games.by_opening(self.side_name)
                yield "Game lengths", games.lengths()
            yield "Time used", games.time_used()
        yield from incidents(self.store, standings, _TRANSCRIPTS)

    @cached_property
    def side_name(self) -> SideNamer:
        return side_namer([self.plan.ruleset])

    @cached_property
    def provenance(self) -> Provenance:
        return Provenance(self.store, self.standings)

    @property
    def warnings(self) -> list[str]:
        return [f"Warning: {warning}" for warning in self.summary.get("warnings", ())]

    @property
    def ruleset(self) -> str:
        """The ruleset, without the option for a level or a start if that varied between games."""
        name, options = read_ruleset(self.plan.ruleset)
        if self._is_solving:
            options.pop("level", None)
            return f"{name} {write_fields(options)}".rstrip()
        return name if self.plan.drawn_starts else self.plan.ruleset

    def describe_player(self, seat: int) -> str:
        """Returns a player's engine, options and limit, without its name."""
        player, engines = self.plan.players[seat], self.store.engines
        engine = f"{engines[seat].name} ({player.spec})" if seat < len(engines) else player.spec
        engine += f" at {player.commit}" if player.commit else ""
        engine += f", confined to {player.sandbox.memory} MiB" if player.sandbox else ""
        options = write_fields(player.settings) or "its default options"
        limit = terms.describe_limit(player.control, "level" if self._is_solving else "move")
        return f"{engine}, with {options}; {limit}."

    def _heading(self) -> list[str]:
        played, planned = self.summary["played"], self.summary["planned"]
        days = {f"{at:%Y-%m-%d}" for n in (1, played) if (at := self.store.began(n))}
        state = "finished" if self.summary["finished"] else "unfinished"
        noun = "attempts" if self._is_solving else "games"
        levels = f", {plural(self.plan.games, 'level')}" if self._is_solving else ""
        progress = f"{played} of {planned} {noun}, {state}"
        facts = self.ruleset + levels, progress, " to ".join(sorted(days))
        caution = [_UNCHECKED] if self.plan.ruleset.startswith(UNCHECKED) else []
        return [self._headline(), "; ".join(filter(None, facts)), *caution, *self.warnings]

    def _headline(self) -> str:
        table, is_over = self.summary["table"], self.summary["finished"]
        best, leaders = table[0], [row["name"] for row in table if row["rank"] == 1]
        if not any(row["games"] for row in table):
            return "No game has a result."
        if self._has_versions:
            cause = "A player or the rules changed during the event"
            return f"{cause}, so the versions are rated apart."
        if len(leaders) > 1:
            names = f"{', '.join(leaders[:-1])} and {leaders[-1]}"
            return f"{names} {'finished' if is_over else 'are'} level at the top."
        verb = f"{best['name']} {'won' if is_over else 'leads'}"
        if self._is_solving:
            return f"{verb}, with {best['solved']} of {plural(best['games'], 'level')} solved."
        if not (match := self.summary["match"]):
            return f"{verb}, with {write_word(best['points'])} points from {best['games']} games."
        score = " to ".join(write_word(row["points"]) for row in table)
        is_sure = match["los"] is not None and abs(match["los"] - 0.5) > 0.475
        likelihood = "is unlikely to" if is_sure else "could well"
        return f"{verb}, {score}. Such a lead {likelihood} be luck."

    def _standings(self) -> list[Block]:
        table = standings_table(self.summary["table"])
        return [table, *match_lines(self.summary, self.plan.names[0])]

    def _explanations(self) -> Iterator[str]:
        is_match, ranked_by = bool(self.summary["match"]), self._format.ranked_by
        if self._has_versions:
            ranked_by = "by levels solved" if self._is_solving else "by rating"
        yield f"Players are ranked {ranked_by}."
        if self._has_versions and is_match:
            yield "The figures below the table count only the games of the newest versions."
        if self._is_solving:
            yield from (explanations.SOLVING, explanations.FORFEITS)
        else:
            is_direct = is_match and not self._has_versions
            base = "the other player" if is_direct else "the mean of all the players"
            elo = f"{explanations.ELO} It is given against {base}."
            yield from (explanations.POINTS, explanations.FORFEITS, elo, explanations.BARS)
        if is_match:
            yield from (explanations.PAIRS, explanations.NELO, explanations.LOS)
        if self.plan.sprt:
            yield explanations.sprt(self.plan.sprt, self.plan.names[0])
