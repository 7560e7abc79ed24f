"""Othello's SGF, which is `GM[2]`. FF[4] says no more of it, so this follows its programs."""

from turnwire.engine.records.reading import bad_file
from turnwire.engine.records.sgf.dialect import SgfDialect, all_nodes, colour_of, read_cell
from turnwire.engine.records.sgf.syntax import Node, main_line
from turnwire.engine.rules.game import Game
from turnwire.engine.rules.ruleset import set_up_like
from turnwire.protocol.errors import shown
from turnwire.protocol.values import PASS

_PASSES = ("", "tt", "pa", "ps", "--", "@@@@")
_START = {"AB": {"d5", "e4"}, "AW": {"d4", "e5"}, "AE": set()}


class OthelloSgf(SgfDialect):
    def translate(self, root: Node, game: Game, *, is_verbatim: bool) -> Game:
        if root.word("SZ") not in ("", "8"):
            raise bad_file(f"SZ[{shown(root.word('SZ'))}]: Othello is played on 8x8")
        if "XP" not in root.properties:
            _require_usual_start(root)
        _add_passes(root)
        for node in all_nodes(root):
            if colour := colour_of(node):
                word = node.word(colour).lower()
                node.properties[colour] = [PASS if word in _PASSES else read_cell(word)]
        return set_up_like(game, root.word("XP") or None)


def _require_usual_start(root: Node) -> None:
    discs: dict[str, set[str]] = {name: set() for name in _START}
    for node in main_line(root):
        for name, cells in discs.items():
            cells.update(map(read_cell, node.properties.get(name, ())))
    if any(discs.values()) and discs != _START:
        raise bad_file("the discs are set up, but spiel:othello can begin only at the usual start")


def _add_passes(root: Node) -> None:
    """Puts a pass between two moves of one colour, since most programs leave it out."""
    waiting = [(root, "")]
    while waiting:
        node, last = waiting.pop()
        last = colour_of(node) or last
        for index, child in enumerate(node.children):
            waiting.append((child, last))
            if last and colour_of(child) == last:
                node.children[index] = Node(child.offset, {"BW"[last == "B"]: [PASS]}, [child])
