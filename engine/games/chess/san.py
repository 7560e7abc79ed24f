"""Reads algebraic notation as people and other programs write it."""

import re
from collections.abc import Sequence

from turnwire.engine.games.chess.armies import SQUARES, Army
from turnwire.engine.games.chess.board import Board
from turnwire.engine.games.chess.illegal_moves import broken_rule
from turnwire.engine.games.chess.strict_san import find_san
from turnwire.protocol.errors import illegal

_MAX_LENGTH = 32
_FIGURINES = str.maketrans("♙♘♗♖♕♔♟♞♝♜♛♚×‐‑‒–—―−", "PNBRQKPNBRQKx-------")
_COMMENT = r"(?:\s*(?:[+#!?]|e\.?p\.?))*"
_CASTLING = r"(?i)[o0]-?[o0](-?[o0])?" + _COMMENT
_MOVE = r"([PNBRQK])?([a-h])?([1-8])?[-x:]?([a-h][1-8])(?:[=/(]?([NBRQnbrq])\)?)?" + _COMMENT


def _moves_to(board: Board, slot: str, target: str) -> list[str]:
    moves = board.legal(SQUARES.index(target))
    return [move for move in moves if board.piece_at(SQUARES.index(move[:2])).upper() == slot]


def read_san(board: Board, armies: Sequence[Army], san: str) -> str:
    """Parses SAN, long algebraic, figurines, `0-0`, annotations and lower-case piece letters."""
    if move := find_san(board, san):
        return move
    text = san.strip().translate(_FIGURINES) if len(san) <= _MAX_LENGTH else ""
    if castling := re.fullmatch(_CASTLING, text):
        rank = "18"[board.turn]
        target = ("c" if castling[1] else "g") + rank
        if f"e{rank}{target}" not in _moves_to(board, "K", target):
            is_home = board.piece_at(SQUARES.index(f"e{rank}")) == "Kk"[board.turn]
            rule = broken_rule(board, armies, f"e{rank}{target}") if is_home else "it has moved"
            raise illegal(san, f"the king cannot castle on that side now: {rule}")
        return f"e{rank}{target}"
    # The text is first tried as written, because bxc3 and Bxc3 differ.
    first = None
    for spelling in (text, text.capitalize(), text.lower()):
        if reading := re.fullmatch(_MOVE, spelling):
            moves = _matches(board, reading)
            if len(moves) > 1:
                raise illegal(san, f"it is ambiguous between {' and '.join(moves)}")
            if moves:
                return moves[0]
            first = first or reading
    if first is None:
        raise illegal(san, "it is not a move in algebraic notation")
    raise illegal(san, _explain_mismatch(board, armies, first))


def _explain_mismatch(board: Board, armies: Sequence[Army], reading: re.Match[str]) -> str:
    """Explains why no move matches, preferring the units that could at least move that way."""
    slot, file, rank, target, promotion = reading.groups("")
    if not slot and not file and "x" not in reading[0]:
        file = target[0]
    letter = (slot or "P").lower() if board.turn else slot or "P"
    origins = [name for at, name in enumerate(SQUARES) if board.piece_at(at) == letter]
    origins = [file + rank] if file and rank and not slot else origins
    moves = [o + target + promotion.lower() for o in origins if file in o and rank in o]
    rules = {broken_rule(board, armies, move) for move in moves if not board.allows(move)}
    near = {rule for rule in rules if "does not move that way" not in rule} or rules
    general = "no such unit has a legal move to that square"
    return f"{general}: {'; '.join(sorted(near))}" if near else general


def _matches(board: Board, reading: re.Match[str]) -> list[str]:
    slot, file, rank, target, promotion = reading.groups("")
    if file and rank and not slot:
        moves = board.legal(SQUARES.index(target))
    else:
        moves = _moves_to(board, slot or "P", target)
    moves = [
        move
        for move in moves
        if file in ("", move[0]) and rank in ("", move[1]) and promotion.lower() in ("", move[4:])
    ]
    if slot in ("", "P") and not file:  # e4 is a step, and is read as a capture only with an x
        vacant = board.piece_at(SQUARES.index(target)) == "."
        steps = [move for move in moves if vacant and not board.is_en_passant(move)]
        return [move for move in moves if (move in steps) != ("x" in reading[0])]
    return moves
