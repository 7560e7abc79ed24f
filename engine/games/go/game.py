"""The ruleset `go`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from turnwire.engine.games.go.handicap import fixed_points, free_points
from turnwire.engine.games.go.rules import GoState
from turnwire.engine.games.goban.game import (
    BLACK,
    COLOURS,
    PLAYERS,
    WHITE,
    GobanGame,
    enemy_of,
    points,
    winner_of,
)
from turnwire.engine.games.goban.grid import Grid, bad_position, grid
from turnwire.engine.rules.families import GoLike, Markable, StoneStatus
from turnwire.engine.support.signal import Signal
from turnwire.protocol.errors import Code, TurnwireError, illegal, shown
from turnwire.protocol.options import Option
from turnwire.protocol.values import PASS
from turnwire.protocol.view import Gesture, Mark, Piece, View, playable
from turnwire.protocol.words import write_word

if TYPE_CHECKING:
    from turnwire.engine.games.go.judge.verdict import Judgement

RULES = ("chinese", "japanese", "tromp-taylor", "aga", "new-zealand")
CHINESE, JAPANESE, TROMP_TAYLOR, AGA, NEW_ZEALAND = RULES
_LETTERS = {BLACK: "X", WHITE: "O"}


@cache
def _stars(board: Grid) -> list[Mark]:
    return [Mark(cell=board.names[point], type="star") for point in board.stars()]


@cache
def _stones(board: Grid) -> dict[int, dict[int, Piece]]:
    """Returns the piece for each colour and point, which views share."""
    return {
        colour: {p: Piece(cell=cell, kind="stone", player=name) for p, cell in board.names.items()}
        for colour, name in PLAYERS.items()
    }


class Go(GobanGame[GoState], GoLike, Markable):
    name = "go"
    quick = True
    title = "Go"
    summary = "Surround more of the board than your opponent."
    _searcher = "turnwire.engine.games.go.searcher:GoSearcher"
    options = (
        Option("size", "int", 19, "Lines on each side of the board.", 2, 25),
        Option("komi", "float", 7.5, "Points that White adds to the score."),
        Option("rules", "choice", CHINESE, "Scoring, repetition and suicide.", choices=RULES),
    )
    judged = True

    @property
    def rules(self) -> str:
        return str(self.settings["rules"])

    @property
    def handicap(self) -> int:
        return self._handicap

    @property
    def compensation(self) -> int:
        """The points that White gets for the handicap stones, which area scoring would count."""
        return {CHINESE: self._handicap, AGA: max(self._handicap - 1, 0)}.get(self.rules, 0)

    # Moves and positions.

    def encode(self, move: str) -> int:
        point = 0 if move.lower() == PASS else self.grid.find(move)
        if point is None:
            last = f"{self.grid.columns[-1]}{self.size}"
            raise illegal(move, f"a move is pass or a vertex from A1 to {last}")
        return point

    def spell(self, move: int) -> str:
        return self.grid.names.get(move, PASS)

    def setup(self, position: str | None) -> None:
        self.grid = grid(self.size, upper_case=True)
        self.state = GoState(
            self.size,
            superko=self.rules != JAPANESE,
            suicide=self.rules in (TROMP_TAYLOR, NEW_ZEALAND),
            situational=self.rules in (AGA, NEW_ZEALAND),
        )
        self._judged: tuple[dict[int, int], Judgement] | None = None
        self._marked: tuple[dict[int, int], frozenset[int]] | None = None
        read = self.read_position(position, "XOxo", ["ko", "handicap"])
        self._first_passes = read.count_of("passes", 2)
        self._handicap = read.count_of("handicap", self.size**2 - 1)
        letters = read.letters.items()
        self.put_stones({point: BLACK if letter in "Xx" else WHITE for point, letter in letters})
        ko = read.fields.get("ko")
        if ko is not None and not self.state.set_ko(self.grid.find(ko) or 0, read.turn):
            raise bad_position(f"there is no ko at {shown(ko)} for {PLAYERS[read.turn]} to retake")
        self.begin(read)

    def position(self) -> str:
        letters = {point: _LETTERS[colour] for point, colour in self.state.colours().items()}
        fields = {"ko": self.grid.names.get(self.state.ko), "handicap": self._handicap}
        return self.write_position(letters, fields)

    def stones(self) -> dict[str, list[str]]:
        colours = self.state.colours()
        return {
            name: self.cells(p for p in colours if colours[p] == c) for c, name in PLAYERS.items()
        }

    def arrange(self, stones: Mapping[str, Iterable[str]], turn: str, handicap: int = 0) -> str:
        letters: dict[int, str] = {}
        for player, vertices in stones.items():
            for vertex in vertices:
                point = self.grid.find(vertex)
                if point is None or point in letters:
                    fault = "given twice" if point else "not on the board"
                    raise bad_position(f"{shown(vertex)} is {fault}")
                letters[point] = _LETTERS[COLOURS[self.find_player(player)]]
        line = f"{self.grid.write(letters)} {turn} handicap={handicap}"
        return type(self)(self.settings, line).position()

    def handicap_points(self, count: int, *, fixed: bool) -> list[str]:
        return self.cells((fixed_points if fixed else free_points)(self.grid, count))

    # Counting.

    def judgement(self, signal: Signal | None = None) -> Judgement | None:
        """Returns the status of the stones, with any marks, or None if the signal expires first."""
        judgement, dead = self._verdict(signal or Signal()), self._marks()
        return judgement if judgement is None or dead is None else self._with_dead(judgement, dead)

    def doubtful(self) -> list[str]:
        verdict = self._verdict(Signal())
        assert verdict is not None
        return sorted(self.cells(verdict.doubtful)) if self.is_in_doubt(verdict) else []

    def is_in_doubt(self, judgement: Judgement) -> bool:
        """Returns whether the doubtful stones decide the winner, either with refunds or without."""
        if not judgement.doubtful:
            return False
        worst_cases = [self._worst_case(judgement, loser) for loser in (BLACK, WHITE)]
        return any(
            len({winner_of(self.count(case, refunds)) for case in worst_cases}) > 1
            for refunds in (False, True)
        )

    def _worst_case(self, judgement: Judgement, loser: int) -> Judgement:
        """Assumes that one colour's doubtful stones die, which revives the stones they touch."""
        colours = self.state.colours()
        lost = {point for point in judgement.doubtful if colours[point] == loser}
        beside = self.grid.within(lost, 1)
        revived = [c for c in self.state.chains() if colours[c[0]] != loser and beside & {*c}]
        dead = judgement.dead.difference(judgement.doubtful, *revived) | lost
        return self._with_dead(judgement, dead)

    def _verdict(self, signal: Signal) -> Judgement | None:
        """Returns the judge's own opinion, ignoring whatever the players have marked."""
        from turnwire.engine.games.go.judge.verdict import Judgement, judge

        colours = self.state.colours()
        if self.rules == TROMP_TAYLOR or not colours:
            return Judgement(unsettled=frozenset(self.grid.names))
        if self._judged is None or self._judged[0] != colours:
            judgement = judge(self.state, self.grid, signal)
            if judgement is None:
                return None
            self._judged = colours, judgement
        return self._judged[1]

    def _with_dead(self, judgement: Judgement, dead: frozenset[int]) -> Judgement:
        from turnwire.engine.games.go.judge.verdict import with_dead

        return with_dead(judgement, dead, self.state, self.grid)

    def groups(self, status: StoneStatus) -> list[list[str]]:
        judgement = self._judgement()
        statuses = dict.fromkeys(judgement.seki, "seki") | dict.fromkeys(judgement.dead, "dead")
        chains = self.state.chains()
        return [self.cells(chain) for chain in chains if statuses.get(chain[0], "alive") == status]

    def score(self) -> dict[str, float]:
        return self.count(self._judgement(), refunds=self._marks() is not None)

    def count(self, judgement: Judgement, refunds: bool = False) -> dict[str, float]:
        """Returns the score of the current stones under a judgement."""
        colours, dead = self.state.colours(), judgement.dead
        count = Counter(self._territory(judgement).values())
        if self.rules == JAPANESE:
            count.update(enemy_of(colours[point]) for point in dead)
            count.update({COLOURS[player]: taken for player, taken in self.captures().items()})
            count.update(self._refunds(judgement) if refunds else ())
        else:
            count.update(colour for point, colour in colours.items() if point not in dead)
        white = points(count[WHITE] + self.compensation + self.komi)
        return {"black": count[BLACK], "white": white}

    def view(self) -> View:
        gestures = [
            Gesture(move=move, label="Pass")
            if move == PASS
            else Gesture(move=move, target=move, kind="stone")
            for move in self.legal()
        ]
        return playable(self._draw(is_counted=self.over), gestures)

    def replay_view(self, moves: Sequence[str]) -> View:
        """Leaves out the count, since the judge takes as long as thousands of views."""
        return self._draw(is_counted=False)

    def _draw(self, *, is_counted: bool) -> View:
        names, captures = self.grid.names, self.captures()
        territory = self._territory(self._judgement()) if is_counted else {}
        marks = _stars(self.grid) + self.marks(territory)
        notes = {f"Captured by {p.title()}": str(count) for p, count in captures.items()}
        notes["Komi"] = write_word(self.komi)
        if is_counted:
            dead = sorted(self._judgement().dead)
            marks += [Mark(cell=names[point], type="dead") for point in dead]
            for player, score in self.score().items():
                notes[f"{player.title()}'s score"] = write_word(score)
        return View(
            grid="lines",
            columns=self.grid.columns.copy(),
            rows=self.grid.rows.copy(),
            kinds={"stone": {"name": "Stone", "letter": "●"}},
            pieces=self.state.for_stones(_stones(self.grid)),
            gestures=[],
            marks=marks,
            notes=notes,
            extra={"captures": captures},
        )

    # The players' marks.

    @property
    def markable(self) -> bool:
        return self.rules != TROMP_TAYLOR

    def mark(self, dead: Iterable[str] | None) -> None:
        points = frozenset[int]().union(*map(self._chain_at, dead or ()))
        self._marked = None if dead is None else (self.state.colours(), points)

    def mark_group(self, cell: str, dead: bool | None) -> bool:
        """Marks a group. Only living stones can kill, so a dead mark revives its surrounders."""
        chain, colours, marks = self._chain_at(cell), self.state.colours(), self._judgement().dead
        if dead == (chain <= marks):
            return False
        if chain <= marks:
            marks -= chain
        else:
            colour = colours[min(chain)]
            region = self.grid.spread(
                chain, lambda _, p: p not in colours or (p in marks and colours[p] == colour)
            )
            walls = {p for point in region for p in self.grid.sides(point)} - region
            marks = marks.difference(*map(self._chain_at, self.cells(walls & marks))) | chain
        self._marked = colours, marks
        return True

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "marked": self._marked}

    def __setstate__(self, kept: dict[str, Any]) -> None:
        super().__setstate__(kept)
        self._marked = kept["marked"]

    def _chain_at(self, cell: str) -> frozenset[int]:
        point, colours = self.grid.find(cell), self.state.colours()
        if point is None or point not in colours:
            raise TurnwireError(Code.BAD_ARGUMENT, f"there is no stone at {shown(cell)}")
        return frozenset(self.grid.spread([point], lambda p, q: colours.get(q) == colours[p]))

    def _marks(self) -> frozenset[int] | None:
        marked = self._marked
        return marked[1] if marked and marked[0] == self.state.colours() else None

    def _refunds(self, judgement: Judgement) -> list[int]:
        """Returns the colour of each stone played in the final territory after play resumed.

        Each such stone gets back the point that it cost, so proving a group dead is free.
        """
        moves = [PASS] * self._first_passes + self.moves
        stops = (n + 2 for n in range(len(moves)) if moves[n : n + 2] == [PASS, PASS])
        later = self.history[next(stops, len(moves)) - self._first_passes :]
        then = self.state.copy()
        for _ in later:
            then.undo()
        colours = self.state.colours()
        dead = (p for p, c in then.colours().items() if colours.get(p) != c or p in judgement.dead)
        territory = then.territory(frozenset(dead)).keys() - judgement.seki - judgement.seki_eyes
        return [COLOURS[player] for player, move in later if self.encode(move) in territory]

    def _judgement(self) -> Judgement:
        judgement = self.judgement()
        assert judgement is not None
        return judgement

    def _territory(self, judgement: Judgement) -> dict[int, int]:
        uncounted = judgement.seki_eyes if self.rules == JAPANESE else ()
        return {p: c for p, c in self.state.territory(judgement.dead).items() if p not in uncounted}
