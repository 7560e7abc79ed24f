"""A game as it is kept: the moves, and what was noted about them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from turnwire.engine.records.marks import AnnotationMark
from turnwire.engine.rules.families import Markable
from turnwire.engine.rules.game import Game
from turnwire.engine.rules.registry import new_game
from turnwire.protocol.values import Info, Line, Outcome

VERSION = 1
"""Of what we add to each format."""
VOID = Outcome(None, "refused")
"""A game that counts for nobody."""
UNKNOWN = "unknown"
"""The reason, where a file gives a result and no more."""

_NO_LINE = Line(())


def rounded(value: float) -> float:
    """To four places, several times faster than `round`: the next engine is waiting."""
    return (value * 10_000 + 0.5) // 1 / 10_000


class Evaluation(NamedTuple):
    """What a move leads to, from the mover's side, as in `Line`."""

    score: int | None = None
    mate: int | None = None
    winrate: float | None = None
    depth: int | None = None
    nodes: int | None = None

    @classmethod
    def of(cls, info: Info) -> Self | None:
        """None if the search said nothing."""
        line = info.lines[0] if info.lines else _NO_LINE
        winrate = line.winrate and rounded(line.winrate)
        found = line.score, line.mate, winrate, info.depth, info.nodes or None
        return None if found == SILENT else tuple.__new__(cls, found)  # quicker than `_make`


SILENT = Evaluation()


class RecordedPly(NamedTuple):
    """One ply of a record."""

    player: str
    move: str
    clock: float | None = None
    """The mover's seconds left afterwards: in overtime, those of the period."""
    seconds: float | None = None
    """The time that the move took."""
    evaluation: Evaluation | None = None
    comment: str = ""
    nags: tuple[int, ...] = ()
    """PGN's numbers for judgements, in order: 1 to 6 are `!`, `?`, `!!`, `??`, `!?` and `?!`."""
    marks: tuple[AnnotationMark, ...] = ()
    """On the board after the move."""
    variations: tuple[tuple["RecordedPly", ...], ...] = ()
    """Lines that could have been played in its place."""
    preface: str = ""
    """What is said before a variation's first move."""


@dataclass(frozen=True)
class Record:
    ruleset: str
    """The name and options, as `new_game` reads them."""
    start: str | None = None
    """The first position; None for the ruleset's own."""
    plies: tuple[RecordedPly, ...] = ()
    """The main line."""
    players: Mapping[str, str] = field(default_factory=dict)
    """Names, by colour."""
    outcome: Outcome | None = None
    """None for an unfinished game."""
    margin: float | None = None
    """The winner's lead in points, where they were counted."""
    tags: Mapping[str, str] = field(default_factory=dict)
    """Other facts, named and written as in PGN: `Event`, `Site`, `Date`, `Round`, ..."""
    comment: str = ""
    marks: tuple[AnnotationMark, ...] = ()
    """On the first position."""
    evaluation: Evaluation | None = None
    """Of the first position, from the side of the player to move."""
    dead: tuple[str, ...] | None = None
    """The stones marked dead, once the game has come to that."""
    unstated: tuple[str, ...] = ()
    """The options that its file left open, so that `ruleset` holds our guess."""

    # What is known of a game that was played here. The file formats leave these out.

    book: int = 0
    """How many of the plies are the opening's."""
    began: str = ""
    """In ISO 8601, UTC."""
    score: Mapping[str, float] = field(default_factory=dict)
    """The count by colour, where one ended the game."""
    claims: Mapping[str, str] = field(default_factory=dict)
    """Each engine's own count, by colour, where it gave one."""

    @classmethod
    def of(
        cls, game: Game, players: Mapping[str, str] | None = None, outcome: Outcome | None = None
    ) -> Self:
        """The record of a game so far. Without an `outcome` it takes the game's, and may think."""
        plies = tuple(RecordedPly(*ply) for ply in game.history)
        return cls(game.ruleset, game.start, plies, dict(players or {}), outcome or game.outcome())

    @property
    def moves(self) -> list[str]:
        return [ply.move for ply in self.plies]

    def counted(self, outcome: Outcome | None, score: Mapping[str, float]) -> Self:
        """With this outcome, its count if it has one, and the margin that follows."""
        points = score.values()
        margin = max(points) - min(points) if points and outcome and outcome.winner else None
        return replace(self, outcome=outcome, score=score, margin=margin)

    def updated(self, game: Game) -> Self:
        """The record of a game that was loaded from this one. Its result stands until play moves
        on, or the rules change; its names, and its notes on the moves that remain, stay.
        """
        kept = 0
        for ply, played in zip(self.plies, game.history, strict=False):
            if ply[:2] != played:
                break
            kept += 1
        if game.ruleset == self.ruleset and kept == len(self.plies) == len(game.history):
            return replace(self, outcome=self.outcome or game.outcome())
        now = self.of(game, self.players)
        plies = (*self.plies[:kept], *now.plies[kept:])
        return replace(now, plies=plies, tags=self.tags, comment=self.comment)

    def head(self, turn: str) -> RecordedPly:
        """The notes on the first position, as those of a ply with no move."""
        return RecordedPly(turn, "", None, None, self.evaluation, self.comment, marks=self.marks)

    def headed(self, head: RecordedPly) -> Self:
        return replace(self, comment=head.comment, marks=head.marks, evaluation=head.evaluation)

    def first_position(self) -> Game:
        return new_game(self.ruleset, position=self.start)

    def game(self) -> Game:
        """The game after its last ply, replayed by our rules."""
        game = self.first_position()
        for ply in self.plies:
            game.play(ply.move, ply.player)
        if self.dead is not None and isinstance(game, Markable):
            game.mark(self.dead)
        return game


def sides(game: Game) -> dict[str, str]:
    """The player whom `white` and `black` stand for, in formats that know no other names."""
    if set(game.players) == {"white", "black"}:
        return {player: player for player in game.players}
    return dict(zip(("white", "black"), game.players, strict=False))
