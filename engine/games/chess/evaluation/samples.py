# mypy: warn-return-any=False
"""Packs a self-play position into 32 bytes for the trainer."""

import cython

if not cython.compiled:
    from turnwire.engine.games.chess import layout as c
    from turnwire.engine.games.chess.board import Board
    from turnwire.engine.games.chess.evaluation.layers import Sample
    from turnwire.engine.support.intrinsics.bits import ctz
    from turnwire.engine.support.intrinsics.libc import memset

FIELDS = [
    ("occupied", "u8"),
    ("pieces", "u1", 16),
    ("target", "f4"),
    ("score", "i2"),
    ("setting", "u1"),
    ("quiet", "?"),
]
"""The numpy fields of the `Sample` struct."""


def pack(board: Board, move: str, score: cython.short) -> bytes:
    """Returns a sample with the mover's searched `move` and `score`. Its target is left at 0."""
    sample = cython.declare(Sample)
    pos = board.present()
    memset(cython.address(sample), 0, cython.sizeof(Sample))
    sample.occupied = left = c.occupied(pos)
    for index in range(32):
        if left:
            sample.pieces[index // 2] |= pos.squares[ctz(left)] << index % 2 * 4
            left &= left - 1
    sample.score = -score if pos.turn else score
    sample.setting = pos.armies[c.WHITE].race | pos.armies[c.BLACK].race << 2 | pos.turn << 4
    sample.quiet = not pos.checkers and not c.is_noisy(pos, board.find(move))
    return cython.cast(cython.p_char, cython.address(sample))[: cython.sizeof(Sample)]
