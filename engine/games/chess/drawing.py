"""Builds the board's view, and its setup for XBoard."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from turnwire.engine.games.chess.armies import SLOTS, SQUARES, Army
from turnwire.engine.games.chess.attacks import unit_routes
from turnwire.engine.games.chess.board import Board
from turnwire.engine.rules.families import ChessLike, XBoardSetup
from turnwire.protocol.view import Gesture, Kind, Mark, Piece, View

_XBOARD_PICTURES = "PNBRQFEACWMOHIJGDVLSUK"
_CENTRE = SQUARES.index("d4")


def draw(game: ChessLike, board: Board, armies: Sequence[Army]) -> View:
    squares = board.fields().squares
    kinds = {_kind(army, slot): (army, slot) for army in armies for slot in SLOTS}
    extra: dict[str, Any] = {
        "armies": {player: army.name for player, army in zip(game.players, armies, strict=True)},
        "number": game.fullmove_number(),
        "diagrams": {kind: _diagram(army, slot) for kind, (army, slot) in kinds.items()},
    }
    mover = armies[board.turn]
    if board.in_setup:
        extra["setup"] = {"player": game.turn, "row": "18"[board.turn], "units": mover.back_rank}
        gestures = [Gesture(move=move) for move in game.legal()]
    else:
        gestures = [_gesture(move, squares, mover) for move in board.legal()]
        extra["san"] = {move: game.san(move) for move in board.legal()}
    return View(
        grid="checkers",
        columns=list("abcdefgh"),
        rows=list("87654321"),
        kinds={
            kind: Kind(name=army.unit(slot).name, letter=slot, help=army.unit(slot).help)
            for kind, (army, slot) in kinds.items()
        },
        pieces=[
            Piece(cell=cell, kind=_kind(armies[letter.islower()], letter), player=player)
            for cell, letter in zip(SQUARES, squares, strict=True)
            for player in [game.players[letter.islower()]]
            if letter != "."
        ],
        gestures=gestures,
        marks=_marks(game, board, squares),
        notes={player.title(): army for player, army in extra["armies"].items()},
        extra=extra,
    )


def _kind(army: Army, letter: str) -> str:
    return f"{army.name}-{letter.lower()}"


def _gesture(move: str, squares: str, army: Army) -> Gesture:
    gesture = Gesture(move=move, origin=move[:2], target=move[2:4])
    origin, target = SQUARES.index(move[:2]), SQUARES.index(move[2:4])
    if move[4:]:
        gesture["kind"] = _kind(army, move[4])
    elif squares[origin] + squares[target] in ("KR", "kr") or (
        squares[origin] in "Kk" and abs(target - origin) == 2
    ):
        gesture["label"] = "castle"
    return gesture


def _marks(game: ChessLike, board: Board, squares: str) -> list[Mark]:
    last = game.history[-1].move if game.history else ""
    marks = [Mark(cell=cell, type="last") for cell in (last[:2], last[2:4]) if cell in SQUARES]
    if board.checks:
        marks.append(Mark(cell=SQUARES[squares.index("Kk"[board.turn])], type="check"))
    return marks


@cache
def _diagram(army: Army, slot: str) -> dict[str, list[tuple[int, int]]]:
    """Returns a unit's moves as (files right, ranks forward), up to three squares away.

    A unit may go to its `moves` and take on its `captures`. Nothing can block its `leaps`.
    """
    if slot == "P":
        return {"moves": list(army.pawn_steps), "captures": list(army.pawn_captures), "leaps": []}
    routes = {
        (target % 8 - _CENTRE % 8, target // 8 - _CENTRE // 8): path
        for target, path in unit_routes(army.name, SLOTS.index(slot), _CENTRE).items()
    }
    near = [offset for offset in routes if max(offset) <= 3]
    leaps = [offset for offset in near if not routes[offset] and max(map(abs, offset)) > 1]
    return {"moves": near, "captures": near, "leaps": leaps}


def xboard_setup(armies: Sequence[Army]) -> XBoardSetup:
    """Returns the pictures and rules with which XBoard can show these armies.

    XBoard treats a pawn's diagonal step to an empty square as en passant, except in Berolina chess.
    There it treats a straight step as en passant, unless the pawn is drawn as a lance.
    """
    slanting = [army for army in armies if any(file for file, _ in army.pawn_steps)]
    pictures = ""
    pieces: list[tuple[str, str]] = []
    for army, letters in zip(armies, (SLOTS, SLOTS.lower()), strict=True):
        by_picture = {army.unit(letter).picture: letter for letter in letters}
        if slanting and army not in slanting:
            by_picture["L"] = by_picture.pop("P")
        pictures += "".join(by_picture.get(picture, ".") for picture in _XBOARD_PICTURES)
        pieces += [(letter, army.unit(letter).betza) for letter in letters]
    parent = "berolina" if slanting else "fairy"
    return XBoardSetup(pictures, tuple(pieces), parent, needs_legs=bool(slanting))
