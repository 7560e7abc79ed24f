"""What GTP, the chess dialects and the file formats need of a game beyond `Game`.

Code outside `games/` asks which family a game is of, never for its name.
"""

from abc import abstractmethod
from collections.abc import Iterable, Mapping
from typing import ClassVar, Literal, NamedTuple

from turnwire.engine.rules.game import Game
from turnwire.protocol.options import Settings
from turnwire.protocol.words import write_word

StoneStatus = Literal["alive", "dead", "seki"]


class Territorial(Game):
    """Black and white on a square GTP board, with the options `size` and `komi`.

    Its `score` is in points, komi included, and either colour may move at any time.
    """

    @abstractmethod
    def captures(self) -> dict[str, int]:
        """How many pieces each player has captured."""

    @abstractmethod
    def groups(self, status: StoneStatus) -> list[list[str]]:
        """The cells of each group with that status. May think, where the game is `judged`."""


class Markable(Territorial):
    """Its players may say which stones are dead, and play on after passing if they differ.

    Marks stand in for our guess, in `groups`, `score`, `outcome` and `view`, until a stone is
    played. Once the stones have been judged, no change of the marks makes those think again.
    """

    @property
    @abstractmethod
    def markable(self) -> bool:
        """False under rules that count every stone."""

    @abstractmethod
    def doubtful(self) -> list[str]:
        """The sorted cells of the stones whose life or death the judge is not sure of.

        It is empty when the winner is the same whichever way those stones go. It ignores the
        players' marks. It may think, as `groups` does, and is kept with the judgement.
        """

    @abstractmethod
    def mark(self, dead: Iterable[str] | None) -> None:
        """Take the groups at these cells for the dead ones; with None, go back to our guess."""

    @abstractmethod
    def mark_group(self, cell: str, dead: bool | None) -> bool:
        """Mark one dead or alive, or with None as it is not, and say whether that is a change.

        Raises `bad-argument` where there is no stone.
        """


class GoLike(Territorial):
    """A game that GTP engines play and SGF records as `GM[1]`: a move is a vertex or `pass`."""

    @abstractmethod
    def stones(self) -> dict[str, list[str]]:
        """The vertices that each player occupies."""

    @abstractmethod
    def arrange(self, stones: Mapping[str, Iterable[str]], turn: str, handicap: int = 0) -> str:
        """The position with just these stones, by player. Raises `bad-position`."""

    @property
    @abstractmethod
    def handicap(self) -> int:
        """How many handicap stones the game began with."""

    @abstractmethod
    def handicap_points(self, count: int, *, fixed: bool) -> list[str]:
        """GTP's fixed placement, or our free one. Raises `bad-argument` for a bad count."""


ORTHODOX = "chess"
"""The variant that the chess dialects and PGN take for granted."""


class XBoardSetup(NamedTuple):
    """How XBoard is told of a variant."""

    pictures: str
    """The table between the brackets of CECP's `setup`."""
    pieces: tuple[tuple[str, str], ...]
    """The letter and Betza moves of each `piece` line."""
    parent: str = "fairy"
    """The XBoard variant whose other rules it inherits."""
    promotions: str = "QRBN"
    """The letters that a pawn may become, the strongest first."""
    needs_legs: bool = False
    """Whether XBoard would take the wrong piece en passant, unless it is shown the victim."""
    hand: int = 0
    """How many kinds of piece a player may hold."""


class ChessLike(Game):
    """A game that UCI and CECP engines play and PGN records: FEN positions, UCI moves."""

    players = ("white", "black")
    variants: ClassVar[Mapping[str, Settings]]
    """The options that each UCI and CECP variant name stands for."""
    castles_onto_rook: ClassVar[bool] = False
    """Whether castling is spelt as the king taking its rook, as `UCI_Chess960` has it."""

    @property
    @abstractmethod
    def variant(self) -> str:
        """A key of `variants`, or `ORTHODOX` for two orthodox armies."""

    @property
    @abstractmethod
    def optional_rules(self) -> Settings:
        """The options, other than the variant's, that are not at their defaults."""

    @abstractmethod
    def san(self, move: str) -> str:
        """A legal move in standard algebraic notation."""

    @abstractmethod
    def read_san(self, san: str) -> str:
        """The legal move that SAN, as people write it, stands for. Raises `illegal-move`."""

    @abstractmethod
    def xboard_setup(self) -> XBoardSetup: ...

    def pgn_tags(self) -> dict[str, str]:
        """What tells other programs its variant and its start."""
        tags = {} if self.variant == ORTHODOX else {"Variant": self.variant}
        return tags | ({"SetUp": "1", "FEN": self.start} if self.start else {})

    def fullmove_number(self) -> int:
        """The number that PGN gives the next move."""
        return int(self.position().split()[-1])

    def halfmove_clock(self) -> int:
        """The plies since the last capture or pawn move, as FEN counts them."""
        return int(self.position().split()[-2])


class Level(NamedTuple):
    name: str
    position: str
    par: int | None = None
    """The fewest turns that solve it, where proved."""
    text: str = ""


class Puzzle(Game):
    """One player, who wins by solving it. The option `level` counts `levels()` from 1."""

    players = ("player",)
    _level_tools: ClassVar[str] = ""
    """The `module:Class` of its `Workshop`, if it has one."""

    @classmethod
    @abstractmethod
    def levels(cls) -> tuple[Level, ...]:
        """The pack that ships with the ruleset."""

    @classmethod
    @abstractmethod
    def read_levels(cls, text: str) -> list[Level]:
        """The levels of a file as people write them. Raises `bad-file`, naming the line."""


def size_option(game: Game) -> str | None:
    """The option that GTP's `boardsize` sets."""
    return next((name for name in ("size", "board_size") if name in game.settings), None)


def score_text(score: Mapping[str, float]) -> str:
    """A territorial game's score as GTP and SGF write it: `B+3.5`, `W+2` or `0`."""
    lead = round(score["black"] - score["white"], 9)
    return f"{'B' if lead > 0 else 'W'}+{write_word(abs(lead))}" if lead else "0"
