"""Builds the view of a variant from its FEN, its legal moves and its definition."""

import re

from turnwire.engine.games.fairy.catalogue import look_of
from turnwire.engine.games.fairy.notation import WALL, read_layout, read_move
from turnwire.engine.games.fairy.presentation import VariantPresentation, presentation_of
from turnwire.engine.rules.families import XBoardSetup
from turnwire.engine.rules.game import Game
from turnwire.protocol.view import Gesture, Hand, Kind, Mark, Piece, View

_PROMOTED = "~"
"""In a FEN, this follows a piece that would be a pawn again if it were captured."""


class _Kinds(dict[str, Kind]):
    """Every kind that the definition has, and any other that turns up."""

    def __init__(self, shown: VariantPresentation, has_chessmen: bool) -> None:
        self._chessmen = frozenset("PNBRQK" if has_chessmen else "")
        for letter, piece in shown.pieces.items():
            self[self.key(letter)] = Kind(name=piece.name, letter=letter, help=shown.helps[letter])

    def key(self, letter: str) -> str:
        """Returns the key of a kind. Orthodox pieces share the keys of `chess`."""
        return "human-" * (letter in self._chessmen) + letter.lower()

    def of(self, piece: str) -> str:
        """Returns the key of a piece's kind, and adds that kind if it is new."""
        letter = piece.upper()
        self.setdefault(self.key(letter), Kind(name=letter, letter=letter))
        return self.key(letter)


def draw(game: Game, ancestor: str, first_fen: str, in_check: bool) -> View:
    look, fen, shown = look_of(ancestor), game.position(), presentation_of(game)
    layout, start, kinds = read_layout(fen), read_layout(first_fen), _Kinds(shown, look == "chess")
    walls = [cell for cell, piece in layout.pieces.items() if piece == WALL]
    missing = [cell for cell in walls if start.pieces.get(cell) == WALL]
    marks = [Mark(cell=cell, type="wall") for cell in walls if cell not in missing]
    if game.history:
        last = read_move(game.history[-1].move)
        marks += [Mark(cell=cell, type="last") for cell in (last.origin, last.target) if cell]
    king = "Kk"[game.players.index(game.turn)] if in_check else None
    marks += [Mark(cell=cell, type="check") for cell, p in layout.pieces.items() if p == king]
    pieces = [
        Piece(cell=cell, kind=kinds.of(piece), player=game.players[piece.islower()])
        for cell, piece in layout.pieces.items()
        if piece != WALL
    ]
    if _PROMOTED in fen:
        _label_promoted(pieces, fen)
    view = View(
        grid=shown.table["grid"],
        columns=layout.columns,
        rows=layout.rows,
        kinds={},
        pieces=pieces,
        gestures=[_gesture(move, kinds) for move in game.legal()],
        marks=marks,
        missing=missing,
        extra={
            "look": look,
            "wall": shown.table.get("wallingRule"),
            "guide": shown.guide(first_fen),
            "diagrams": {kinds.key(letter): one for letter, one in shown.diagrams.items()},
        },
    )
    if "[" in fen and look != "stones":  # in stone games a hand is only a supply
        view["hands"] = [
            Hand(player=game.players[piece.islower()], kind=kinds.of(piece), count=count)
            for piece, count in layout.hands.items()
        ]
    view["kinds"] = dict(kinds)
    for field in fen.split()[2:]:
        if "+" in field:
            counts = zip(field.split("+"), map(str.title, shown.sides.values()), strict=False)
            view["notes"] = {"Checks to give": ", ".join(f"{n} by {side}" for n, side in counts)}
    return view


def _label_promoted(pieces: list[Piece], fen: str) -> None:
    signs = read_layout(re.sub(f".{_PROMOTED}", "!", fen)).pieces
    for piece in pieces:
        if signs[piece["cell"]] == "!":
            piece["label"] = _PROMOTED


def _gesture(move: str, kinds: _Kinds) -> Gesture:
    dropped, origin, target, suffix, wall = read_move(move)
    if origin == target and not suffix and not wall:
        return Gesture(move=move, label="pass")
    gesture = Gesture(move=move, target=target)
    if origin:
        gesture["origin"] = origin
    if dropped or suffix.isalpha():
        gesture["kind"] = kinds.of(dropped[-1:] or suffix)
        if dropped.startswith("+"):
            gesture["label"] = "promote"
    elif suffix:
        gesture["label"] = {"+": "promote", "-": "demote"}.get(suffix, suffix)
    if wall:
        gesture["then"] = wall
    return gesture


def xboard_setup(ancestor: str, start: str) -> XBoardSetup:
    """Returns XBoard's setup with only the letters, since the library does not give the moves.

    XBoard has 22 pictures, with the king's last. A hand holds the first kinds, and under the parent
    `shogi` the first 11 are promoted to the second 11.
    """
    layout, is_shogi = read_layout(start), look_of(ancestor) == "shogi"
    letters = {piece[-1].upper() for piece in [*layout.pieces.values(), *layout.hands]}
    others = sorted(letters - {*"PNBRQK", WALL})
    table = "PNBRQ" + "".join(others)
    table = table.ljust(11, ".").ljust(21, "+") if is_shogi else table.ljust(21, ".")
    hand = 5 + len(others) if "[" in start else 0
    pictures = f"{table}K{table.lower()}k"
    return XBoardSetup(pictures, (), "shogi" if is_shogi else "fairy", hand=hand)
