"""Names the rule that an illegal move breaks."""

import re
from collections.abc import Sequence

from turnwire.engine.games.chess.armies import SLOTS, SQUARES, Army
from turnwire.engine.games.chess.attacks import unit_routes
from turnwire.engine.games.chess.board import Board
from turnwire.engine.games.chess.fen import COLOURS, Fields


def broken_rule(board: Board, armies: Sequence[Army], move: str) -> str:
    """Returns the reason why `move`, which must be in lower case, is illegal."""
    if not re.fullmatch("([a-h][1-8]){2}[a-z]?", move):
        return "a move is two squares and any promotion, such as e2e4 or a7a8q"
    if not board.legal():
        return "the game is over"
    fields = board.fields()
    origin, target = SQUARES.index(move[:2]), SQUARES.index(move[2:4])
    piece, army = fields.squares[origin], armies[fields.turn]
    if piece == ".":
        return f"there is no unit on {move[:2]}"
    if piece.islower() != fields.turn:
        return f"it is {COLOURS[fields.turn]}'s turn, and the unit on {move[:2]} is not theirs"
    if move[4:] and (piece.upper() != "P" or move[3] not in "18"):
        return "only a pawn that reaches the last rank promotes"
    if piece.upper() == "K" and move in (("e1g1", "e1c1"), ("e8g8", "e8c8"))[fields.turn]:
        return _castling_rule(fields, origin, target)
    if fields.squares[target] != "." and fields.squares[target].islower() == fields.turn:
        return f"{COLOURS[fields.turn]}'s own unit stands on {move[2:4]}"
    path = _path(fields, army, origin, target)
    if path is None:
        unit = army.unit(piece)
        return f"a {unit.name} does not move that way. {unit.help}".removesuffix(".")
    if blocked := [SQUARES[square] for square in path if fields.squares[square] != "."]:
        return f"the way is blocked on {blocked[0]}"
    if piece.upper() == "P" and move[3] in "18" and (rule := _promotion_rule(board, army, move)):
        return rule
    return "it would leave the king in check"


def _castling_rule(fields: Fields, origin: int, target: int) -> str:
    if "KQkq"[2 * fields.turn + (target < origin)] not in fields.castling:
        return "the right to castle on that side is lost"
    between = slice(origin + 1, origin + 3) if target > origin else slice(origin - 3, origin)
    if fields.squares[between].strip("."):
        return "castling needs the squares between king and rook to be empty"
    return "a king may not castle out of, through or into check"


def _path(fields: Fields, army: Army, origin: int, target: int) -> list[int] | None:
    """Returns the squares that must be empty, or None if the unit has no such move."""
    slot = SLOTS.index(fields.squares[origin].upper())
    if slot:
        route = unit_routes(army.name, slot, origin).get(target)
        return None if route is None else [square for square in range(64) if route >> square & 1]
    files = target % 8 - origin % 8
    ranks = (target // 8 - origin // 8) * (-1 if fields.turn else 1)
    is_capture = fields.squares[target] != "." or 0 < fields.ep_square == target
    if is_capture and (files, ranks) in army.pawn_captures:
        return []
    if (files, ranks) in army.pawn_steps:
        return [target]
    if origin // 8 == (6 if fields.turn else 1) and (files / 2, ranks / 2) in army.pawn_steps:
        return [(origin + target) // 2, target]
    return None


def _promotion_rule(board: Board, army: Army, move: str) -> str | None:
    letter, squares, pawn = move[4:].upper(), board.fields().squares, army.unit("P").name
    ours = squares.swapcase() if board.turn else squares
    allowed = [
        slot
        for slot in army.promotions
        if not board.promotes_to_captured or ours.count(slot) < army.back_rank.count(slot)
    ]
    if letter in allowed:
        return None
    if not allowed or (letter and letter in army.promotions):
        rule = "under promotion=captured a pawn promotes only to a unit that its side has lost"
        return rule if allowed else f"{rule}, and none has been lost that a {pawn} may become"
    choices = ", ".join(f"{slot.lower()} ({army.unit(slot).name})" for slot in allowed)
    return f"a {pawn} on the last rank must promote to one of {choices}"
