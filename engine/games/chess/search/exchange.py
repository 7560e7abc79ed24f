# cython: infer_types=True
"""Static exchange evaluation: what a move wins once both sides have taken back on its square."""

import cython

if not cython.compiled:
    from turnwire.engine.games.chess import layout as c
    from turnwire.engine.support.intrinsics.bits import ctz


def gain_of(pos: c.PositionP, move: cython.int) -> cython.int:
    """Returns the value that a move captures, plus what it adds by promotion."""
    ours, theirs = pos.armies[pos.turn].values, pos.armies[pos.turn ^ 1].values
    manner = c.manner_of(move)
    if manner == c.EN_PASSANT:
        return theirs[c.PAWN]
    gain = theirs[c.slot_at(pos, c.target_of(move))]
    return gain + ours[manner - c.EN_PASSANT] - ours[c.PAWN] if manner > c.EN_PASSANT else gain


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _cheapest_taker(
    pos: c.PositionP, colour: cython.int, target: cython.int, standing: c.Bitboard
) -> cython.int:
    """Returns the square of the least valuable attacker, x-rays included, or -1."""
    army = pos.armies[colour]
    own = pos.colours[colour] & standing
    pawns = own & pos.slots[c.PAWN] & army.pawn_attackers[colour][target]
    if pawns:
        return ctz(pawns)
    aimed = c.aimed_at(pos, colour, target) & standing
    if aimed:
        for place in range(4):
            slot = army.by_value[place]
            takers = aimed & pos.slots[slot]
            while takers:
                if not army.paths[slot][target][ctz(takers)] & standing:
                    return ctz(takers)
                takers &= takers - 1
    king = own & pos.slots[c.KING] & army.reach[c.KING][target]
    return ctz(king) if king else -1


def gains(pos: c.PositionP, move: cython.int, threshold: cython.int) -> cython.bint:
    """Returns whether the exchange gains the mover at least `threshold`. Pins are ignored."""
    origin, target, manner = c.origin_of(move), c.target_of(move), c.manner_of(move)
    balance = gain_of(pos, move) - threshold
    if balance < 0:
        return False
    colour: cython.int = pos.turn
    slot = manner - c.EN_PASSANT if manner > c.EN_PASSANT else c.slot_at(pos, origin)
    balance -= pos.armies[colour].values[slot]
    standing = c.occupied(pos) ^ c.bit(origin)
    # `colour` took last, and `balance` is where it stands if it loses that unit for nothing.
    while balance < 0:
        origin = _cheapest_taker(pos, colour ^ 1, target, standing)
        if origin < 0:
            break
        standing ^= c.bit(origin)
        slot = c.slot_at(pos, origin)
        if slot == c.KING and _cheapest_taker(pos, colour, target, standing) >= 0:
            break
        colour ^= 1
        balance = -balance - 1 - pos.armies[colour].values[slot]
    return colour == pos.turn
