"""What XBoard must be told to draw and move armies that it does not know."""

from turnwire.engine import Game
from turnwire.engine.games.families import ChessLike
from turnwire.protocol import cecp

_QUIET, _CAPTURE, _PROMOTION = "Y", "R", "M"


def describe_variant(game: ChessLike) -> list[str]:
    view, (pictures, pieces) = game.view(), game.xboard_setup()
    size = len(view["columns"]), len(view["rows"])
    return cecp.write_setup(pictures, size, game.position(), pieces)


def describe_moves(game: Game, square: str) -> list[str]:
    """Where the piece on a square may go, and what it may become."""
    view = game.view()
    occupied = {piece["cell"] for piece in view["pieces"]}
    colours, choices = {}, ""
    for gesture in view["gestures"]:
        if gesture.get("origin") == square and (target := gesture.get("target")):
            letter = gesture["move"].removeprefix(square + target).upper()
            colours[target] = _PROMOTION if letter else _CAPTURE if target in occupied else _QUIET
            choices += "" if letter in choices else letter
    strongest_first = "".join(sorted(choices, key="NBRQ".find, reverse=True))
    highlight = cecp.write_highlight(colours, view["columns"], view["rows"])
    return [highlight, f"choice {strongest_first}"] if choices else [highlight]
