"""Builds the board's view, and its setup for XBoard."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from turnwire.engine.games.chess.armies import SLOTS, SQUARES, Army
from turnwire.engine.games.chess.attacks import unit_routes
from turnwire.engine.games.chess.board import Board
from turnwire.engine.rules.families import ChessLike, XBoardSetup
from turnwire.protocol.view import Gesture, Kind, Mark, Piece, View

_XBOARD_PICTURES = "PNBRQFEACWMOHIJGDVLSUK"
_CENTRE = SQUARES.index("d4")


def draw(game: ChessLike, board: Board, armies: tuple[Army, Army], moves: Sequence[str]) -> View:
    """Returns a view that names these moves, and has no gestures. Views share their parts."""
    fields, chessmen = board.fields(), _chessmen(game.players, armies)
    squares = fields.squares
    extra: dict[str, Any] = {
        "armies": chessmen.armies.copy(),
        "number": fields.number,
        "diagrams": chessmen.diagrams.copy(),
    }
    if board.in_setup:
        units = armies[board.turn].back_rank
        extra["setup"] = {"player": game.turn, "row": "18"[board.turn], "units": units}
    else:
        extra["san"] = {move: game.san(move) for move in moves}
    return View(
        grid="checkers",
        columns=list("abcdefgh"),
        rows=list("87654321"),
        kinds=chessmen.kinds,
        pieces=list(filter(None, map(dict.get, chessmen.pieces, squares))),
        gestures=[],
        marks=_marks(game, board, squares),
        notes=chessmen.notes.copy(),
        extra=extra,
    )


def gestures(board: Board, armies: tuple[Army, Army], moves: Sequence[str]) -> list[Gesture]:
    if board.in_setup:
        return [Gesture(move=move) for move in moves]
    squares = board.fields().squares
    return [_gesture(move, squares, armies[board.turn]) for move in moves]


class _Chessmen(NamedTuple):
    """The parts of a view that depend only on the armies."""

    kinds: dict[str, Kind]
    diagrams: dict[str, dict[str, list[tuple[int, int]]]]
    pieces: list[dict[str, Piece]]
    """For each square, the piece that each letter of a FEN stands for."""
    armies: dict[str, str]
    """The name of each player's army."""
    notes: dict[str, str]


@cache
def _chessmen(players: tuple[str, ...], armies: tuple[Army, Army]) -> _Chessmen:
    def piece(cell: str, letter: str) -> Piece:
        side = letter.islower()
        return Piece(cell=cell, kind=_kind(armies[side], letter), player=players[side])

    units = {_kind(army, slot): (army, slot) for army in armies for slot in SLOTS}
    kinds = {
        kind: Kind(name=army.unit(slot).name, letter=slot, help=army.unit(slot).help)
        for kind, (army, slot) in units.items()
    }
    diagrams = {kind: _diagram(army, slot) for kind, (army, slot) in units.items()}
    pieces = [{letter: piece(cell, letter) for letter in SLOTS + SLOTS.lower()} for cell in SQUARES]
    names = {player: army.name for player, army in zip(players, armies, strict=True)}
    notes = {player.title(): name for player, name in names.items()}
    return _Chessmen(kinds, diagrams, pieces, names, notes)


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
    marks = _last_marks(game.history[-1].move[:4]).copy() if game.history else []
    if board.checks:
        marks.append(Mark(cell=SQUARES[squares.index("Kk"[board.turn])], type="check"))
    return marks


@cache
def _last_marks(move: str) -> list[Mark]:
    return [Mark(cell=cell, type="last") for cell in (move[:2], move[2:]) if cell in SQUARES]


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
