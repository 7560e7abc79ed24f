"""The SGF of games other than Go that have a `GM` number, and name their cells as `a1` or `f5`."""

import re
from collections.abc import Iterator

from turnwire.engine.records.sgf import values
from turnwire.engine.records.sgf.syntax import Node, write_property
from turnwire.engine.rules.game import Game
from turnwire.engine.rules.traits import Trait

RULESETS = {"2": "spiel:othello", "11": "spiel:hex"}
"""The ruleset for each `GM` that has a dialect."""
_LITTLE_GOLEM = {"hex": "11"}
"""The site Little Golem leaves out `GM`, but begins `EV` with the game, as in `hex.ch.23`."""


class SgfDialect(Trait):
    """A game's own SGF. The usual answers are for a game that has none, and so is `GM[0]`."""

    module = "sgf"

    def translate(self, root: Node, game: Game, *, is_verbatim: bool) -> Game:
        """Rewrites a tree's moves as `legal` spells them, and returns its first position.

        `game` has the options to use where the file states none.
        """
        return game

    def write_move(self, move: str) -> str:
        return move


def dialect_ruleset(root: Node) -> str:
    """Returns the ruleset of a tree that is in a game's own dialect, or else nothing."""
    event = root.word("EV").partition(".")[0]
    return RULESETS.get(root.word("GM") or _LITTLE_GOLEM.get(event, ""), "")


def root_properties(game: Game) -> dict[str, str]:
    """Returns `GM` and `SZ`, if the game has a dialect."""
    number = next((number for number, name in RULESETS.items() if name == game.name), None)
    if number is None:
        return {}
    view = game.view()
    sides = dict.fromkeys([str(len(view["columns"])), str(len(view["rows"]))])
    return {"GM": number, "SZ": ":".join(sides)}


def write_stones(game: Game) -> Iterator[str]:
    """Yields the `AB`, `AW` and `PL` of a position."""
    pieces = game.view()["pieces"]
    for colour, player in values.colours(game).items():
        if cells := [piece["cell"] for piece in pieces if piece.get("player") == player]:
            yield write_property(f"A{colour}", *cells)
    yield from (f"PL[{c}]" for c, player in values.colours(game).items() if player == game.turn)


def read_cell(value: str) -> str:
    """Returns a value in lower case. A point in Go's style, such as `fe`, becomes `f5`."""
    word = value.strip().lower()
    return f"{word[0]}{ord(word[1]) - ord('a') + 1}" if re.fullmatch("[a-z]{2}", word) else word


def all_nodes(root: Node) -> Iterator[Node]:
    """Yields each node of a tree, before its children, which the caller may change meanwhile."""
    waiting = [root]
    while waiting:
        yield (node := waiting.pop())
        waiting += node.children


def colour_of(node: Node) -> str:
    """Returns `B` or `W` if a node has a move, or else nothing."""
    return next((name for name in node.properties if name in ("B", "W")), "")
