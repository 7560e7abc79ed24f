"""Describes games of any ruleset for the report's page, where a reader can step through them."""

from typing import Any

from turnwire.clients.training.selfplay.games import GameSummary
from turnwire.engine.rules.game import Game
from turnwire.engine.rules.registry import new_game

_MOST_PLIES = 400


def replay(summary: GameSummary) -> dict[str, Any]:
    """Returns a game's title, board, moves, and a frame for each position."""
    game = new_game(summary.ruleset)
    view, frames = game.view(), [_frame(game)]
    for move in summary.moves[:_MOST_PLIES]:
        game.play(move)
        frames.append(_frame(game))
    winner = {1.0: game.players[0], 0.0: game.players[1]}.get(summary.won)
    result = f"{winner.capitalize()} wins" if winner else "A draw"
    komi = "" if summary.margin is None else f" at komi {game.settings['komi']:g}"
    board = {"rows": view["rows"], "columns": view["columns"]}
    return {"title": result + komi, **board, "moves": summary.moves, "frames": frames}


def _frame(game: Game) -> dict[str, str]:
    """Returns the piece on each cell, as its shade and its letter.

    The shade is `d` for dark or `l` for light, and is a capital if the cell is highlighted.
    """
    view = game.view()
    dark = "black" if "black" in game.players else game.players[0]
    marked = {mark["cell"] for mark in view.get("marks", []) if mark["type"] == "highlight"}
    frame = {}
    for piece in view["pieces"]:
        shade = "d" if piece.get("player") == dark else "l"
        letter = view["kinds"][piece["kind"]]["letter"] if len(view["kinds"]) > 1 else ""
        frame[piece["cell"]] = (shade.upper() if piece["cell"] in marked else shade) + letter
    return frame
