"""The record of a game: its moves, its result, and the notes on them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import NamedTuple, Self

from turnwire.engine.records.marks import AnnotationMark
from turnwire.engine.rules.families import Markable
from turnwire.engine.rules.game import Game
from turnwire.engine.rules.registry import new_game
from turnwire.engine.support.tuples import new_tuple
from turnwire.protocol.values import Info, Line, Outcome

VERSION = 1
"""The version of our own additions to PGN and SGF, and of the keys of JSON lines."""
VOID = Outcome(None, "refused")
"""The outcome of a game that counts for nobody."""
UNKNOWN = "unknown"
"""The reason for an outcome, where a file gives only the winner."""

_NO_LINE = Line(())


def rounded(value: float) -> float:
    """Rounds to four places, several times faster than `round`, since it runs between moves."""
    return (value * 10_000 + 0.5) // 1 / 10_000


class Evaluation(NamedTuple):
    """An engine's opinion of its move, from the mover's side. The fields are as in `Line`."""

    score: int | None = None
    mate: int | None = None
    winrate: float | None = None
    depth: int | None = None
    nodes: int | None = None

    @classmethod
    def of(cls, info: Info) -> Self | None:
        """Returns the evaluation of a search's best line, or None if it reported no figures."""
        line = info.lines[0] if info.lines else _NO_LINE
        winrate = line.winrate and rounded(line.winrate)
        found = line.score, line.mate, winrate, info.depth, info.nodes or None
        return None if found == _NO_FIGURES else new_tuple(cls, found)


_NO_FIGURES = Evaluation()


def for_opponent(evaluation: Evaluation | None) -> Evaluation | None:
    """Returns an evaluation from the other side."""
    if evaluation is None:
        return None
    score, mate, winrate, depth, nodes = evaluation
    winrate = None if winrate is None else round(1 - winrate, 6)
    return new_tuple(Evaluation, (score and -score, mate and -mate, winrate, depth, nodes))


class RecordedPly(NamedTuple):
    """One move of a record, with its notes. A new field goes last, and into `codec.PLY_NOTES`."""

    player: str
    move: str
    clock: float | None = None
    """The seconds that the mover had left after the move. In overtime, those of the period."""
    seconds: float | None = None
    """The time that the move took."""
    evaluation: Evaluation | None = None
    comment: str = ""
    nags: tuple[int, ...] = ()
    """PGN's numeric annotation glyphs, sorted. 1 to 6 are `!`, `?`, `!!`, `??`, `!?` and `?!`."""
    marks: tuple[AnnotationMark, ...] = ()
    """What is drawn on the board after the move."""
    variations: tuple[tuple["RecordedPly", ...], ...] = ()
    """The lines that could have been played instead of this move."""
    preface: str = ""
    """The comment that stands before this move, if it is the first of a variation."""
    verbatim: str = ""
    """The file's own text that no field holds. Only `TextSource.rewritten_as` asks for it.

    In SGF it ends the move's node. In a ply without a move, it is a whole variation.
    """


@dataclass(frozen=True)
class Record:
    """One game. A new field goes into `codec.RECORD_NOTES` too."""

    ruleset: str
    """The ruleset's name and options, as `new_game` reads them."""
    start: str | None = None
    """The first position, or None if it is the ruleset's own."""
    plies: tuple[RecordedPly, ...] = ()
    """The main line."""
    players: Mapping[str, str] = field(default_factory=dict)
    """The players' names, by colour."""
    outcome: Outcome | None = None
    """None for an unfinished game."""
    margin: float | None = None
    """The winner's lead in points, if points were counted."""
    tags: Mapping[str, str] = field(default_factory=dict)
    """Other information, named and written as in PGN: `Event`, `Site`, `Date`, `Round`, ..."""
    comment: str = ""
    marks: tuple[AnnotationMark, ...] = ()
    """What is drawn on the first position."""
    evaluation: Evaluation | None = None
    """The evaluation of the first position, from the side of the player to move."""
    dead: tuple[str, ...] | None = None
    """The stones that were marked dead, or None if the game did not reach the marking."""
    unstated: tuple[str, ...] = ()
    """The options that the game's file did not state, for which `ruleset` holds our guess."""
    verbatim: str | None = None
    """As in a ply, for the first position. Unless it is None, PGN's `tags` are all the file's."""

    # The rest is known only of games that were played here. PGN, SGF and JSON lines leave it out.

    book: int = 0
    """How many of the plies came from the opening."""
    began: str = ""
    """When the game began, in ISO 8601 and UTC."""
    score: Mapping[str, float] = field(default_factory=dict)
    """The points by colour, if the game ended with a count."""
    claims: Mapping[str, str] = field(default_factory=dict)
    """Each engine's own count, by colour, if it gave one."""

    @classmethod
    def of(
        cls, game: Game, players: Mapping[str, str] | None = None, outcome: Outcome | None = None
    ) -> Self:
        """Returns a game's record so far. Without `outcome` it asks the game, which may think."""
        outcome = outcome or game.outcome()
        return cls(game.ruleset, game.start, plies_of(game), dict(players or {}), outcome)

    @property
    def moves(self) -> list[str]:
        return list(map(attrgetter("move"), self.plies))

    def counted(self, outcome: Outcome | None, score: Mapping[str, float]) -> Self:
        """Returns a copy with this outcome and score, and the margin that follows from them."""
        points = score.values()
        margin = max(points) - min(points) if points and outcome and outcome.winner else None
        return replace(self, outcome=outcome, score=score, margin=margin)

    def updated(self, game: Game) -> Self:
        """Returns the record of a game that was loaded from this record and may have changed since.

        The names stay, and so do the notes on the moves that remain. The outcome stays only if
        the moves and the rules are unchanged.
        """
        kept = 0
        for ply, played in zip(self.plies, game.history, strict=False):
            if (ply.player, ply.move) != (played.player, played.move):
                break
            kept += 1
        if game.ruleset == self.ruleset and kept == len(self.plies) == len(game.history):
            return replace(self, outcome=self.outcome or game.outcome())
        now = self.of(game, self.players)
        plies = (*self.plies[:kept], *now.plies[kept:])
        return replace(now, plies=plies, tags=self.tags, comment=self.comment)

    def head(self, turn: str) -> RecordedPly:
        """Returns the notes on the first position as a head, which is a ply without a move."""
        return RecordedPly(
            turn, "", evaluation=self.evaluation, comment=self.comment, marks=self.marks
        )

    def with_head(self, head: RecordedPly) -> Self:
        """Returns a copy that has the notes of `head` on its first position."""
        return replace(self, comment=head.comment, marks=head.marks, evaluation=head.evaluation)

    def first_position(self) -> Game:
        game = new_game(self.ruleset, position=self.start)
        game.is_replay = self.outcome is not None
        return game

    def game(self) -> Game:
        """Replays the main line by our rules, and returns the game at its end."""
        game = self.first_position()
        for ply in self.plies:
            game.play(ply.move, ply.player)
        game.is_replay = False
        if self.dead is not None and isinstance(game, Markable):
            game.mark(self.dead)
        return game


_NO_NOTES = RecordedPly("", "")[5:]


def timed_ply(
    player: str,
    move: str,
    clock: float | None,
    seconds: float | None,
    evaluation: Evaluation | None,
) -> RecordedPly:
    """Returns a ply as a contest records it, more quickly than the constructor would."""
    return new_tuple(RecordedPly, (player, move, clock, seconds, evaluation) + _NO_NOTES)  # noqa: RUF005


def versioned(name: str, number: int) -> str:
    """Returns the name under which one version of a player is recorded and rated."""
    return f"{name} (version {number})"


def plies_of(game: Game) -> tuple[RecordedPly, ...]:
    """Returns a game's moves so far, without notes."""
    return tuple(RecordedPly(ply.player, ply.move) for ply in game.history)


def sides(game: Game) -> dict[str, str]:
    """Returns the players whom `white` and `black` stand for, in formats with no other names."""
    if set(game.players) == {"white", "black"}:
        return {player: player for player in game.players}
    return dict(zip(("white", "black"), game.players, strict=False))
