# mypy: warn-return-any=False
"""Evaluates a position with the network.

A search goes from each position to a similar one. So each accumulator remembers the last board that
it saw, and updates only the rows of squares and features that differ. It need not be told of moves.
"""

import cython

if not cython.compiled:
    from turnwire.engine.games.chess import layout as c
    from turnwire.engine.games.chess.evaluation import layers as n
    from turnwire.engine.games.chess.evaluation.endings import against_bare_king
    from turnwire.engine.games.chess.evaluation.features import attack_features
    from turnwire.engine.games.chess.evaluation.simd import update_output
    from turnwire.engine.support.intrinsics.bits import ctz, popcount
    from turnwire.engine.support.intrinsics.libc import memcpy, memset

_NO_ROW = cython.declare("short[n.WIDTH]")
_MAX_VALUE = cython.declare(cython.int, 4000)


def reset(nnue: n.NnueStateP) -> cython.void:
    """Resets the accumulators to empty boards, which is required before the armies change."""
    for index in range(4):
        last = cython.address(nnue.accumulators[index // 2][index % 2])
        memset(last, 0, cython.sizeof(n.Accumulator))
        memset(last.squares, c.EMPTY, 64)
        memcpy(last.sums, nnue.weights.rows[n.ROWS], cython.sizeof(last.sums))


def _row(
    nnue: n.NnueStateP, pos: c.PositionP, side: cython.int, piece: cython.int, turned: cython.int
) -> cython.p_short:
    place = n.row_of(side, piece, pos.armies[piece & 1].race, turned)
    row: cython.p_short = nnue.weights.rows[place]
    return cython.cast(cython.p_short, _NO_ROW) if piece == c.EMPTY else row


def _output(
    nnue: n.NnueStateP,
    pos: c.PositionP,
    side: cython.int,
    head: cython.int,
    features: cython.p_uchar,
) -> cython.int:
    """Updates one side's accumulator, and returns that side's part of the output."""
    added = cython.declare("short*[89]")
    taken = cython.declare("short*[89]")
    orientation = n.orientation(side, c.king_of(pos, side))
    last = cython.address(nnue.accumulators[side][orientation & 1])
    changed = last.colours[0] ^ pos.colours[0] | last.colours[1] ^ pos.colours[1]
    last.colours[0], last.colours[1] = pos.colours[0], pos.colours[1]
    for slot in range(6):
        changed |= last.slots[slot] ^ pos.slots[slot]
        last.slots[slot] = pos.slots[slot]
    count: cython.int = popcount(changed)
    for index in range(count):
        square = ctz(changed)
        added[index] = _row(nnue, pos, side, pos.squares[square], square ^ orientation)
        taken[index] = _row(nnue, pos, side, last.squares[square], square ^ orientation)
        last.squares[square] = pos.squares[square]
        changed &= changed - 1
    for colour in range(2):
        for feature in range(n.FEATURES):
            first = n.feature_row(colour ^ side, pos.armies[colour].race, feature, 0)
            rows, at = nnue.weights.rows + first, colour * n.FEATURES + feature
            now, before = features[at], last.features[at]
            added[count], taken[count] = rows[now], rows[before]
            count += now != before
    memcpy(last.features, features, 2 * n.FEATURES)
    added[count] = cython.NULL
    weights: cython.p_short = nnue.weights.heads[head][side ^ pos.turn]
    return update_output(nnue.simd, last.sums, added, taken, weights) // n.ROW_ONE


def evaluate(nnue: n.NnueStateP, pos: c.PositionP) -> cython.int:
    """Returns the value for the mover, in centipawns."""
    features = cython.declare("unsigned char[32]")
    attack_features(pos, features)
    head = n.head_of(popcount(c.occupied(pos)))
    white = _output(nnue, pos, c.WHITE, head, features)
    total: cython.longlong = white + _output(nnue, pos, c.BLACK, head, features)
    total = total * n.OUTPUT_SCALE // (n.ROW_ONE * n.HEAD_ONE) + nnue.weights.offsets[head]
    value: cython.int = max(-_MAX_VALUE, min(total, _MAX_VALUE))
    for weak in range(2):
        if not pos.colours[weak] & ~pos.slots[c.KING]:
            sign = 1 if weak != pos.turn else -1
            return sign * against_bare_king(pos, weak ^ 1, sign * value)
    return value
