"""Collects CECP's time control, which arrives in pieces, into the limit for each move."""

from turnwire.engine import Game
from turnwire.engine.contest.clock import after_move
from turnwire.engine.search.time_manager import MOVES_LEFT
from turnwire.protocol.chess import cecp
from turnwire.protocol.errors import Code
from turnwire.protocol.options import Option
from turnwire.protocol.values import Clock, Limit

COMMANDS = ("level", "st", "sd", "nps", "time", "otim")

_AMOUNT = Option("its argument", "float", minimum=-(10**12), maximum=10**12)


class CecpClock:
    """`time` is always the engine's own clock, whichever colour it plays."""

    def __init__(self) -> None:
        self._level: Clock | None = None
        self._move_time: float | None = None
        self.reset()

    def reset(self) -> None:
        """Prepares for a new game, which keeps only `level` and `st`."""
        self._depth: int | None = None
        self._node_rate = 0.0
        self._level_ply = 0
        self._left: dict[str, float] = {}

    def set(self, command: str, argument: str, plies: int) -> None:
        if command == "level":
            self._level, self._move_time = cecp.read_level(argument), None
            self._level_ply, self._left = plies, {}
            return
        amount = max(float(_AMOUNT.read(argument, Code.BAD_ARGUMENT)), 0)
        match command:
            case "st":
                self._move_time = max(amount, 0.001)
            case "sd":
                self._depth = int(amount) or None
            case "nps":
                self._node_rate = amount
            case _:
                self._left[command] = amount / 100

    def limit(self, game: Game) -> Limit:
        limit, clock = Limit(self._move_time, depth=self._depth), self._clock(game)
        if clock and self._move_time is None:
            other = clock._replace(remaining=self._left.get("otim", clock.remaining))
            limit = limit._replace(clocks={game.opponent(game.turn): other, game.turn: clock})
        if self._node_rate and (self._move_time or clock):
            seconds = self._move_time or self._share(clock or Clock(0))
            return Limit(nodes=max(1, int(seconds * self._node_rate)), depth=self._depth)
        return limit

    def charge(self, game: Game, seconds: float) -> None:
        """Deducts the time of the move about to be made, in case the GUI sends no `time`."""
        if clock := self._clock(game):
            self._left["time"] = after_move(clock, seconds, self._level).remaining

    def _clock(self, game: Game) -> Clock | None:
        if self._level is None:
            return Clock(self._left["time"]) if "time" in self._left else None
        remaining, increment, moves_per_period = self._level[:3]
        made = max(len(game.history) - self._level_ply, 0) // 2
        to_go = moves_per_period - made % moves_per_period if moves_per_period else 0
        return Clock(self._left.get("time", remaining), increment, to_go)

    @staticmethod
    def _share(clock: Clock) -> float:
        return min(clock.remaining / (clock.moves or MOVES_LEFT) + clock.increment, clock.remaining)
