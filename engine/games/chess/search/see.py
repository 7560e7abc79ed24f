"""Static exchange evaluation: what a move wins once both sides have taken back on its square."""

import cython

if not cython.compiled:
    from turnwire.engine.games.chess import layout as c
    from turnwire.engine.support.intrinsics.bits import ctz


def capture_value(pos: c.PositionP, move: cython.int) -> cython.int:
    """Returns the value that a move captures, plus what it adds by promotion."""
    ours, theirs = pos.armies[pos.turn].values, pos.armies[pos.turn ^ 1].values
    move_type = c.type_of(move)
    if move_type == c.EN_PASSANT:
        return theirs[c.PAWN]
    gain = theirs[c.slot_at(pos, c.target_of(move))]
    if move_type > c.EN_PASSANT:
        return gain + ours[move_type - c.EN_PASSANT] - ours[c.PAWN]
    return gain


def _least_attacker(
    pos: c.PositionP, colour: cython.int, target: cython.int, occupied: c.Bitboard
) -> cython.int:
    """Returns the square of the least valuable attacker, x-rays included, or -1."""
    army = pos.armies[colour]
    own = pos.colours[colour] & occupied
    pawns = own & pos.slots[c.PAWN] & army.pawn_attackers[colour][target]
    if pawns:
        return ctz(pawns)
    attackers = c.pseudo_attackers(pos, colour, target) & occupied
    if attackers:
        for place in range(4):
            slot = army.by_value[place]
            takers = attackers & pos.slots[slot]
            while takers:
                if not army.paths[slot][target][ctz(takers)] & occupied:
                    return ctz(takers)
                takers &= takers - 1
    king = own & pos.slots[c.KING] & army.reach[c.KING][target]
    return ctz(king) if king else -1


def see_ge(pos: c.PositionP, move: cython.int, threshold: cython.int) -> cython.bint:
    """Returns whether the exchange gains the mover at least `threshold`. Pins are ignored."""
    origin, target, move_type = c.origin_of(move), c.target_of(move), c.type_of(move)
    balance = capture_value(pos, move) - threshold
    if balance < 0:
        return False
    colour: cython.int = pos.turn
    slot = move_type - c.EN_PASSANT if move_type > c.EN_PASSANT else c.slot_at(pos, origin)
    balance -= pos.armies[colour].values[slot]
    occupied = c.occupied(pos) ^ c.bit(origin)
    # `colour` took last, and `balance` is where it stands if it loses that unit for nothing.
    while balance < 0:
        origin = _least_attacker(pos, colour ^ 1, target, occupied)
        if origin < 0:
            break
        occupied ^= c.bit(origin)
        slot = c.slot_at(pos, origin)
        if slot == c.KING and _least_attacker(pos, colour, target, occupied) >= 0:
            break
        colour ^= 1
        balance = -balance - 1 - pos.armies[colour].values[slot]
    return colour == pos.turn
