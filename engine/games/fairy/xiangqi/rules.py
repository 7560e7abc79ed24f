"""What xiangqi's own programs expect beyond the library's rules."""

from turnwire.engine.games.fairy.core.variant_rules import VariantRules


class XiangqiRules(VariantRules):
    def to_fen(self, position: str) -> str:
        """Reads `r`, which many programs write when Red is to move."""
        fields = position.split()
        return " ".join([fields[0], "w", *fields[2:]]) if fields[1:2] == ["r"] else position
