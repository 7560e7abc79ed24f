"""Builds the view of a variant from its FEN and its legal moves alone."""

from turnwire.engine.games.fairy.catalogue import PIECES, Look, look_of
from turnwire.engine.games.fairy.notation import WALL, BoardLayout, read_layout, read_move
from turnwire.engine.rules.families import XBoardSetup
from turnwire.engine.rules.game import Game
from turnwire.protocol.view import Gesture, Grid, Hand, Kind, Mark, Piece, View

_GRIDS: dict[Look, Grid] = {"chess": "checkers", "xiangqi": "lines"}


class _Kinds(dict[str, Kind]):
    def __init__(self, look: Look) -> None:
        self._look = look

    def of(self, piece: str) -> str:
        """Adds a piece's kind and returns its key. Orthodox pieces share the keys of `chess`."""
        letter, known = piece.upper(), PIECES[self._look]
        key = f"human-{letter}" if self._look == "chess" and letter in known else letter
        plain = known.get(letter[-1], (letter[-1],))[0]
        name = known[letter][0] if letter in known else "Promoted " * (len(letter) - 1) + plain
        self.setdefault(key.lower(), Kind(name=name, letter=letter))
        return key.lower()


def draw(game: Game, ancestor: str, start: BoardLayout, in_check: bool) -> View:
    look, fen = look_of(ancestor), game.position()
    layout, kinds = read_layout(fen), _Kinds(look)
    for piece in [*start.pieces.values(), *start.hands]:  # so that the kinds seldom change
        if piece != WALL:
            kinds.of(piece)
    walls = [cell for cell, piece in layout.pieces.items() if piece == WALL]
    missing = [cell for cell in walls if start.pieces.get(cell) == WALL]
    marks = [Mark(cell=cell, type="wall") for cell in walls if cell not in missing]
    if game.history:
        last = read_move(game.history[-1].move)
        marks += [Mark(cell=cell, type="last") for cell in (last.origin, last.target) if cell]
    king = "Kk"[game.players.index(game.turn)] if in_check else None
    marks += [Mark(cell=cell, type="check") for cell, p in layout.pieces.items() if p == king]
    view = View(
        grid=_GRIDS.get(look, "squares"),
        columns=layout.columns,
        rows=layout.rows,
        kinds={},
        pieces=[
            Piece(cell=cell, kind=kinds.of(piece), player=game.players[piece.islower()])
            for cell, piece in layout.pieces.items()
            if piece != WALL
        ],
        gestures=[_gesture(move, kinds) for move in game.legal()],
        marks=marks,
        missing=missing,
        extra={"look": look},
    )
    if "[" in fen and look != "stones":  # in stone games a hand is only a supply
        view["hands"] = [
            Hand(player=game.players[piece.islower()], kind=kinds.of(piece), count=count)
            for piece, count in layout.hands.items()
        ]
    view["kinds"] = dict(kinds)
    for field in fen.split()[2:]:
        if "+" in field:
            view["notes"] = {"Checks to give": field.replace("+", " by White, ") + " by Black"}
    return view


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
