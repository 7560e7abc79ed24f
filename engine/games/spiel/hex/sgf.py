"""Hex's SGF, which is `GM[11]`, as FF[4] specifies it and as its programs and sites write it."""

from turnwire.engine.games.spiel.hex.set_up import write_start
from turnwire.engine.records.reading import bad_file
from turnwire.engine.records.sgf.dialect import SgfDialect, all_nodes, colour_of, read_cell
from turnwire.engine.records.sgf.syntax import Node, main_line
from turnwire.engine.records.sgf.walker import SET_UP
from turnwire.engine.rules.game import Game
from turnwire.engine.rules.registry import new_game
from turnwire.protocol.values import RESIGN

_SWAP, _SWAP_PIECES, _SWAP_SIDES = "swap", "swap-pieces", "swap-sides"
_ENDINGS = {RESIGN: "R", "forfeit": "F"}
_PLAYERS = {"B": "black", "W": "white"}
_SIZES = ("board_size", "num_cols", "num_rows")


class HexSgf(SgfDialect):
    def translate(self, root: Node, game: Game, *, is_verbatim: bool) -> Game:
        if not root.word("GM"):
            _exchange_colours(root)
        _take_ending(root)
        has_swap = _respell(root)
        start = root.word("XP") or _take_set_up(root, is_verbatim)
        settings = dict(game.settings)
        columns, _, rows = (root.word("SZ") or "11").replace(" ", "").partition(":")
        view = game.view()
        if [columns, rows or columns] != [str(len(view[side])) for side in ("columns", "rows")]:
            settings = {name: value for name, value in settings.items() if name not in _SIZES}
            if rows in ("", columns):
                settings["board_size"] = columns
            else:
                settings |= {"num_cols": columns, "num_rows": rows, "swap": False}
        return new_game(game.name, settings | ({"swap": True} if has_swap else {}), start)

    def write_move(self, move: str) -> str:
        return _SWAP_PIECES if move == _SWAP else move


def _exchange_colours(root: Node) -> None:
    """Mends Little Golem's moves, in which `W` is the first player, whom `PB` and `RE` call `B`."""
    if next(filter(None, map(colour_of, main_line(root))), "") == "W":
        for node in all_nodes(root):
            if colour := colour_of(node):
                node.properties["BW"[colour == "B"]] = node.properties.pop(colour)


def _take_ending(root: Node) -> None:
    """Turns a resignation or a forfeit, which Hex writes as a move, into a result."""
    for node in main_line(root):
        colour = colour_of(node)
        stated = root.word("RE").strip("?+")
        if (how := _ENDINGS.get(node.word(colour).lower())) and stated in ("", *_PLAYERS):
            root.properties["RE"] = [f"{stated or 'BW'[colour == 'B']}+{how}"]


def _respell(root: Node) -> bool:
    """Spells the moves as our rules do, and returns whether any swaps the pieces.

    A swap of sides changes nothing on the board, so it becomes a comment. Benzene calls that
    `swap-pieces` too, which shows in the same colour moving again.
    """
    has_swap = False
    for node in all_nodes(root):
        if not (colour := colour_of(node)):
            continue
        word = node.word(colour).lower()
        if word in (_SWAP, _SWAP_PIECES):
            later = (colour_of(n) for n in main_line(node) if n is not node)
            word = _SWAP_SIDES if next(filter(None, later), "") == colour else _SWAP
        if word == _SWAP_SIDES:
            node.properties.setdefault("C", []).append("(The players swap sides.)")
        if word == _SWAP_SIDES or word in _ENDINGS:
            del node.properties[colour]
        else:
            node.properties[colour] = [read_cell(word)]
        has_swap |= word == _SWAP
    return has_swap


def _take_set_up(root: Node, is_verbatim: bool) -> str | None:
    """Returns the first position, and removes the stones and the moves that it is made of."""
    nodes = list(main_line(root))
    begin, turn = _beginning_of_play(nodes)
    stones: dict[str, str | None] = {}
    moves, has_lost = 0, False
    for index, node in enumerate(nodes[: begin + 1]):
        for name, player in SET_UP.items():
            stones |= dict.fromkeys(map(read_cell, node.properties.pop(name, ())), player)
        if index < begin and (colour := colour_of(node)):
            stones[node.properties.pop(colour)[0]] = _PLAYERS[colour]
            moves += 1
        if index < begin - 1 and node.children[1:]:
            del node.children[1:]
            has_lost = True
    if moves or has_lost:
        cause = f"stones are set up after move {moves}"
        if is_verbatim:
            raise bad_file(f"{cause}, which would lose what comes before")
        note = f"({cause.capitalize()}, so the game begins there.)"
        root.properties.setdefault("C", []).append(note)
    placed = {cell: player for cell, player in stones.items() if player and cell}
    return write_start(placed, _PLAYERS[turn]) if placed or turn == "W" else None


def _beginning_of_play(nodes: list[Node]) -> tuple[int, str]:
    """Returns the index of the node from which the colours only take turns, and who begins."""
    beginning, turn = (0, "B"), "B"
    for index, node in enumerate(nodes):
        colour, stated = colour_of(node), node.word("PL").upper()
        mover = colour or (stated if stated in _PLAYERS else turn)
        if mover != turn or node.properties.keys() & SET_UP:
            beginning = index + (not colour), mover
        turn = "BW"[mover == "B"] if colour else mover
    return beginning
