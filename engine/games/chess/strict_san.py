# mypy: warn-return-any=False
"""Standard algebraic notation as PGN exports it, with the orthodox letters for every army.

A pawn's file is written when it captures, and otherwise only to tell two Fairies apart.
"""

from typing import Any

import cython

if not cython.compiled:
    from turnwire.engine.games.chess import layout as c
    from turnwire.engine.games.chess.board import Board, spell
    from turnwire.engine.games.chess.moves import generate
    from turnwire.engine.games.chess.position import make
    from turnwire.engine.support.intrinsics.libc import memcpy

_LETTERS = cython.declare(cython.p_char, b"PNBRQK")
_LONG_CASTLING = cython.declare(cython.p_char, b"O-O-O")


def write_san(board: Board, move: str) -> str:
    """Returns the SAN of a legal move."""
    text = cython.declare("char[16]")
    replies, after = cython.declare(c.MoveList), cython.declare(c.Position)
    if not (code := board.find(move)):
        raise ValueError(f"{move} is not legal")
    length = _write(board.present(), code, text)
    make(board.present(), code, cython.address(after))
    if after.checkers:
        can_reply = generate(cython.address(after), replies, c.NOISY | c.QUIET, c.EVERYWHERE)
        text[length] = ord("+") if can_reply else ord("#")
        length += 1
    san: str = text[:length].decode("ascii")
    return san


def find_san(board: Board, san: str) -> str | None:
    """Returns the legal move that is written exactly so, apart from the sign of a check."""
    text, moves = cython.declare("char[16]"), cython.declare(c.MoveList)
    wanted: bytes = san.rstrip("+#").encode("ascii", "replace")
    if len(wanted) < 2 or len(san) > len(wanted) + 1 or board.in_setup:
        return None
    pos, target = board.present(), _last_square(wanted)
    for index in range(generate(pos, moves, c.NOISY | c.QUIET, c.EVERYWHERE)):
        move: cython.int = moves[index]
        may_fit = c.target_of(move) == target or c.type_of(move) == c.CASTLING
        if may_fit and text[: _write(pos, move, text)] == wanted:
            return spell(move)
    return None


def _last_square(san: bytes) -> cython.int:
    """Returns the square whose rank is the last digit of a move's text, or else -1."""
    for index in range(len(san) - 1, 0, -1):
        if ord("1") <= san[index] <= ord("8"):
            return san[index - 1] - ord("a") + 8 * (san[index] - ord("1"))
    return -1


def _write(pos: c.PositionP, move: cython.int, text: Any) -> cython.int:
    """Writes a move without the sign of a check, and returns its length."""
    origin, target, move_type = c.origin_of(move), c.target_of(move), c.type_of(move)
    slot, length = c.slot_at(pos, origin), cython.declare(cython.int, 0)
    if slot == c.KING and (target == origin + 2 or target == origin - 2):
        length = 3 if target > origin else 5
        memcpy(text, _LONG_CASTLING, length)
        return length
    takes: cython.bint = pos.squares[target] != c.EMPTY or move_type == c.EN_PASSANT
    if slot != c.PAWN:
        text[0], length = _LETTERS[slot], 1
    length += _write_origin(pos, move, takes and slot == c.PAWN, text + length)
    if takes:
        text[length], length = ord("x"), length + 1
    text[length], text[length + 1] = ord("a") + target % 8, ord("1") + target // 8
    if move_type <= c.EN_PASSANT:
        return length + 2
    text[length + 2], text[length + 3] = ord("="), _LETTERS[move_type - c.EN_PASSANT]
    return length + 4


def _write_origin(
    pos: c.PositionP, move: cython.int, needs_file: cython.bint, text: Any
) -> cython.int:
    """Writes as much of the origin as tells a move from its rivals, and returns its length."""
    moves, origin = cython.declare(c.MoveList), c.origin_of(move)
    others = c.units(pos, pos.turn, c.slot_at(pos, origin)) & ~c.bit(origin)
    rivals: c.Bitboard = 0
    for index in range(generate(pos, moves, c.NOISY | c.QUIET, others)):
        if c.target_of(moves[index]) == c.target_of(move):
            rivals |= c.bit(c.origin_of(moves[index]))
    text[0], text[1] = ord("a") + origin % 8, ord("1") + origin // 8
    if not rivals & c.FILE_A << origin % 8:
        return 1 if rivals or needs_file else 0
    if needs_file or rivals & c.RANK_1 << origin // 8 * 8:
        return 2
    text[0] = text[1]
    return 1
