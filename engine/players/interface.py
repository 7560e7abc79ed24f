"""The Engine interface: our searches, plug-ins, programs and remote bots all look like this."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import ClassVar, NamedTuple, Self

from turnwire.engine.rules.game import Game
from turnwire.engine.search.control import Control
from turnwire.protocol.errors import Code, TurnwireError
from turnwire.protocol.options import Option, Value, find_option
from turnwire.protocol.values import Decision, Limit, Outcome, Solution


class Identity(NamedTuple):
    """What a wrapped engine says of itself."""

    name: str
    version: str = ""
    author: str = ""
    extras: tuple[str, ...] = ()
    """What its dialect has it list: GTP's commands, or CECP's variants."""
    relays: bool = True
    """False for a CECP program whose answers have no end that we could tell."""


class RelayedCommand(NamedTuple):
    """A command for a program, in its own dialect, from a client that speaks the same."""

    line: str
    hear: Callable[[str], None] = lambda line: None
    """Takes each line that comes before the answer."""
    player: str | None = None
    """For whom it searches, if that is not whoever is on turn."""
    marks: bool = False
    """Whether it may leave something in the program that no other client must meet."""


class Engine(ABC):
    """A player. It is used from one event loop, for one call at a time.

    Each search is handed the whole game, and the engine catches up with it by itself. The
    engine must not change that game, and the caller does not change it during the call.
    Cancelling a call abandons the work and leaves the engine usable. Failures are
    `TurnwireError`s: `unsupported`, or one of the `engine-…` codes.
    """

    name: str = "engine"
    options: tuple[Option, ...] = ()
    identity: Identity | None = None
    is_built_in: ClassVar[bool] = False
    """Whether it is our own code, and so raises nothing unforeseen unless the rules do."""
    ponders = False
    """Whether it thinks on its opponent's time. Its owner then calls `ponder` after each move."""

    def __init__(self) -> None:
        self.settings: dict[str, Value] = {}
        """The options that have been set, by their declared names."""

    async def open(self) -> None:  # noqa: B027
        """Start the program or connect. `name` and `options` are known afterwards."""

    async def close(self) -> None:  # noqa: B027
        """Release everything. Never fails, and may be called twice."""

    async def configure(self, name: str, value: object) -> None:
        option = find_option(self.options, name)
        self.settings[option.name] = option.read(value)

    def setting(self, name: str) -> Value | None:
        """An option's value, set or default."""
        option = find_option(self.options, name)
        return self.settings.get(option.name, option.default)

    def require(self, game: Game, limit: Limit) -> None:  # noqa: B027
        """Raise `unsupported`, saying why, unless it can play this game under this limit."""

    async def ensure(self, game: Game, limit: Limit) -> None:
        """`require`, for an engine that may have to ask another process."""
        self.require(game, limit)

    def require_alive(self) -> None:  # noqa: B027
        """Raise `engine-crash` if its program has ended, which the next call would hide."""

    async def new_game(self, game: Game) -> None:  # noqa: B027
        """Forget the last game, and do slow preparation now, before a clock runs. Optional."""

    @abstractmethod
    async def think(self, game: Game, limit: Limit, control: Control) -> Decision:
        """Choose a move for `game.turn`, who has a legal one, without playing it."""

    async def ponder(self, game: Game, limit: Limit) -> None:  # noqa: B027
        """Think until the next call. The game has its own last move, and `limit` the clocks."""

    async def dead_stones(self, game: Game) -> list[str] | None:
        """After two passes at Go, the stones that it takes for dead. None if it cannot say."""
        return None

    async def solve(self, game: Game, limit: Limit, control: Control) -> Solution:
        raise TurnwireError(Code.UNSUPPORTED, f"{self.name} has no solver")

    async def relay(self, order: RelayedCommand, game: Game, limit: Limit, control: Control) -> str:
        """Have a program take up the game and carry out an order. Returns its own answer."""
        raise TurnwireError(Code.UNSUPPORTED, f"{self.name} takes no commands of its own")

    async def end_game(self, game: Game, outcome: Outcome) -> str | None:
        """Learn the result. Returns the engine's own count, such as `B+3.5`, if it has one."""
        return None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()
