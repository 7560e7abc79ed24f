"""What `turnwire levels` and `turnwire solve` need of a puzzle, beyond playing it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import ClassVar, NamedTuple

from turnwire.engine.rules.families import Level
from turnwire.engine.support.signal import Signal
from turnwire.protocol.options import Option
from turnwire.protocol.view import View


class Assessment(NamedTuple):
    sound: bool
    """Whether the level is shown to be solvable, and any par that it states is proved."""
    text: str
    warnings: Sequence[str] = ()


class LevelTools(ABC):
    """The tools for someone who makes levels: listing, checking, generating and writing them."""

    position_form: ClassVar[str]
    """The parts of a position, as an error message names them."""
    changing_notes: ClassVar[tuple[str, ...]]
    """The notes of a view that a move can change."""
    recipe: ClassVar[tuple[Option, ...]]
    """The options that say what kind of level to generate."""
    file_header: ClassVar[str]

    @abstractmethod
    def describe(self, level: Level) -> dict[str, str]:
        """Returns a level's row in a list of levels, by column heading."""

    @abstractmethod
    def draw(self, level: Level) -> View:
        """Returns a view of the level's board and goal, without its name or text."""

    @abstractmethod
    def check(self, level: Level, signal: Signal) -> Assessment: ...

    @abstractmethod
    def generator(self, recipe: Mapping[str, str], seed: int) -> Callable[[Signal], Level]:
        """Returns a function that makes a new level at each call. Raises `bad-option`."""

    @abstractmethod
    def write(self, level: Level) -> str:
        """Returns the text of a level, as a level file holds it."""
