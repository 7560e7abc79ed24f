"""The checks that must lead up to a mate in shatar."""

from itertools import takewhile

from turnwire.engine.games.fairy.compiled.history import HistoryRules, Positions
from turnwire.engine.games.fairy.kernels.position import VariantPosition
from turnwire.engine.rules.game import Game


class ShatarHistory(HistoryRules):
    @classmethod
    def suits(cls, rules: type[Game]) -> bool:
        return rules.name == "fairy:shatar"

    def mate_value(self, positions: Positions) -> int:
        """Makes a mate by a knight lose, and draws one whose checks had none by a strong piece."""
        if self._checkers(positions[-1]) == {"N"}:
            return 1
        checks = takewhile(bool, map(self._checkers, positions[::-2]))
        return -1 if any(letters & {*"NRJ"} for letters in checks) else 0

    def _checkers(self, position: VariantPosition) -> set[str]:
        return {self.book.texts[piece].upper() for piece in position.checkers()}
