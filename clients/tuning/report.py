"""What a tuning run comes to: its values, how they moved, and the match that would confirm them."""

import shlex
from collections.abc import Iterator, Mapping, Sequence

from turnwire.clients.reports import wording
from turnwire.clients.reports.document import Document, Note, Part, Plot, Verbatim
from turnwire.clients.reports.event_report import Report
from turnwire.clients.reports.plots import course_plot
from turnwire.clients.reports.tables import ADVICE, TextTable
from turnwire.clients.tournament.config.settings import LIMITS
from turnwire.clients.tournament.feed import Event
from turnwire.clients.tournament.plan import WORDS
from turnwire.clients.tournament.store.event_store import EventStore
from turnwire.clients.tournament.store.sharing import last_name
from turnwire.clients.tuning.tuner import Tuning
from turnwire.engine.support.redaction import HIDDEN, conceal
from turnwire.protocol.options import Value
from turnwire.protocol.words import write_fields, write_word

_POINTS = 300
_KEPT_FOR_THE_MATCH = (
    "margin opening_plies random_plies balance max_plies win_score draw_score syzygy"
)


class TuningReport:
    def __init__(self, store: EventStore, sources: Sequence[str] = ()) -> None:
        """`sources` are the flags for the ruleset and the book, which the file only names."""
        self._event = Report(store)
        self._plan = plan = self._event.plan
        self._sources = sources or [
            "--ruleset",
            self._event.ruleset,
            *(["--openings", plan.book] if plan.book else []),
        ]
        self._confirm_file = f"{store.path.with_suffix('')}-confirm.db"
        self._sources = list(map(conceal, self._sources))
        if store.is_shared:
            self._sources = list(map(last_name, self._sources))
            self._confirm_file = last_name(self._confirm_file)
        self._tuning = tuning = Tuning(plan)
        tuning.fit_to(store.engines[0])
        self._starts = tuning.values
        self._course = [(0, tuning.spsa.values)]
        step = 1 + self._event.standings.played // _POINTS
        for result in store.results():
            tuning.add(result)
            if tuning.games % (2 * step) == 0 or tuning.games == self._event.standings.played:
                self._course.append((tuning.games, tuning.spsa.values))
        self.summary: Event = {
            "event": "tuning",
            **{key: self._event.summary[key] for key in ("played", "planned", "finished")},
            "values": tuning.values,
            "table": [
                {"name": name, "start": start, "value": value, "minimum": least, "maximum": most}
                for (name, start, least, most, *_), value in zip(
                    tuning.parameters, tuning.spsa.values, strict=True
                )
            ],
            "options": _words(tuning.values),
            "confirm": shlex.join(self._confirmation()),
            **{
                key: own
                for key in ("versions", "warnings")
                if (own := self._event.summary.get(key))
            },
        }

    def document(self) -> Document:
        summary, halfway = self.summary, self._course[len(self._course) // 2][1]
        columns = self._starts, self._tuning.settings(halfway), summary["values"]
        rows = [
            [
                name,
                *(write_word(c[name]) for c in columns),
                f"{write_word(least)} to {write_word(most)}",
            ]
            for name, _, least, most, *_ in self._tuning.parameters
        ]
        sections: dict[str, list[Part]] = {
            "Values": [
                TextTable("", ["Option", "Start", "Halfway", "Now", "Range"], rows, (0,)),
                Note("A value that is still moving one way needs more games, or a larger R_END."),
                *self._cautions(),
            ],
            **dict(self._plots()),
            "Terms": [
                next(self._event.players()).partition(": ")[2],
                *list(wording.terms(self._plan))[1:],
            ],
            **self._event.provenance.sections(),
            "The options to paste": [Verbatim(str(summary["options"]))],
            "The match that would confirm them": [
                *self._gaps(),
                Verbatim(str(summary["confirm"])),
            ],
        }
        state = "finished" if summary["finished"] else "unfinished"
        count = f"{summary['played']} of {summary['planned']} games"
        heading = f"Tuning at {self._event.ruleset}; {count}, {state}"
        return Document(self._event.store.path.stem, [heading, *self._event.warnings], sections)

    def _cautions(self) -> Iterator[str]:
        standings = self._event.standings
        if "versions" in self.summary:
            yield "The engine or the rules changed during the run. Every version moved the values."
        if faults := standings.void + sum(own.forfeits.total() for own in standings.totals):
            yield f"{wording.counted(faults, 'game')} ended in a forfeit or were void."
        if 2 * standings.distinct < standings.played:
            yield f"Only {standings.distinct} of the games differ. {ADVICE}."

    def _gaps(self) -> Iterator[Note]:
        if HIDDEN in self.summary["confirm"]:
            yield Note(f"Put back the values that are written {HIDDEN}, which are never stored.")

    def _plots(self) -> Iterator[tuple[str, list[Part]]]:
        for place, parameter in enumerate(self._tuning.parameters if len(self._course) > 1 else ()):
            title = f"{parameter.name}, game by game"
            points = [(games, values[place], 0.0) for games, values in self._course]
            yield (
                title,
                [Plot(course_plot(title, points, {"start": parameter.start}, from_zero=False))],
            )

    def _confirmation(self) -> Iterator[str]:
        plan, player = self._plan, self._plan.players[0]
        yield from ("turnwire", "match", player.spec, player.spec, *self._sources)
        for name in _KEPT_FOR_THE_MATCH.split():
            if (value := getattr(plan, name)) != getattr(type(plan), name):
                yield from (
                    f"--{name.replace('_', '-')}",
                    value if isinstance(value, str) else write_word(value),
                )
        yield from ["--shuffle"] if plan.openings else []
        limit = str(player.control).removeprefix("no limit")
        if shared := " ".join(
            filter(None, [limit, _words(player.options), write_fields(player.words)])
        ):
            yield from ("--player", "all", shared)
        yield from ("--player", "1", f"name=tuned {_words(self._tuning.values)}")
        yield from ("--player", "2", f"name=start {_words(self._starts)}")
        yield from ("--sprt", "0,5", "--out", self._confirm_file)


def _words(options: Mapping[str, Value]) -> str:
    """As `--player` takes them."""
    ours = {"name", *LIMITS, *WORDS}
    names = (name.replace(" ", "-") for name in options)
    keys = (f"option.{n}" if n.lower().replace("_", "-") in ours else n for n in names)
    return write_fields(dict(zip(keys, options.values(), strict=True)))
