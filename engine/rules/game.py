"""The `Game` interface: the methods that a ruleset writes, and those that it inherits."""

from __future__ import annotations

import json
import pkgutil
import sys
import weakref
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import deepcopy
from types import FrameType
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

from turnwire.engine.support.tuples import new_tuple
from turnwire.protocol.errors import Code, TurnwireError, illegal, shown
from turnwire.protocol.options import Option, read_settings
from turnwire.protocol.values import Outcome
from turnwire.protocol.words import write_fields

if TYPE_CHECKING:
    from turnwire.engine.support.signal import Signal
    from turnwire.protocol.view import View

MAX_PLIES = 100_000
OWN_GAMES = "turnwire.engine.games."
"""The prefix of every module that holds rules of our own."""


class Ply(NamedTuple):
    player: str
    move: str


class _Claim:
    """A token that lives for as long as some game holds a resource."""


class Game(ABC):
    """One game under one ruleset. A move is one word, without `#`, `=` or `,`.

    A ruleset implements the abstract methods. All other code calls `play` and `undo`, and never
    `setup`, `make` or `unmake`.
    """

    name: ClassVar[str]
    title: ClassVar[str] = ""
    summary: ClassVar[str] = ""
    options: ClassVar[tuple[Option, ...]] = ()
    players: ClassVar[tuple[str, ...]] = ("black", "white")
    """The names of its one or two players, in the order in which they first move."""
    judged: ClassVar[bool] = False
    """Whether `score`, `outcome` and `view` may search, and so must stay off the event loop."""
    quick: ClassVar[bool] = False
    """Whether the rules always answer at once, and so may run on the event loop."""
    start_option: ClassVar[str] = ""
    """The whole-number option that picks one of many starts. A match draws it by default."""
    is_replay = False
    """Whether it replays a finished game, and so takes an illegal move that lost that game."""
    homes: ClassVar[tuple[str, ...]] = ()
    """The packages that hold its `traits`, with the most particular first."""
    _searcher: ClassVar[str] = "turnwire.engine.search.plain:PlainSearcher"

    def __init_subclass__(cls, **keys: Any) -> None:
        """Stops a subclass from inheriting what may not be true of it.

        Its code may be slower than our `quick` games, and its own `view` must show in replays.
        """
        super().__init_subclass__(**keys)
        stated_by = next(base for base in cls.__mro__ if "quick" in vars(base))
        if stated_by is not cls and stated_by.__module__.startswith(OWN_GAMES):
            cls.quick = False
        drawn_by = next(base for base in cls.__mro__ if vars(base).keys() & {"view", "replay_view"})
        if "replay_view" not in vars(drawn_by):
            cls.replay_view = Game.replay_view  # type: ignore[method-assign]

    def __init__(
        self, settings: Mapping[str, object] | None = None, position: str | None = None
    ) -> None:
        self.settings = read_settings(self.options, settings or {})
        self.start = position
        """The position that the game began from, or None for the ruleset's own start."""
        self.history: list[Ply] = []
        self.setup(position)
        if position is not None:
            self.start = self.position()

    # What a ruleset states.

    @abstractmethod
    def setup(self, position: str | None) -> None:
        """Sets the board to a position, or to the start. Raises `bad-position` with the cause."""

    @abstractmethod
    def position(self) -> str:
        """Returns the position as one line without `#`, which `setup` can read back."""

    @property
    @abstractmethod
    def turn(self) -> str:
        """The player to move."""

    @abstractmethod
    def legal(self) -> list[str]:
        """Returns every legal move, in a repeatable order."""

    @abstractmethod
    def make(self, move: str) -> None:
        """Makes a move that `check` has returned."""

    @abstractmethod
    def outcome(self) -> Outcome | None:
        """Returns how the game ended, or None while it lasts."""

    @abstractmethod
    def view(self) -> View:
        """Returns the board as data that a GUI can draw."""

    # What a ruleset may refine.

    def check(self, move: str) -> str:
        """Returns the move as `legal` spells it. Raises `illegal(move, rule)` otherwise."""
        legal = self.legal()
        if move in legal:
            return move
        alike = [other for other in legal if other.lower() == move.lower()]
        if len(alike) != 1:
            raise illegal(move, "it is not among the legal moves" if legal else "the game is over")
        return alike[0]

    def unmake(self) -> None:
        """Takes back the last ply, which has just been removed from `history`."""
        plies, self.history = self.history, []
        self.setup(self.start)
        self.play_all(plies)

    @property
    def over(self) -> bool:
        """Whether the game has an outcome. This is always cheap, even if the game is `judged`."""
        return self.outcome() is not None

    def score(self) -> dict[str, float]:
        """Returns the points of each player, as if the game ended now."""
        outcome = self.outcome()
        winner = outcome.winner if outcome else None
        return {p: 0.5 if winner is None else int(p == winner) for p in self.players}

    def can_win(self, player: str) -> bool:
        """Returns False if this player cannot win, so that the opponent's fallen flag is a draw."""
        return True

    def explain(self) -> list[dict[str, Any]]:
        """Returns what the last move set off, step by step. Each step has at least a `text`."""
        return []

    def replay_view(self, moves: Sequence[str]) -> View:
        """Returns the view for a replay, which needs no more gestures than will name the `moves`.

        Such views may share parts, so neither the game nor the caller changes one afterwards.
        """
        view = self.view()
        gestures = [gesture for gesture in view["gestures"] if gesture["move"] in moves]
        copy: View = json.loads(json.dumps({**view, "gestures": gestures or view["gestures"][:1]}))
        return copy

    def move_for_programs(self, move: str) -> str:
        """Returns a move as the library behind these rules spells it, perhaps as several words."""
        return move

    def move_from_program(self, text: str) -> str:
        """Reverses `move_for_programs`, without checking the move."""
        return text

    def play_as(self, player: str, move: str) -> str:
        """Checks and makes a move for the player who is not on turn, and returns its spelling.

        GTP lets one colour move twice running. `unmake` gives the turn back as it was.
        """
        raise illegal(move, f"it is {self.turn}'s turn")

    def facing(self, player: str) -> Self:
        """Returns the game that a search for this player's move needs: itself, or a copy."""
        if player != self.turn:
            raise TurnwireError(Code.ILLEGAL_MOVE, f"it is {self.turn}'s turn")
        return self

    def copy(self) -> Self:
        """Returns an independent game with the same history."""
        return self.with_settings({})

    def perft(self, depth: int, signal: Signal) -> int:
        """Counts the leaves `depth` plies down, until `signal` expires. It is called on a copy."""
        if depth <= 1:
            return len(self.legal()) if depth else 1
        leaves = 0
        for move in self.legal():
            if signal.expired():
                break
            self.play(move)
            leaves += self.perft(depth - 1, signal)
            self.undo()
        return leaves

    @classmethod
    def searcher(cls) -> type[Any]:
        """Returns the `Searcher` of `builtin`, imported late so that a session starts quickly."""
        searcher: type[Any] = pkgutil.resolve_name(cls._searcher)
        return searcher

    # What every ruleset inherits.

    def _shallow_copy(self) -> Self:
        """Returns a twin with its own settings and history. A quick `copy` then adds the board."""
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__)
        twin.settings, twin.history = self.settings.copy(), self.history.copy()
        return twin

    def __copy__(self) -> Self:
        return self._shallow_copy() if self._is_copying_itself() else self.copy()

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        if not self._is_copying_itself():
            return self.copy()
        memo[id(self)] = twin = object.__new__(type(self))
        vars(twin).update(deepcopy(vars(self), memo))
        return twin

    def _is_copying_itself(self) -> bool:
        """Tells whether a method of a user's rules is running, which needs Python's usual copies.

        Such rules may write `copy` with them, or try a move on one, and `copy` would then recurse.
        """
        theirs = (k for k in type(self).__mro__ if not k.__module__.startswith("turnwire."))
        classes = {kind.__name__ for kind in theirs}
        frame: FrameType | None = sys._getframe()
        while frame and classes.isdisjoint(frame.f_code.co_qualname.split(".")[:-1]):
            frame = frame.f_back
        return frame is not None

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickles the game as a replay. That needs the registry, which lies above this module."""
        reduce = pkgutil.resolve_name("turnwire.engine.rules.pickling:reduce")
        reduced: tuple[Any, ...] = reduce(self)
        return reduced

    def __getstate__(self) -> Any:
        """Returns what a pickle must keep beyond the moves, for `__setstate__`."""
        return None

    def play(self, move: str, player: str | None = None) -> str:
        """Plays a move and returns its spelling. A refused move changes nothing."""
        if len(self.history) >= MAX_PLIES:
            raise TurnwireError(Code.LIMIT, f"a game holds at most {MAX_PLIES} plies")
        turn = self.turn
        if player is None or player == turn:
            move = self.check(move)
            self.make(move)
        else:
            move = self.play_as(player, move)
        self.history.append(new_tuple(Ply, (player or turn, move)))
        return move

    def play_all(self, plies: Iterable[Ply]) -> None:
        for player, move in plies:
            self.play(move, player)

    def undo(self) -> None:
        if not self.history:
            raise TurnwireError(Code.CANNOT_UNDO, "there is no move to take back")
        self.history.pop()
        self.unmake()

    def hold(self, release: Callable[[], object]) -> None:
        """Has `release` called once, when the game is closed, is dropped or holds something else.

        So nobody needs to close the copies that searches and replays make. A shallow copy shares
        the resource, and the last copy to go releases it. `release` may run on any thread, and must
        neither wait nor refer to the game.
        """
        self.__claim: _Claim | None = _Claim()
        weakref.finalize(self.__claim, release)

    def close(self) -> None:
        """Releases whatever the game holds, without waiting for it to be dropped."""
        self.__claim = None

    def with_settings(self, changes: Mapping[str, object]) -> Self:
        """Returns a game with the same start and moves, under other options."""
        game = type(self)({**self.settings, **changes}, self.start)
        game.play_all(self.history)
        return game

    @property
    def moves(self) -> list[str]:
        return [ply.move for ply in self.history]

    @property
    def ruleset(self) -> str:
        """The ruleset's name and options, as `set-ruleset` and `new_game` read them."""
        return f"{self.name} {write_fields(self.settings)}".rstrip()

    @classmethod
    def find_player(cls, word: str) -> str:
        """Returns the player that a name or a unique initial stands for, in any letter case."""
        for length in (None, 1):
            found = [player for player in cls.players if player[:length].lower() == word.lower()]
            if len(found) == 1:
                return found[0]
        players = " or ".join(cls.players)
        raise TurnwireError(Code.BAD_ARGUMENT, f"the colour must be {players}, not {shown(word)}")

    @classmethod
    def opponent(cls, player: str) -> str:
        return cls.players[cls.players.index(player) - 1]
