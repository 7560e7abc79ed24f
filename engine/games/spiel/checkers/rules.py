"""The draw at checkers, which the library gives too soon."""

from typing import Any

from turnwire.engine.games.spiel.checkers.state import CheckersState
from turnwire.engine.games.spiel.library_rules import LibraryRules


class CheckersRules(LibraryRules):
    draw_reason = "move-count"

    def first_state(self, rules: Any) -> Any:
        return CheckersState(rules.new_initial_state(), rules.get_parameters()["rows"])
