"""The attack features that the network is given, since learning them would take far more games.

A feature is a number below 16, and often four flags. The network learns what each value is worth.
"""

import cython

if not cython.compiled:
    from turnwire.engine.games.chess import layout as c
    from turnwire.engine.games.chess.evaluation import layers as n
    from turnwire.engine.support.intrinsics.bits import ctz, popcount


def _bits(one: c.Bitboard, two: c.Bitboard, four: c.Bitboard, eight: c.Bitboard) -> cython.int:
    return (one != 0) + 2 * (two != 0) + 4 * (four != 0) + 8 * (eight != 0)


def _mobility(
    pos: c.PositionP, colour: cython.int, us: n.AttacksP, them: n.AttacksP, out: cython.p_uchar
) -> cython.void:
    """Sets the mobility features and completes `us`. Both sides' pawn attacks must be mapped."""
    army = pos.armies[colour]
    safe = ~(them.slots[c.PAWN] | pos.colours[colour] & (pos.slots[c.PAWN] | pos.slots[c.KING]))
    us.slots[c.KING] = army.reach[c.KING][c.king_of(pos, colour)]
    us.once, us.twice = us.slots[c.PAWN] | us.slots[c.KING], us.slots[c.PAWN] & us.slots[c.KING]
    for slot in range(c.KNIGHT, c.KING):
        movers = c.units(pos, colour, slot)
        us.slots[slot] = 0
        moves: cython.int = 0
        while movers:
            reach = c.attacks(army, slot, ctz(movers), c.occupied(pos))
            us.slots[slot] |= reach
            us.twice |= us.once & reach
            us.once |= reach
            moves += 1 + popcount(reach & safe)
            movers &= movers - 1
        out[n.MOBILITY + slot - c.KNIGHT] = min(15, (2 * moves + 2) // 3)


def _threats(
    pos: c.PositionP, colour: cython.int, us: n.AttacksP, them: n.AttacksP, out: cython.p_uchar
) -> cython.void:
    weak = them.once & ~us.once | them.twice & ~us.twice & ~us.slots[c.PAWN]
    pawns = c.units(pos, colour, c.PAWN) & them.once
    out[n.PAWN_THREATS] = min(3, popcount(pawns & weak)) + 4 * min(3, popcount(pawns & ~weak))
    minors = c.units(pos, colour, c.KNIGHT) | c.units(pos, colour, c.BISHOP)
    by_pawns, by_minors = them.slots[c.PAWN], them.slots[c.KNIGHT] | them.slots[c.BISHOP]
    out[n.MINOR_THREATS] = _bits(
        minors & by_pawns, minors & weak, minors & by_minors, minors & ~us.once
    )
    rooks, queens = c.units(pos, colour, c.ROOK), c.units(pos, colour, c.QUEEN)
    cheaper = by_pawns | by_minors
    out[n.MAJOR_THREATS] = _bits(
        rooks & cheaper, rooks & weak, queens & (cheaper | them.slots[c.ROOK]), queens & them.once
    )


def _king_safety(
    pos: c.PositionP, colour: cython.int, us: n.AttacksP, them: n.AttacksP, out: cython.p_uchar
) -> cython.void:
    ring, king = us.slots[c.KING], c.king_of(pos, colour)
    attacked = ring & them.once
    pressure = popcount(attacked) + popcount(attacked & them.twice) + popcount(attacked & ~us.twice)
    safe = ~pos.colours[colour ^ 1] & (~us.once | them.twice & ~us.twice & ring)
    zone = ring | (ring >> 8 if colour else ring << 8)
    checks: cython.int = 0
    attackers: cython.int = 0
    for slot in range(c.KNIGHT, c.KING):
        checking = c.attacks(pos.armies[colour ^ 1], slot, king, c.occupied(pos))
        checks = 2 * checks + (checking & them.slots[slot] & safe != 0)
        attackers = 2 * attackers + (zone & them.slots[slot] != 0)
    out[n.KING_PRESSURE] = min(15, pressure)
    out[n.SAFE_CHECKS], out[n.KING_ATTACKERS] = checks, attackers


def _passers(
    pos: c.PositionP, colour: cython.int, us: n.AttacksP, them: n.AttacksP, out: cython.p_uchar
) -> cython.void:
    """Sets the best passer's rank and blockade, the count, and the enemy king's distance."""
    barred = c.units(pos, colour ^ 1, c.PAWN) | them.slots[c.PAWN]
    for step in range(3):
        barred |= barred << (8 << step) if colour else barred >> (8 << step)
    passers = c.units(pos, colour, c.PAWN) & ~barred
    out[n.BEST_PASSER] = out[n.PASSERS] = 0
    if not passers:
        return
    best = c.highest(passers & c.RANK_1 << (ctz(passers) & 56) if colour else passers)
    king = c.king_of(pos, colour ^ 1)
    rank, stop = best >> 3 ^ 7 * colour, c.bit(best) >> 8 if colour else c.bit(best) << 8
    out[n.BEST_PASSER] = rank + 8 * (stop & (c.occupied(pos) | them.once & ~us.once) != 0)
    late = max(abs((king & 7) - (best & 7)), 7 - (king >> 3 ^ 7 * colour)) - (7 - rank)
    out[n.PASSERS] = min(3, popcount(passers)) + 4 * max(0, min(3, late + 2))


def _prospects(
    pos: c.PositionP, colour: cython.int, us: n.AttacksP, them: n.AttacksP, out: cython.p_uchar
) -> cython.void:
    _threats(pos, colour, us, them, out)
    _king_safety(pos, colour, us, them, out)
    _passers(pos, colour, us, them, out)


def attack_features(pos: c.PositionP, out: cython.p_uchar) -> cython.void:
    """Writes White's features and then Black's."""
    first = cython.declare(n.Attacks)
    second = cython.declare(n.Attacks)
    white, black = cython.address(first), cython.address(second)
    white.slots[c.PAWN] = c.pawn_cover(pos.armies[c.WHITE], c.WHITE, c.units(pos, c.WHITE, c.PAWN))
    black.slots[c.PAWN] = c.pawn_cover(pos.armies[c.BLACK], c.BLACK, c.units(pos, c.BLACK, c.PAWN))
    _mobility(pos, c.WHITE, white, black, out)
    _mobility(pos, c.BLACK, black, white, out + n.FEATURES)
    _prospects(pos, c.WHITE, white, black, out)
    _prospects(pos, c.BLACK, black, white, out + n.FEATURES)
