"""Computes the network's gradient in floating point, for the trainer.

A position uses only a few rows, so this is tens of times faster than JAX on a CPU.
"""

from typing import Any

import cython

from turnwire.engine.games.chess.armies import ARMIES

if not cython.compiled:
    from turnwire.engine.games.chess import layout as c
    from turnwire.engine.games.chess.attacks import army_tables
    from turnwire.engine.games.chess.evaluation import layers as n
    from turnwire.engine.games.chess.evaluation.features import attack_features
    from turnwire.engine.games.chess.evaluation.simd import backward, forward, widest
    from turnwire.engine.support.intrinsics.bits import ctz, popcount
    from turnwire.engine.support.intrinsics.libc import expf, memset

ROWS, WIDTH, FEATURES, HEADS, MOST_HEAD = n.ROWS, n.WIDTH, n.FEATURES, n.HEADS, n.MOST_HEAD
ROW_ONE, HEAD_ONE, OUTPUT_SCALE = n.ROW_ONE, n.HEAD_ONE, n.OUTPUT_SCALE


_ARMIES = cython.declare(c.ArmyP[3])  # type: ignore[misc, valid-type]
for _race, _name in enumerate(ARMIES):
    _ARMIES[_race] = army_tables(_name)


def _unpack(sample: n.SampleP, pos: c.PositionP) -> cython.bint:
    """Fills in what the network reads of a position, and returns whether both kings are there."""
    memset(pos, 0, cython.sizeof(c.Position))
    left = sample.occupied
    for index in range(min(popcount(left), 32)):
        piece = min(sample.pieces[index // 2] >> index % 2 * 4 & 15, c.EMPTY - 1)
        pos.squares[ctz(left)] = piece
        pos.slots[piece >> 1] |= left & -left
        pos.colours[piece & 1] |= left & -left
        left &= left - 1
    for colour in range(2):
        pos.armies[colour] = _ARMIES[min(sample.setting >> 2 * colour & 3, c.ORC)]
    pos.turn = sample.setting >> 4 & 1
    return c.units(pos, c.WHITE, c.KING) != 0 and c.units(pos, c.BLACK, c.KING) != 0


def _list_rows(
    pos: c.PositionP, features: cython.p_uchar, side: cython.int, used: cython.p_int
) -> cython.void:
    left, orientation = c.occupied(pos), n.orientation(side, c.king_of(pos, side))
    count: cython.int = popcount(left)
    for index in range(count):
        piece = pos.squares[ctz(left)]
        used[index] = n.row_of(side, piece, pos.armies[piece & 1].race, ctz(left) ^ orientation)
        left &= left - 1
    for colour in range(2):
        for feature in range(n.FEATURES):
            value = features[colour * n.FEATURES + feature]
            used[count] = n.feature_row(colour ^ side, pos.armies[colour].race, feature, value)
            count += value != 0
    used[count], used[count + 1] = n.ROWS, -1


def _learn(
    sample: n.SampleP, weights: n.FloatsP, gradients: n.FloatsP, sharpness: cython.float
) -> cython.float:
    """Adds one sample's gradient, and returns its squared error."""
    used = cython.declare("int[2][64]")
    clipped = cython.declare("float[2][n.WIDTH]")
    features = cython.declare("unsigned char[32]")
    position = cython.declare(c.Position)
    pos = cython.address(position)
    if not _unpack(sample, pos):
        return 0
    attack_features(pos, features)
    turn, head, path = pos.turn, n.head_of(popcount(c.occupied(pos))), widest()
    heads, output = weights.heads[head], weights.offsets[head]
    for part in range(2):
        _list_rows(pos, features, turn ^ part, used[part])
        output += forward(path, clipped[part], weights.rows[0], used[part], heads[part])
    expected: cython.float = 1 / (1 + expf(-sharpness * output))
    error: cython.float = expected - (1 - sample.target if turn else sample.target)
    gradient: cython.float = 2 * error * expected * (1 - expected) * sharpness
    gradients.offsets[head] += gradient
    for part in range(2):
        rows, own = gradients.rows[0], gradients.heads[head][part]
        backward(path, clipped[part], rows, used[part], heads[part], own, gradient)
    return error * error


def add_gradients(samples: Any, weights: Any, gradients: Any, win_scale: float) -> float:
    """Returns the sum of squared errors in the expected results, and adds to `gradients`.

    `samples` is bytes. `weights` and `gradients` are arrays with the layout of `Floats`.
    """
    data = cython.declare("const unsigned char[::1]", samples)
    given = cython.declare("const float[::1]", weights)
    found = cython.declare("float[::1]", gradients)
    if not 4 * len(given) == 4 * len(found) == cython.sizeof(n.Floats):
        raise ValueError("the arrays do not fit the network")
    count: cython.Py_ssize_t = len(data) // cython.sizeof(n.Sample)
    sharpness: cython.float = n.OUTPUT_SCALE / win_scale
    total: cython.double = 0
    with cython.nogil:
        for index in range(count):
            total += _learn(
                cython.cast(n.SampleP, cython.address(data[0])) + index,
                cython.cast(n.FloatsP, cython.address(given[0])),
                cython.cast(n.FloatsP, cython.address(found[0])),
                sharpness,
            )
    return total
