"""Generates legal moves. Each helper appends to `moves` and returns the new count."""

import cython

if not cython.compiled:
    from turnwire.engine.games.chess import layout as c
    from turnwire.engine.games.chess.position import is_attacked, spares_king
    from turnwire.engine.support.intrinsics.bits import ctz, popcount


def _check_mask(pos: c.PositionP) -> c.Bitboard:
    """Returns the squares on which a unit would block or capture every checker."""
    allowed: c.Bitboard = c.EVERYWHERE
    checkers = pos.checkers
    while checkers:
        allowed &= c.path(pos, ctz(checkers), c.king_of(pos, pos.turn)) | checkers & -checkers
        checkers &= checkers - 1
    return allowed


def _pin_mask(pos: c.PositionP, origin: cython.int) -> c.Bitboard:
    """Returns the squares on which a pinned unit would still block or capture all its pinners."""
    allowed: c.Bitboard = c.EVERYWHERE
    pinners = pos.pinners
    while pinners:
        line = c.path(pos, ctz(pinners), c.king_of(pos, pos.turn))
        if line & c.bit(origin):
            allowed &= line | pinners & -pinners
        pinners &= pinners - 1
    return allowed


def _add_strides(
    moves: c.MoveP, count: cython.int, targets: c.Bitboard, delta: cython.int, move_type: cython.int
) -> cython.int:
    while targets:
        moves[count] = c.new_move(ctz(targets) - delta, ctz(targets), move_type)
        count += 1
        targets &= targets - 1
    return count


def _add_promotions(
    pos: c.PositionP, moves: c.MoveP, count: cython.int, targets: c.Bitboard, delta: cython.int
) -> cython.int:
    for slot in range(pos.armies[pos.turn].last_promotion, c.PAWN, -1):
        full_set = 1 if slot == c.QUEEN else 2
        if not pos.promotes_to_captured or popcount(c.units(pos, pos.turn, slot)) < full_set:
            count = _add_strides(moves, count, targets, delta, c.EN_PASSANT + slot)
    return count


def _add_pawns(
    pos: c.PositionP,
    moves: c.MoveP,
    count: cython.int,
    kinds: cython.int,
    pawns: c.Bitboard,
    allowed: c.Bitboard,
) -> cython.int:
    us = pos.turn
    army = pos.armies[us]
    last_rank = c.home_rank(us, 7)
    empty = ~c.occupied(pos)
    if pos.en_passant and army.race != c.HUMAN:  # their step to that square is the capture
        empty &= ~c.bit(pos.en_passant)
    if kinds & c.NOISY:
        enemies = pos.colours[us ^ 1] & allowed
        for way in range(army.capture_count):
            stride = army.captures[us][way]
            targets = c.shifted(pawns & stride.origins, stride.delta) & enemies
            count = _add_strides(moves, count, targets & ~last_rank, stride.delta, c.PLAIN)
            if targets & last_rank:
                count = _add_promotions(pos, moves, count, targets & last_rank, stride.delta)
    for way in range(army.step_count):
        stride = army.steps[us][way]
        reached = c.shifted(pawns & stride.origins, stride.delta) & empty
        targets = reached & allowed
        if kinds & c.NOISY and targets & last_rank:
            count = _add_promotions(pos, moves, count, targets & last_rank, stride.delta)
        if kinds & c.QUIET:
            count = _add_strides(moves, count, targets & ~last_rank, stride.delta, c.PLAIN)
            targets = c.shifted(reached & c.home_rank(us, 2) & stride.origins, stride.delta)
            targets &= empty & allowed
            count = _add_strides(moves, count, targets, 2 * stride.delta, c.DOUBLE_STEP)
    return count


def _add_en_passant(
    pos: c.PositionP, moves: c.MoveP, count: cython.int, pawns: c.Bitboard
) -> cython.int:
    takers = pawns & pos.armies[pos.turn].pawn_attackers[pos.turn][pos.ep_square]
    while takers:
        if spares_king(pos, ctz(takers), pos.ep_square, pos.ep_pawn):
            moves[count] = c.new_move(ctz(takers), pos.ep_square, c.EN_PASSANT)
            count += 1
        takers &= takers - 1
    return count


def _add_officers(
    pos: c.PositionP,
    moves: c.MoveP,
    count: cython.int,
    slot: cython.int,
    origins: c.Bitboard,
    allowed: c.Bitboard,
) -> cython.int:
    movers = origins & pos.slots[slot]
    while movers:
        origin = ctz(movers)
        targets = c.attacks(pos.armies[pos.turn], slot, origin, c.occupied(pos)) & allowed
        if pos.pinned & c.bit(origin):
            targets &= _pin_mask(pos, origin)
        while targets:
            moves[count] = c.new_move(origin, ctz(targets), c.PLAIN)
            count += 1
            targets &= targets - 1
        movers &= movers - 1
    return count


def _add_king_steps(
    pos: c.PositionP, moves: c.MoveP, count: cython.int, wanted: c.Bitboard
) -> cython.int:
    king = c.king_of(pos, pos.turn)
    targets = pos.armies[pos.turn].reach[c.KING][king] & wanted
    while targets:
        if not is_attacked(pos, ctz(targets), pos.turn ^ 1, c.occupied(pos) ^ c.bit(king)):
            moves[count] = c.new_move(king, ctz(targets), c.PLAIN)
            count += 1
        targets &= targets - 1
    return count


def _span(one: cython.int, other: cython.int) -> c.Bitboard:
    """Returns the bitboard of two squares of a rank and the squares between them."""
    return (c.bit(max(one, other)) << 1) - c.bit(min(one, other))


def _add_shuffled_castling(pos: c.PositionP, moves: c.MoveP, count: cython.int) -> cython.int:
    king = c.king_of(pos, pos.turn)
    for wing in range(2):
        rook: cython.int = pos.rooks[2 * pos.turn + wing]
        goal: cython.int = 56 * pos.turn + (2 if wing else 6)
        blockers = c.occupied(pos) & ~c.bit(king) & ~c.bit(rook)  # the rook may be a shield
        walk = _span(king, goal)
        crossed = walk | _span(rook, goal + (1 if wing else -1))
        if not pos.castling >> 2 * pos.turn + wing & 1 or blockers & crossed:
            continue
        while walk and not is_attacked(pos, ctz(walk), pos.turn ^ 1, blockers):
            walk &= walk - 1
        if not walk:
            moves[count] = c.new_move(king, rook, c.CASTLING)
            count += 1
    return count


def _add_castling(pos: c.PositionP, moves: c.MoveP, count: cython.int) -> cython.int:
    if pos.shuffled:
        return _add_shuffled_castling(pos, moves, count)
    king, blockers = 4 + 56 * pos.turn, c.occupied(pos)
    for wing in range(2):
        step = -1 if wing else 1
        between = 0b00001110 if wing else 0b01100000
        if (
            pos.castling >> 2 * pos.turn + wing & 1
            and not blockers >> 56 * pos.turn & between
            and not is_attacked(pos, king + step, pos.turn ^ 1, blockers)
            and not is_attacked(pos, king + 2 * step, pos.turn ^ 1, blockers)
        ):
            moves[count] = c.new_move(king, king + 2 * step, c.CASTLING)
            count += 1
    return count


def generate(
    pos: c.PositionP, moves: c.MoveP, kinds: cython.int, origins: c.Bitboard
) -> cython.int:
    """Lists the NOISY or QUIET moves, or both, of the units on `origins`, and returns the count."""
    origins &= pos.colours[pos.turn]
    wanted: c.Bitboard = pos.colours[pos.turn ^ 1] if kinds & c.NOISY else 0
    wanted |= ~c.occupied(pos) if kinds & c.QUIET else 0
    allowed = _check_mask(pos)
    pawns = origins & pos.slots[c.PAWN]
    count: cython.int = 0
    if pawns:
        count = _add_pawns(pos, moves, count, kinds, pawns & ~pos.pinned, allowed)
        pinned = pawns & pos.pinned
        while pinned:
            pin_mask = _pin_mask(pos, ctz(pinned))
            count = _add_pawns(pos, moves, count, kinds, pinned & -pinned, allowed & pin_mask)
            pinned &= pinned - 1
        if pos.en_passant and kinds & c.NOISY:
            count = _add_en_passant(pos, moves, count, pawns)
    for slot in range(c.KNIGHT, c.KING):
        count = _add_officers(pos, moves, count, slot, origins, allowed & wanted)
    if origins & pos.slots[c.KING]:
        count = _add_king_steps(pos, moves, count, wanted)
        if pos.castling and kinds & c.QUIET and not pos.checkers:
            count = _add_castling(pos, moves, count)
    return count


def is_legal(pos: c.PositionP, move: cython.int) -> cython.bint:
    """Returns whether a move is legal. Any 16 bits are safe, even a transposition table's clash."""
    origin, target = c.origin_of(move), c.target_of(move)
    if not pos.colours[pos.turn] & c.bit(origin):
        return False
    slot = c.slot_at(pos, origin)
    if c.PAWN < slot < c.KING and not (pos.checkers | pos.pinned & c.bit(origin)):
        targets = c.attacks(pos.armies[pos.turn], slot, origin, c.occupied(pos))
        return c.type_of(move) == c.PLAIN and (targets & ~pos.colours[pos.turn]) >> target & 1
    moves = cython.declare(c.MoveList)
    count = generate(pos, moves, c.NOISY if c.is_noisy(pos, move) else c.QUIET, c.bit(origin))
    while count and moves[count - 1] != move:
        count -= 1
    return count > 0
