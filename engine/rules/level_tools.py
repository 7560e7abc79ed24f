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
    """The tools of someone who makes levels."""

    position_form: ClassVar[str]
    """The parts of a position, as a message names them."""
    changing_notes: ClassVar[tuple[str, ...]]
    """The notes of a view that a move can change."""
    recipe: ClassVar[tuple[Option, ...]]
    """What may be asked of new levels."""
    file_header: ClassVar[str]

    @abstractmethod
    def describe(self, level: Level) -> dict[str, str]:
        """Its row in a list of levels, by heading."""

    @abstractmethod
    def draw(self, level: Level) -> View:
        """Its board and terms, without its name or text."""

    @abstractmethod
    def check(self, level: Level, signal: Signal) -> Assessment: ...

    @abstractmethod
    def generator(self, recipe: Mapping[str, str], seed: int) -> Callable[[Signal], Level]:
        """What makes one new level after another. A recipe that is malformed is `bad-option`."""

    @abstractmethod
    def write(self, level: Level) -> str:
        """Its part of a file."""
