"""Fits a rating list to the games of several files, and writes its report."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from turnwire.clients.reports import explanations
from turnwire.clients.reports.document import Document
from turnwire.clients.reports.document.blocks import Block, Note, RatingPlot, Section
from turnwire.clients.reports.formatting import interval, plural
from turnwire.clients.reports.rating_list.builds import Builds
from turnwire.clients.reports.rating_list.games import arena_games, event_games
from turnwire.clients.reports.rating_list.pool import RatingPool
from turnwire.clients.reports.sides import side_namer
from turnwire.clients.reports.standings_table import standings_rows, standings_table
from turnwire.clients.tournament.feed import FeedEvent
from turnwire.clients.tournament.store.event_file import is_event
from turnwire.clients.tournament.store.sharing import shared_names
from turnwire.engine.ratings.likelihood import MOST_EXACT
from turnwire.engine.records.arena_reader import is_arena
from turnwire.engine.records.record import versioned
from turnwire.engine.records.scan import GameResult, scan
from turnwire.engine.support.sqlite import is_database
from turnwire.protocol.errors import Code, TurnwireError, shown

_MOST_PLOTTED, _MOST_NAMED = 40, 8
_BATCH = 250


class RatingList:
    """The ratings of all the players in some files.

    Players are told apart by name, and also by build where an event has recorded that. Each ladder
    of an arena is rated separately. Games from other files join the ladder if there is only one,
    and are otherwise rated separately too.
    """

    def __init__(self, paths: Sequence[Path], anchors: Mapping[str, float]) -> None:
        paths = list({os.path.realpath(path): path for path in paths}.values())
        self._builds = Builds(filter(is_event, paths))
        self._pools: dict[str, RatingPool] = defaultdict(RatingPool)
        """The games by ladder. Those of no ladder are under ""."""
        self._files = dict.fromkeys(paths, 0)
        self._void = self._unrated = 0
        arenas = list(filter(is_arena, paths))
        for path in arenas:
            for ladder, game in arena_games(path):
                self._unrated += ladder is None
                self._files[path] += self._add(ladder, [game]) if ladder else 0
        others = next(iter(self._pools)) if len(self._pools) == 1 else ""
        for path in (path for path in paths if path not in arenas):
            games = event_games(self._builds, path) if is_database(path) else scan(path)
            self._files[path] = self._add(others, games)
        self._names = list(dict.fromkeys(n for pool in self._pools.values() for n in pool.numbers))
        if not self._names:
            cause = f"no {'rated ' * bool(arenas)}game there has two named players and a result"
            raise TurnwireError(Code.BAD_FILE, f"{shown(', '.join(map(str, paths)), 200)}: {cause}")
        fixed = {self._find_anchor(name): elo for name, elo in anchors.items()}
        by_size = sorted(self._pools.items(), key=lambda entry: -entry[1].played)
        self._ratings = {ladder: pool.rate(fixed) for ladder, pool in by_size}
        self.summary = self._summarise(has_ladders=bool(arenas))

    def _add(self, ladder: str, games: Iterable[GameResult]) -> int:
        """Adds games to a ladder's pool, and returns how many there were."""
        count, games = 0, iter(games)
        while batch := list(islice(games, _BATCH)):
            if rated := list(filter(_can_be_rated, batch)):
                self._pools[ladder].add(rated)
            count += len(batch)
            self._void += len(batch) - len(rated)
        return count

    def _find_anchor(self, name: str) -> str:
        """Returns the player that an anchor names. A name with several builds means the first."""
        if name not in self._names and name in self._builds.with_several_builds:
            name = versioned(name, 1)
        alike = [own for own in self._names if own.casefold() == name.casefold()]
        if name not in self._names and len(alike) != 1:
            message = f"no player {shown(name, 100)} to anchor; players: {_listed(self._names)}"
            raise TurnwireError(Code.BAD_ARGUMENT, message)
        return name if name in self._names else alike[0]

    def _summarise(self, *, has_ladders: bool) -> FeedEvent:
        """Returns what `--json` prints, which has the keys of an event's standings."""
        pools, colours = self._pools.values(), Counter[str]()
        for pool in pools:
            colours.update(pool.colours)
        groups = [(ladder, rows) for ladder, own in self._ratings.items() for rows in own.groups]
        return {
            "event": "standings",
            "played": sum(pool.played for pool in pools) + self._void,
            "void": self._void,
            "table": [
                {"rank": rank, "group": number, **row}
                | ({"ladder": ladder or None} if has_ladders else {})
                for number, (ladder, rows) in enumerate(groups, 1)
                for rank, row in enumerate(rows, 1)
            ],
            "match": None,
            "sprt": None,
            "colours": dict(colours),
            "distinct": sum(pool.distinct for pool in pools),
            "repeats": sum(pool.repeats for pool in pools),
            "groups": [[row["name"] for row in rows] for _, rows in groups],
            "advantage": next(iter(self._ratings.values())).advantage,
        }

    def document(self, *, shared: bool = False) -> Document:
        """Returns the report. A `shared` one has no local paths, and so no rows for CSV."""
        games = plural(self.summary["played"] - self._void, "game")
        files = plural(len(self._files), "file")
        heading = [f"{games} between {len(self._names)} players, from {files}"]
        rows = [] if shared else standings_rows(self.summary["table"])
        return Document("Rating list", heading, partial(self._sections, shared), rows)

    def page(self, *, details: bool) -> Document:
        return self.document(shared=not details)

    def _sections(self, shared: bool) -> Iterator[Section]:
        as_shown: Callable[[list[str]], list[str]] = shared_names if shared else list
        names = dict(zip(self._names, as_shown(self._names), strict=True))
        yield "Caution", list(self._cautions(as_shown))
        for ladder, (groups, advantage) in self._ratings.items():
            where = f" on {ladder}" if ladder else ""
            for number, rows in enumerate(groups, 1):
                title = "Ratings" if len(groups) == 1 else f"Group {number}"
                ranked = [r | {"rank": n, "name": names[r["name"]]} for n, r in enumerate(rows, 1)]
                yield title + where, list(_group(ranked))
            pool = self._pools[ladder]
            scores = explanations.colour_scores(pool.colours, side_namer(pool.rulesets))
            elo = interval(*advantage.values())
            worth = f"Moving first is worth {elo} Elo, which the ratings allow for."
            yield f"Colours{where}", [scores, worth]
        notes = [explanations.ELO, explanations.BARS]
        if any(len(pool.numbers) > MOST_EXACT for pool in self._pools.values()):
            notes += ["With so many players, each error bar takes the opponents' ratings as known."]
        yield "How to read it", list(map(Note, notes))
        files = ((path.name if shared else path, count) for path, count in self._files.items())
        yield "Files", [f"{name}: {plural(count, 'game')}" for name, count in files]

    def _cautions(self, as_shown: Callable[[list[str]], list[str]]) -> Iterator[str]:
        summary = self.summary
        for ladder, ratings in self._ratings.items():
            where = f" on {ladder}" if ladder else ""
            if len(ratings.groups) > 1:
                yield (
                    f"The players{where} fall into {len(ratings.groups)} groups that never met, "
                    "even through others. Ratings can be compared only within a group."
                )
            if len(rulesets := sorted(self._pools[ladder].rulesets - {""})) > 1:
                yield f"These are different games, rated as one{where}: {_listed(rulesets)}."
        if self._unrated:
            yield f"Left out, as they were not played for rating: {plural(self._unrated, 'game')}."
        if changed := self._builds.changed_rules:
            yield f"Rated as one game, though its rules were changed: {_listed(changed)}."
        if split := as_shown(self._builds.with_several_builds):
            yield (
                f"Several builds played under one name, and are rated apart: {_listed(split)}. "
                "Their versions are numbered in the order of the files."
            )
        if mixed := as_shown(self._builds.with_several_settings):
            names = _listed(mixed)
            yield f"Rated as one, though events differ in their engine or options: {names}."
        if void := summary["void"]:
            yield f"Left out for want of a result, or of two names: {plural(void, 'game')}."
        if repeats := summary["repeats"]:
            yield (
                "In the totals but not in the ratings, as handicap games or as repeats in "
                f"deterministic play: {plural(repeats, 'game')}."
            )
        if (doubles := summary["played"] - void - summary["distinct"]) > repeats:
            yield f"Games played twice, move for move: {doubles}. Copies narrow the error bars."


def _can_be_rated(game: GameResult) -> bool:
    names = game.names
    return game.half_points is not None and len(names) == 2 and "" != names[0] != names[1] != ""


def _group(rows: list[dict[str, Any]]) -> Iterator[Block]:
    anchors = [f"{row['name']} at {row['elo']:g}" for row in rows if row["anchor"]]
    yield standings_table(rows)
    yield Note(f"Ranked by rating, with {_listed(anchors) or 'the mean at zero'}.")
    if best := [row for row in rows[:_MOST_PLOTTED] if row["elo"] is not None]:
        yield RatingPlot([(r["name"], r["elo"], r["elo_error95"] or 0.0) for r in best])


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more
