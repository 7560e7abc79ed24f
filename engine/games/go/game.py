"""The ruleset `go`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from turnwire.engine.games.families import GoLike, StoneStatus
from turnwire.engine.games.go.handicap import fixed_points, free_points
from turnwire.engine.games.go.rules import GoReferee
from turnwire.engine.games.goban.game import BLACK, COLOURS, PLAYERS, WHITE, GobanGame, points
from turnwire.engine.games.goban.grid import bad_position, grid
from turnwire.engine.games.goban.referee import Fault
from turnwire.engine.search.signal import Signal
from turnwire.protocol.errors import illegal, shown
from turnwire.protocol.options import Option
from turnwire.protocol.values import PASS
from turnwire.protocol.view import Gesture, Mark, Piece, View
from turnwire.protocol.words import write_word

if TYPE_CHECKING:
    from turnwire.engine.games.go.judge import Verdict
    from turnwire.engine.search.searcher import Searcher

CHINESE, JAPANESE, TROMP_TAYLOR = RULES = ("chinese", "japanese", "tromp-taylor")
_LETTERS = {BLACK: "X", WHITE: "O"}
_RULES_BROKEN: Mapping[int, str] = {
    Fault.OCCUPIED: "the point is occupied",
    Fault.SUICIDE: "it is suicide",
    Fault.KO: "it retakes the ko at once",
    Fault.REPETITION: "it repeats an earlier board (superko)",
}


class Go(GobanGame[GoReferee], GoLike):
    name = "go"
    title = "Go"
    summary = "Surround more of the board than your opponent."
    options = (
        Option("size", "int", 19, "Lines on each side of the board.", 2, 25),
        Option("komi", "float", 7.5, "Points that White adds to the score."),
        Option("rules", "choice", CHINESE, "Scoring, repetition and suicide.", choices=RULES),
    )
    judged = True
    rules_broken = _RULES_BROKEN

    @property
    def rules(self) -> str:
        return str(self.settings["rules"])

    @property
    def handicap(self) -> int:
        return self._handicap

    @property
    def compensation(self) -> int:
        """What White gets for the handicap stones, which area scoring would count as points."""
        return self._handicap if self.rules == CHINESE else 0

    @classmethod
    def searcher(cls) -> type[Searcher]:
        from turnwire.engine.games.go.searcher import GoSearcher

        return GoSearcher

    # Moves and positions.

    def encode(self, move: str) -> int:
        point = 0 if move.lower() == PASS else self.grid.find(move)
        if point is None:
            raise illegal(
                move, f"a move is pass or a vertex from A1 to {self.grid.columns[-1]}{self.size}"
            )
        return point

    def spell(self, move: int) -> str:
        return self.grid.names.get(move, PASS)

    def setup(self, position: str | None) -> None:
        self.grid = grid(self.size, upper_case=True)
        self.referee = GoReferee(self.size, self.rules != JAPANESE, self.rules == TROMP_TAYLOR)
        self._judged: tuple[dict[int, int], Verdict] | None = None
        read = self.read_position(position, "XOxo", ["ko", "handicap"])
        self._handicap = read.count_of("handicap", self.size**2 - 1)
        self.put_stones(
            {p: BLACK if letter in "Xx" else WHITE for p, letter in read.letters.items()}
        )
        ko = read.fields.get("ko")
        if ko is not None and not self.referee.bar(self.grid.find(ko) or 0, read.turn):
            raise bad_position(f"there is no ko at {shown(ko)} for {PLAYERS[read.turn]} to retake")
        self.begin(read)

    def position(self) -> str:
        letters = {point: _LETTERS[colour] for point, colour in self.referee.colours().items()}
        return self.write_position(
            letters, {"ko": self.grid.names.get(self.referee.ko), "handicap": self._handicap}
        )

    def stones(self) -> dict[str, list[str]]:
        colours = self.referee.colours()
        return {
            name: self.cells(p for p in colours if colours[p] == c) for c, name in PLAYERS.items()
        }

    def arrange(self, stones: Mapping[str, Iterable[str]], turn: str, handicap: int = 0) -> str:
        letters: dict[int, str] = {}
        for player, vertices in stones.items():
            for vertex in vertices:
                point = self.grid.find(vertex)
                if point is None or point in letters:
                    raise bad_position(
                        f"{shown(vertex)} is {'given twice' if point else 'not on the board'}"
                    )
                letters[point] = _LETTERS[COLOURS[self.find_player(player)]]
        line = f"{self.grid.write(letters)} {turn} handicap={handicap}"
        return type(self)(self.settings, line).position()

    def handicap_points(self, count: int, *, fixed: bool) -> list[str]:
        return self.cells((fixed_points if fixed else free_points)(self.grid, count))

    # Counting.

    def verdict(self, signal: Signal | None = None) -> Verdict | None:
        """The judgement of the stones as they stand, or None if the signal expires first."""
        from turnwire.engine.games.go.judge import Verdict, judge

        colours = self.referee.colours()
        if self.rules == TROMP_TAYLOR or not colours:
            return Verdict(unsettled=frozenset(self.grid.names))
        if self._judged is None or self._judged[0] != colours:
            verdict = judge(self.referee, self.grid, signal or Signal())
            if verdict is None:
                return None
            self._judged = colours, verdict
        return self._judged[1]

    def groups(self, status: StoneStatus) -> list[list[str]]:
        verdict = self._verdict()
        statuses = dict.fromkeys(verdict.seki, "seki") | dict.fromkeys(verdict.dead, "dead")
        chains = self.referee.chains()
        return [self.cells(chain) for chain in chains if statuses.get(chain[0], "alive") == status]

    def score(self) -> dict[str, float]:
        colours, dead = self.referee.colours(), self._verdict().dead
        count = Counter(self._territory().values())
        if self.rules == JAPANESE:
            count.update(BLACK + WHITE - colours[point] for point in dead)
            count.update({COLOURS[player]: taken for player, taken in self.captures().items()})
        else:
            count.update(colour for point, colour in colours.items() if point not in dead)
        return {
            "black": count[BLACK],
            "white": points(count[WHITE] + self.compensation + self.komi),
        }

    def view(self) -> View:
        names = self.grid.names
        marks = self.marks(self._territory() if self.over else {})
        notes = {f"Captured by {p.title()}": str(count) for p, count in self.captures().items()}
        notes["Komi"] = write_word(self.komi)
        if self.over:
            marks += [
                Mark(cell=names[point], type="dead") for point in sorted(self._verdict().dead)
            ]
            notes |= {
                f"{p.title()}'s score": write_word(score) for p, score in self.score().items()
            }
        return View(
            grid="lines",
            columns=self.grid.columns.copy(),
            rows=self.grid.rows.copy(),
            kinds={"stone": {"name": "Stone", "letter": "●"}},
            pieces=[
                Piece(cell=names[p], kind="stone", player=PLAYERS[c])
                for p, c in self.referee.colours().items()
            ],
            gestures=[
                Gesture(move=move, label="Pass")
                if move == PASS
                else Gesture(move=move, target=move, kind="stone")
                for move in self.legal()
            ],
            marks=marks,
            notes=notes,
            extra={"captures": self.captures()},
        )

    def _verdict(self) -> Verdict:
        verdict = self.verdict()
        assert verdict is not None
        return verdict

    def _territory(self) -> dict[int, int]:
        verdict = self._verdict()
        uncounted = verdict.seki_eyes if self.rules == JAPANESE else ()
        return {p: c for p, c in self.referee.territory(verdict.dead).items() if p not in uncounted}
