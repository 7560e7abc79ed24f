"""The rules of xiangqi against endless checks and chases."""

from turnwire.engine.games.fairy.compiled.fen_writer import write_fen
from turnwire.engine.games.fairy.compiled.history import HistoryRules, Positions
from turnwire.engine.games.fairy.core.line import BEFORE_A_CYCLE
from turnwire.engine.games.fairy.core.queries import Queries
from turnwire.engine.games.fairy.library import Library
from turnwire.engine.rules.game import Game

_COUNTED_CHECKS = 10
_CHASES = Queries(Library("[chases:xiangqi]\nnMoveRule = 0\n"), "chases")


class XiangqiHistory(HistoryRules):
    asks_library = True

    @classmethod
    def suits(cls, rules: type[Game]) -> bool:
        return rules.name == "fairy:xiangqi"

    def uncounted_plies(self, positions: Positions) -> int:
        """Leaves out a move for each check beyond the tenth, by the side that has given more."""
        moves = (min(positions[-1].clock, len(positions) - 1) + 1) // 2
        recent = positions[len(positions) - 2 * moves :]
        checks = max(sum(position.in_check for position in recent[side::2]) for side in (0, 1))
        return 2 * max(checks - _COUNTED_CHECKS, 0)

    def repetition_value(self, positions: Positions, first: int) -> int:
        """Leaves the many rules of chasing to the library. This ends a game, so it happens once."""
        if (value := self.perpetual_check_value(positions, first)) is not None:
            return value
        start, *rest = positions[max(first - BEFORE_A_CYCLE, 0) :]
        moves = [position.last_move for position in rest]
        return _CHASES.claimable_value(write_fen(self.book, start.setup()), moves) or 0
