"""Draws the board of any ruleset as text, for `showboard`."""

from turnwire.engine.rules.asking import ask_judged
from turnwire.protocol.view import View, captions
from turnwire.server.handlers.registry import handles
from turnwire.server.session import Session


@handles("showboard")
async def showboard(session: Session) -> str:
    game = session.game
    view = await ask_judged(game, game.view)
    cells = _cell_texts(view, game.players)
    width = max(map(len, [*cells.values(), *view["columns"], "."]))
    margin = max(map(len, view["rows"]), default=0)

    def line(y: int, label: str, texts: list[str]) -> str:
        indent = " " * (y * (width + 1) // 2) if view["grid"] == "hex" else ""
        words = [label.rjust(margin), *(text.ljust(width) for text in texts)]
        return (indent + " ".join(words)).rstrip()

    columns = view["columns"]
    board = [line(0, "", columns)] + [
        line(y, row, [cells.get(column + row, ".") for column in columns])
        for y, row in enumerate(view["rows"], 1)
    ]
    diagram = view.get("diagram", "").splitlines()
    notes = [f"{label}: {text}" for label, text in captions(view).items()]
    lines = filter(str.strip, [*board, *diagram])  # An empty line would end the reply.
    return "\n".join(["", *lines, f"To move: {game.turn}", *notes])


def _cell_texts(view: View, players: tuple[str, ...]) -> dict[str, str]:
    """Returns `X` and `O` if all pieces are alike, or else letters, whose case gives the player."""
    cells = {mark["cell"]: "x" for mark in view.get("marks", []) if mark["type"] == "wall"}
    cells |= dict.fromkeys(view.get("missing", ()), "")
    for piece in view["pieces"]:
        second = piece.get("player") in players[1:]
        letter = view["kinds"][piece["kind"]]["letter"] if len(view["kinds"]) > 1 else ""
        text = (letter.lower() if second else letter.upper()) or "XO"[second]
        cells[piece["cell"]] = text + piece.get("label", "")
    return cells
