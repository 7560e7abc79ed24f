"""One list of ratings, from the games of any number of files."""

import os
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from turnwire.clients.tournament import wording
from turnwire.clients.tournament.document import Document, Note, Part, Plot
from turnwire.clients.tournament.feed import Event
from turnwire.clients.tournament.fingerprints.builds import Builds, versioned
from turnwire.clients.tournament.plots import rating_plot
from turnwire.clients.tournament.results import VOID
from turnwire.clients.tournament.sharing import shared_names
from turnwire.clients.tournament.store import Store, is_database, is_event
from turnwire.clients.tournament.tables import interval, standings_grid
from turnwire.clients.tournament.wording import counted
from turnwire.engine.ratings.likelihood import MOST_EXACT, fit
from turnwire.engine.records.arena_file import finished_games, is_arena
from turnwire.engine.records.record import Record
from turnwire.engine.records.scan import Scored, scan
from turnwire.protocol.errors import Code, TurnwireError, shown

Source = Callable[[Path], Iterable[Scored] | None]
"""The games of a file; None if it is not of this source's kind."""

_PLOTTED, _NAMED = 40, 8


def event_games(builds: Builds, path: Path) -> Iterator[Scored] | None:
    def games() -> Iterator[Scored]:
        with Store.read(path) as store:
            duels, game = store.standings().duels.values(), store.plan.ruleset.partition(" ")[0]
            repeats = {number for duel in duels for number in duel.repeats.left_out}
            players = store.plan.names
            for result in store.results():
                colours, sides = tuple(result.players), result.contestants
                names = tuple(builds.name(path, players[seat], n) for seat, n, _ in sides)
                halves = 2 * (result.winner == colours[0]) if result.winner else 1
                is_void, is_new = result.reason == VOID, result.number not in repeats
                yield Scored(
                    colours, names, None if is_void else halves, hash(result.course), game, is_new
                )

    return games() if is_database(path) else None


def arena_games(path: Path) -> Iterator[Scored] | None:
    def scored(game: Record) -> Scored:
        assert game.outcome
        (colours, names), (winner, reason) = zip(*game.players.items(), strict=True), game.outcome
        halves = None if reason == VOID else 2 * (winner == colours[0]) if winner else 1
        course = hash((game.start, *game.moves))
        return Scored(colours, names, halves, course, game.ruleset.partition(" ")[0])

    return map(scored, finished_games(path)) if is_arena(path) else None


class RatingList:
    """Players are told apart by their names, and by their builds where events know those."""

    def __init__(self, paths: Sequence[Path], anchors: Mapping[str, float]) -> None:
        paths = list({os.path.realpath(path): path for path in paths}.values())
        self._builds = Builds(filter(is_event, paths))
        # Asked in turn. `event_games` takes any SQLite file, and the last any file.
        sources: tuple[Source, ...] = arena_games, partial(event_games, self._builds), scan
        self._places: dict[str, int] = {}
        self._rows, self._courses, self._evidence = array("i"), array("q"), bytearray()
        self._files: dict[Path, int] = {}
        self._rulesets: set[str] = set()
        self._results: Counter[tuple[tuple[str, ...], int]] = Counter()
        self._unrated = 0
        for path in paths:
            games = next(found for source in sources if (found := source(path)) is not None)
            self._files[path] = self._add(games)
        if not self._places:
            cause = "no game there has two named players and a result"
            raise TurnwireError(Code.BAD_FILE, f"{shown(', '.join(map(str, paths)), 200)}: {cause}")
        self._anchors = {self._find(name): elo for name, elo in anchors.items()}
        self.summary = self._summarise()

    def _add(self, games: Iterable[Scored]) -> int:
        places, count = self._places, 0
        for colours, names, halves, course, ruleset, is_evidence in games:
            count += 1
            if halves is None or len(names) != 2 or not all(names) or names[0] == names[1]:
                self._unrated += 1
                continue
            first = places.setdefault(names[0], len(places))
            second = places.setdefault(names[1], len(places))
            self._rows.extend((first, second, halves == 2, halves == 1, halves == 0))
            self._courses.append(hash((first, second, course)))
            self._evidence.append(is_evidence)
            self._results[colours, halves] += 1
            self._rulesets.add(ruleset)
        return count

    def _find(self, name: str) -> int:
        """The bare name of several builds stands for the first."""
        if name not in self._places and name in self._builds.split:
            name = versioned(name, 1)
        alike = [own for own in self._places if own.casefold() == name.casefold()]
        if name not in self._places and len(alike) != 1:
            message = (
                f"no player {shown(name, 100)} to anchor; players: {_some(list(self._places))}"
            )
            raise TurnwireError(Code.BAD_ARGUMENT, message)
        return self._places[name if name in self._places else alike[0]]

    def _summarise(self) -> Event:
        """With the keys of an event's standings."""
        size, rows = len(self._places), np.frombuffer(self._rows, np.intc).reshape(-1, 5)
        evidence = rows[np.frombuffer(self._evidence, bool)]
        fitted = fit(size, evidence, self._anchors, advantage=True)
        wins, draws, losses = (
            (
                np.bincount(rows[:, 0], rows[:, own], size)
                + np.bincount(rows[:, 1], rows[:, 6 - own], size)
            )
            .astype(int)
            .tolist()
            for own in (2, 3, 4)
        )
        groups: dict[int, list[dict[str, Any]]] = defaultdict(list)
        for name, n in sorted(self._places.items(), key=lambda p: -round(fitted.elos[p[1]], 6)):
            error, is_anchor = fitted.errors[n], n in self._anchors
            elo = fitted.elos[n] if is_anchor or error is not None else None
            groups[fitted.groups[n]].append(
                {"name": name, "elo": elo, "elo_error95": error, "anchor": is_anchor}
                | {"games": wins[n] + draws[n] + losses[n], "points": wins[n] + draws[n] / 2}
                | {"wins": wins[n], "draws": draws[n], "losses": losses[n]}
            )
        by_size = sorted(groups.values(), key=len, reverse=True)
        colours: dict[str, float] = defaultdict(float)
        for ((first, second), halves), count in self._results.items():
            colours[first] += count * halves / 2
            colours[second] += count * (2 - halves) / 2
        return {
            "event": "standings",
            "played": len(rows) + self._unrated,
            "void": self._unrated,
            "table": [
                {"rank": rank, "group": number, **row}
                for number, group in enumerate(by_size, 1)
                for rank, row in enumerate(group, 1)
            ],
            "match": None,
            "sprt": None,
            "colours": dict(colours),
            "distinct": len(np.unique(np.frombuffer(self._courses, np.int64))),
            "repeats": len(rows) - len(evidence),
            "groups": [[row["name"] for row in group] for group in by_size],
            "advantage": {"elo": fitted.advantage, "elo_error95": fitted.advantage_error},
        }

    def document(self, *, shared: bool = False) -> Document:
        """One that is `shared` has no local paths."""
        as_shown: Callable[[list[str]], list[str]] = shared_names if shared else list
        names = dict(zip(self._places, as_shown(list(self._places)), strict=True))
        summary, groups = self.summary, self.summary["groups"]
        rated = summary["played"] - summary["void"]
        files = counted(len(self._files), "file")
        heading = [f"{counted(rated, 'game')} between {len(self._places)} players, from {files}"]
        sections: dict[str, list[Part]] = {"Caution": list(self._cautions(as_shown))}
        by_group: dict[int, list[dict[str, Any]]] = defaultdict(list)
        for row in summary["table"]:
            by_group[row["group"]].append(row | {"name": names[row["name"]]})
        for number, rows in by_group.items():
            sections["Ratings" if len(groups) == 1 else f"Group {number}"] = list(_group(rows))
        advantage = interval(*summary["advantage"].values())
        sections["Colours"] = [
            wording.colours(summary["colours"]),
            f"Moving first is worth {advantage} Elo, which the ratings allow for.",
        ]
        sections["How to read it"] = [Note(wording.ELO), Note(wording.BARS)]
        if len(self._places) > MOST_EXACT:
            sections["How to read it"].append(
                Note("With so many players, each error bar takes the opponents' ratings as known.")
            )
        sections["Files"] = [
            f"{path.name if shared else path}: {counted(count, 'game')}"
            for path, count in self._files.items()
        ]
        return Document("Rating list", heading, sections)

    def _cautions(self, as_shown: Callable[[list[str]], list[str]]) -> Iterator[str]:
        summary = self.summary
        if len(groups := summary["groups"]) > 1:
            yield (
                f"The players fall into {len(groups)} groups that never met, even through others. "
                "Ratings can be compared only within a group."
            )
        if len(rulesets := sorted(self._rulesets - {""})) > 1:
            yield f"These are different games, rated as one: {_some(rulesets)}."
        if changed := self._builds.changed_rules:
            yield f"Rated as one game, though its rules were changed: {_some(changed)}."
        if split := as_shown(self._builds.split):
            yield (
                f"Several builds played under one name, and are rated apart: {_some(split)}. "
                "Their versions are numbered in the order of the files."
            )
        if mixed := as_shown(self._builds.mixed):
            yield f"Rated as one, though events differ in their engine or options: {_some(mixed)}."
        if void := summary["void"]:
            yield f"Left out for want of a result, or of two names: {counted(void, 'game')}."
        if repeats := summary["repeats"]:
            yield (
                "In the totals but not in the ratings, as handicap games or as repeats in "
                f"deterministic play: {counted(repeats, 'game')}."
            )
        if (doubles := summary["played"] - void - summary["distinct"]) > repeats:
            yield f"Games played twice, move for move: {doubles}. Copies narrow the error bars."


def _group(rows: list[dict[str, Any]]) -> Iterator[Part]:
    anchors = [f"{row['name']} at {row['elo']:g}" for row in rows if row["anchor"]]
    yield standings_grid({"table": rows})
    yield Note(f"Ranked by rating, with {_some(anchors) or 'the mean at zero'}.")
    if best := [row for row in rows[:_PLOTTED] if row["elo"] is not None]:
        yield Plot(rating_plot([(r["name"], r["elo"], r["elo_error95"] or 0.0) for r in best]))


def _some(names: list[str]) -> str:
    more = f" and {len(names) - _NAMED} more" if len(names) > _NAMED else ""
    return ", ".join(names[:_NAMED]) + more
