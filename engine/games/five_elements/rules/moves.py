"""Parses moves as people write them, and names the rule that an illegal move breaks."""

import re
from typing import NamedTuple

from turnwire.engine.games.five_elements.rules.board import LevelBoard
from turnwire.engine.games.five_elements.rules.position import LevelPiece, LevelPosition, locate
from turnwire.protocol.errors import illegal
from turnwire.protocol.values import PASS

_CELL = r"([a-z][0-9]{1,2})"
_PUSH = re.compile(_CELL * 2)
_PLACE = re.compile(rf"([wfema])([1-9])@{_CELL}(?:\+{_CELL}{_CELL})?")


class Push(NamedTuple):
    origin: str
    target: str


class Placement(NamedTuple):
    piece: LevelPiece
    target: str
    partners: tuple[str, ...] = ()


def read_move(text: str) -> Push | Placement | None:
    """Returns the parts of a move, whether or not it is legal, or None for the pass."""
    word = text.lower()
    if word == PASS:
        return None
    if push := _PUSH.fullmatch(word):
        return Push(*push.groups())
    if place := _PLACE.fullmatch(word):
        element, level, target, *partners = place.groups()
        piece = LevelPiece(element.upper(), int(level))
        return Placement(piece, target, tuple(filter(None, partners)))
    raise illegal(text, "a move is written like c3d3, F1@c3, F1@c3+b3d3 or pass")


def check_move(board: LevelBoard, text: str) -> str:
    """Returns a legal move as `LevelBoard.legal` spells it, or raises `illegal-move`."""
    if board.solved:
        raise illegal(text, "the level is solved")
    move = read_move(text)
    if move is None:
        return PASS
    if isinstance(move, Placement):
        return _check_placement(board, move, text)
    if text.lower() not in board.legal():
        raise illegal(text, _push_fault(board.position(), move))
    return text.lower()


def _check_placement(board: LevelBoard, move: Placement, text: str) -> str:
    position = board.position()
    if move.piece not in position.hand:
        raise illegal(text, f"the hand holds no {move.piece.name}")
    if move.target not in position.empty:
        raise illegal(text, f"{move.target} is not empty floor")
    bare = f"{move.piece}@{move.target}"
    chosen = pairs = board.partners(move.piece, move.target)
    if move.partners:
        named = {"".join(move.partners), "".join(reversed(move.partners))}
        chosen = [pair for pair in pairs if pair in named]
        if not chosen:
            raise illegal(text, f"it makes no triple with {' and '.join(move.partners)}")
    return f"{bare}+{chosen[0]}" if len(pairs) > 1 else bare


def _push_fault(position: LevelPosition, move: Push) -> str:
    (x, y), (to_x, to_y) = locate(move.origin), locate(move.target)
    if not position.keeper:
        return "this level has no keeper to push"
    if move.origin not in position.pieces:
        return f"there is no piece on {move.origin}"
    if abs(x - to_x) + abs(y - to_y) != 1:
        return "a push moves a piece one cell along a row or a column"
    if move.target not in (*position.empty, position.keeper):
        return f"{move.target} is not empty floor"
    return f"the keeper cannot walk to the cell behind {move.origin}"
