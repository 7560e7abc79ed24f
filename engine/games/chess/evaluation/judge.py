# cython: infer_types=True
# mypy: warn-return-any=False
"""Evaluates a position with the network.

A search goes from each position to a similar one. So each accumulator remembers the last board that
it saw, and updates only the rows of squares and features that differ. It needs no word of moves.
"""

import cython

if not cython.compiled:
    from turnwire.engine.games.chess import layout as c
    from turnwire.engine.games.chess.evaluation import layers as n
    from turnwire.engine.games.chess.evaluation.endings import against_bare_king
    from turnwire.engine.games.chess.evaluation.signs import read_signs
    from turnwire.engine.games.chess.evaluation.vectors import weigh
    from turnwire.engine.support.intrinsics.bits import ctz, popcount
    from turnwire.engine.support.intrinsics.libc import memcpy, memset

_NO_ROW = cython.declare("short[n.WIDTH]")
_MOST = cython.declare(cython.int, 4000)


def reset(judge: n.JudgeP) -> cython.void:
    """Resets the accumulators to empty boards, which is required before the armies change."""
    for index in range(4):
        last = cython.address(judge.accumulators[index // 2][index % 2])
        memset(last, 0, cython.sizeof(n.Accumulator))
        memset(last.squares, c.EMPTY, 64)
        memcpy(last.sums, judge.weights.rows[n.ROWS], cython.sizeof(last.sums))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _row(
    judge: n.JudgeP, pos: c.PositionP, side: cython.int, piece: cython.int, turned: cython.int
) -> cython.p_short:
    place = n.row_of(side, piece, pos.armies[piece & 1].race, turned)
    row: cython.p_short = judge.weights.rows[place]
    return cython.cast(cython.p_short, _NO_ROW) if piece == c.EMPTY else row


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _part(
    judge: n.JudgeP, pos: c.PositionP, side: cython.int, head: cython.int, signs: cython.p_uchar
) -> cython.int:
    """Updates one side's accumulator, and returns that side's part of the output."""
    added = cython.declare("short*[89]")
    taken = cython.declare("short*[89]")
    turning = n.turning(side, c.king_of(pos, side))
    last = cython.address(judge.accumulators[side][turning & 1])
    changed = last.colours[0] ^ pos.colours[0] | last.colours[1] ^ pos.colours[1]
    last.colours[0], last.colours[1] = pos.colours[0], pos.colours[1]
    for slot in range(6):
        changed |= last.slots[slot] ^ pos.slots[slot]
        last.slots[slot] = pos.slots[slot]
    count: cython.int = popcount(changed)
    for index in range(count):
        square = ctz(changed)
        added[index] = _row(judge, pos, side, pos.squares[square], square ^ turning)
        taken[index] = _row(judge, pos, side, last.squares[square], square ^ turning)
        last.squares[square] = pos.squares[square]
        changed &= changed - 1
    for colour in range(2):
        for sign in range(n.SIGNS):
            rows = judge.weights.rows + n.sign_row(colour ^ side, pos.armies[colour].race, sign, 0)
            now, before = signs[colour * n.SIGNS + sign], last.signs[colour * n.SIGNS + sign]
            added[count], taken[count] = rows[now], rows[before]
            count += now != before
    memcpy(last.signs, signs, 2 * n.SIGNS)
    added[count] = cython.NULL
    weights: cython.p_short = judge.weights.heads[head][side ^ pos.turn]
    return weigh(judge.vectors, last.sums, added, taken, weights) // n.ROW_ONE


def evaluate(judge: n.JudgeP, pos: c.PositionP) -> cython.int:
    """Returns the value for the mover, in centipawns."""
    signs = cython.declare("unsigned char[32]")
    read_signs(pos, signs)
    head = n.head_of(popcount(c.occupied(pos)))
    total: cython.longlong = _part(judge, pos, c.WHITE, head, signs) + _part(
        judge, pos, c.BLACK, head, signs
    )
    total = total * n.OUTPUT_SCALE // (n.ROW_ONE * n.HEAD_ONE) + judge.weights.offsets[head]
    value: cython.int = max(-_MOST, min(total, _MOST))
    for weak in range(2):
        if not pos.colours[weak] & ~pos.slots[c.KING]:
            sign = 1 if weak != pos.turn else -1
            return sign * against_bare_king(pos, weak ^ 1, sign * value)
    return value
