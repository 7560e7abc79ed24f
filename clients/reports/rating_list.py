"""Lists of ratings, from the games of any number of files."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from turnwire.clients.reports import wording
from turnwire.clients.reports.builds import Builds, versioned
from turnwire.clients.reports.document import Document, Note, Part, Plot
from turnwire.clients.reports.plots import rating_plot
from turnwire.clients.reports.rating_pool import RatingPool
from turnwire.clients.reports.tables import interval, standings_grid
from turnwire.clients.reports.wording import counted
from turnwire.clients.tournament.feed import Event
from turnwire.clients.tournament.results import VOID
from turnwire.clients.tournament.store.event_store import EventStore, is_database, is_event
from turnwire.clients.tournament.store.sharing import shared_names
from turnwire.engine.ratings.likelihood import MOST_EXACT
from turnwire.engine.records.arena_file import is_arena, read_finished
from turnwire.engine.records.scan import GameResult, scan
from turnwire.protocol.errors import Code, TurnwireError, shown

_PLOTTED, _NAMED = 40, 8


def event_games(builds: Builds, path: Path) -> Iterator[GameResult]:
    with EventStore.read(path) as store:
        duels, game = store.standings().head_to_heads.values(), store.plan.ruleset.partition(" ")[0]
        repeats = {number for duel in duels for number in duel.repeats.left_out}
        players = store.plan.names
        for result in store.results():
            colours, sides = tuple(result.players), result.contestants
            names = tuple(builds.name(path, players[seat], n) for seat, n, _ in sides)
            halves = None if result.reason == VOID else _halves(result.winner, colours[0])
            is_new = result.number not in repeats
            yield GameResult(colours, names, halves, hash(result.moves_hash), game, is_new)


def arena_games(path: Path) -> Iterator[tuple[str | None, GameResult]]:
    """Each with the ladder on which it was rated, if it was."""
    for record, ladder, is_rated in read_finished(path):
        assert record.outcome
        colours, names = zip(*record.players.items(), strict=True)
        winner = record.outcome.winner
        halves = None if record.outcome.reason == VOID else _halves(winner, colours[0])
        course, game = hash((record.start, *record.moves)), record.ruleset.partition(" ")[0]
        yield ladder if is_rated else None, GameResult(colours, names, halves, course, game)


def _halves(winner: str | None, first: str) -> int:
    return 2 * (winner == first) if winner else 1


class RatingList:
    """Players are told apart by their names, and by their builds where events know those.

    Each ladder of an arena is rated by itself. The games of other files join the ladder if there
    is only one, and are otherwise rated by themselves too.
    """

    def __init__(self, paths: Sequence[Path], anchors: Mapping[str, float]) -> None:
        paths = list({os.path.realpath(path): path for path in paths}.values())
        self._builds = Builds(filter(is_event, paths))
        self._pools: dict[str, RatingPool] = defaultdict(RatingPool)  # by ladder, or under ""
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
        self._names = list(dict.fromkeys(n for pool in self._pools.values() for n in pool.places))
        if not self._names:
            cause = f"no {'rated ' * bool(arenas)}game there has two named players and a result"
            raise TurnwireError(Code.BAD_FILE, f"{shown(', '.join(map(str, paths)), 200)}: {cause}")
        fixed = {self._find(name): elo for name, elo in anchors.items()}
        by_size = sorted(self._pools.items(), key=lambda entry: -entry[1].played)
        self._ratings = {ladder: pool.rate(fixed) for ladder, pool in by_size}
        self.summary = self._summarise(has_ladders=bool(arenas))

    def _add(self, ladder: str, games: Iterable[GameResult]) -> int:
        count = 0
        for game in games:
            count, names = count + 1, game.names
            if (
                game.half_points is None
                or len(names) != 2
                or not all(names)
                or names[0] == names[1]
            ):
                self._void += 1
            else:
                self._pools[ladder].add(game)
        return count

    def _find(self, name: str) -> str:
        """The bare name of several builds stands for the first."""
        if name not in self._names and name in self._builds.split:
            name = versioned(name, 1)
        alike = [own for own in self._names if own.casefold() == name.casefold()]
        if name not in self._names and len(alike) != 1:
            message = f"no player {shown(name, 100)} to anchor; players: {_some(self._names)}"
            raise TurnwireError(Code.BAD_ARGUMENT, message)
        return name if name in self._names else alike[0]

    def _summarise(self, *, has_ladders: bool) -> Event:
        """With the keys of an event's standings."""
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
        """One that is `shared` has no local paths."""
        as_shown: Callable[[list[str]], list[str]] = shared_names if shared else list
        names = dict(zip(self._names, as_shown(self._names), strict=True))
        games = counted(self.summary["played"] - self._void, "game")
        heading = [
            f"{games} between {len(names)} players, from {counted(len(self._files), 'file')}"
        ]
        sections: dict[str, list[Part]] = {"Caution": list(self._cautions(as_shown))}
        for ladder, (groups, advantage) in self._ratings.items():
            where = f" on {ladder}" if ladder else ""
            for number, rows in enumerate(groups, 1):
                title = "Ratings" if len(groups) == 1 else f"Group {number}"
                ranked = [r | {"rank": n, "name": names[r["name"]]} for n, r in enumerate(rows, 1)]
                sections[title + where] = list(_group(ranked))
            sections[f"Colours{where}"] = [
                wording.colours(self._pools[ladder].colours),
                f"Moving first is worth {interval(*advantage.values())} Elo, which the ratings "
                "allow for.",
            ]
        sections["How to read it"] = [Note(wording.ELO), Note(wording.BARS)]
        if any(len(pool.places) > MOST_EXACT for pool in self._pools.values()):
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
        for ladder, ratings in self._ratings.items():
            where = f" on {ladder}" if ladder else ""
            if len(ratings.groups) > 1:
                yield (
                    f"The players{where} fall into {len(ratings.groups)} groups that never met, "
                    "even through others. Ratings can be compared only within a group."
                )
            if len(rulesets := sorted(self._pools[ladder].rulesets - {""})) > 1:
                yield f"These are different games, rated as one{where}: {_some(rulesets)}."
        if self._unrated:
            yield f"Left out, as they were not played for rating: {counted(self._unrated, 'game')}."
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
