# mypy: warn-return-any=False
"""Makes moves by copy-make, and maintains a position's Zobrist keys, checks and pins.

Checks and pins come from each attacker's own path, not from lines through the king. So a Hunter
ignores the square that it skips, and one unit may be pinned twice or block two checks.
"""

import cython

if not cython.compiled:
    from turnwire.engine.games.chess import layout as c
    from turnwire.engine.games.chess.attacks import splitmix
    from turnwire.engine.support.intrinsics.bits import ctz, popcount

_PIECE_KEYS = cython.declare("unsigned long long[13][64]")  # zero for EMPTY
_EP_KEYS = cython.declare("unsigned long long[64]")
_CASTLING_KEYS = cython.declare("unsigned long long[16]")
_TURN_KEY = cython.declare(c.Key, splitmix(0))


@cython.cfunc
def _fill_tables() -> cython.void:
    for square in range(64):
        _EP_KEYS[square] = splitmix(1000 + square)
        for piece in range(c.EMPTY):
            _PIECE_KEYS[piece][square] = splitmix(1 + 64 * piece + square)
    for rights in range(16):
        _CASTLING_KEYS[rights] = splitmix(2000 + rights)


_fill_tables()


def is_attacked(
    pos: c.PositionP, square: cython.int, by: cython.int, blockers: c.Bitboard
) -> cython.bint:
    """Returns whether a square is attacked by a unit of colour `by` that is among `blockers`."""
    army = pos.armies[by]
    close = army.pawn_attackers[by][square] & pos.slots[c.PAWN]
    if (close | army.reach[c.KING][square] & pos.slots[c.KING]) & pos.colours[by] & blockers:
        return True
    attackers = c.pseudo_attackers(pos, by, square) & blockers
    while attackers:
        if not c.path(pos, ctz(attackers), square) & blockers:
            return True
        attackers &= attackers - 1
    return False


def spares_king(
    pos: c.PositionP, origin: cython.int, target: cython.int, victim: cython.int
) -> cython.bint:
    """Returns whether the king is safe after a pawn steps to `target` and `victim` is removed."""
    blockers = c.occupied(pos) & ~c.bit(origin) & ~c.bit(victim) | c.bit(target)
    return not is_attacked(pos, c.king_of(pos, pos.turn), pos.turn ^ 1, blockers)


def _toggle(pos: c.PositionP, piece: cython.int, square: cython.int) -> cython.void:
    """Adds or removes a piece in the bitboards and keys, but not in `squares`."""
    key = _PIECE_KEYS[piece][square]
    pos.slots[piece >> 1] ^= c.bit(square)
    pos.colours[piece & 1] ^= c.bit(square)
    pos.key ^= key
    pos.part_keys[c.PAWN_PART if piece >> 1 == c.PAWN else piece & 1] ^= key


def _lift(pos: c.PositionP, square: cython.int) -> cython.void:
    _toggle(pos, pos.squares[square], square)
    pos.squares[square] = c.EMPTY


def _put(pos: c.PositionP, piece: cython.int, square: cython.int) -> cython.void:
    _toggle(pos, piece, square)
    pos.squares[square] = piece


def _find_checks_and_pins(pos: c.PositionP) -> cython.void:
    us, them = pos.turn, pos.turn ^ 1
    king = c.king_of(pos, us)
    pos.checkers = pos.armies[them].pawn_attackers[them][king] & c.units(pos, them, c.PAWN)
    pos.pinned = pos.pinners = 0
    attackers = c.pseudo_attackers(pos, them, king)
    while attackers:
        shields = c.path(pos, ctz(attackers), king) & c.occupied(pos)
        if not shields:
            pos.checkers |= attackers & -attackers
        elif not shields & (shields - 1 | pos.colours[them]):
            pos.pinned |= shields
            pos.pinners |= attackers & -attackers
        attackers &= attackers - 1


def _set_en_passant(pos: c.PositionP) -> cython.void:
    """Makes the en passant square part of the position, if it changes the legal moves.

    For a Fairy or a Guard it can also change them by forbidding a step that would be legal.
    """
    army = pos.armies[pos.turn]
    takers = army.pawn_attackers[pos.turn][pos.ep_square] & c.units(pos, pos.turn, c.PAWN)
    while takers:
        origin = ctz(takers)
        if spares_king(pos, origin, pos.ep_square, pos.ep_pawn) or (
            army.race != c.HUMAN and spares_king(pos, origin, pos.ep_square, origin)
        ):
            pos.en_passant = pos.ep_square
            pos.key ^= _en_passant_key(pos)
            return
        takers &= takers - 1


def _en_passant_key(pos: c.PositionP) -> c.Key:
    return _EP_KEYS[pos.ep_square] ^ _EP_KEYS[pos.ep_pawn]


def init_position(pos: c.PositionP) -> cython.void:
    """Computes the bitboards, keys, checks and pins of a zeroed position, from its FEN fields."""
    rules = 3 * pos.armies[c.WHITE].race + pos.armies[c.BLACK].race
    salt = splitmix(3000 + 4 * rules + 2 * pos.stalemate_loses + pos.promotes_to_captured)
    pos.key = salt ^ _CASTLING_KEYS[pos.castling] ^ (_TURN_KEY if pos.turn else 0)
    pos.part_keys[c.PAWN_PART] = salt
    for right in range(4 if pos.shuffled else 0):
        pos.key ^= splitmix(4000 + 64 * right + pos.rooks[right])
    for square in range(64):
        if pos.squares[square] != c.EMPTY:
            _toggle(pos, pos.squares[square], square)
    if popcount(pos.slots[c.KING]) == 2:
        _find_checks_and_pins(pos)
        if pos.ep_square:
            _set_en_passant(pos)


def key_after(pos: c.PositionP, move: cython.int) -> c.Key:
    """Returns the key after a move, ignoring special moves. That is good enough for a prefetch."""
    origin, target = c.origin_of(move), c.target_of(move)
    moved = _PIECE_KEYS[pos.squares[origin]][origin] ^ _PIECE_KEYS[pos.squares[origin]][target]
    return pos.key ^ _TURN_KEY ^ moved ^ _PIECE_KEYS[pos.squares[target]][target]


def _pass_turn(pos: c.PositionP, child: c.PositionP) -> cython.void:
    child[0] = pos[0]
    child.key ^= _TURN_KEY ^ (_en_passant_key(pos) if pos.en_passant else 0)
    child.ep_square = child.ep_pawn = child.en_passant = 0
    child.turn = pos.turn ^ 1
    child.number += pos.turn
    child.clock += 1


def _update_castling(
    pos: c.PositionP, origin: cython.int, target: cython.int, child: c.PositionP
) -> cython.void:
    lost: cython.int = 3 << 2 * pos.turn if c.slot_at(pos, origin) == c.KING else 0
    for right in range(4):
        if pos.rooks[right] == origin or pos.rooks[right] == target:
            lost |= 1 << right
    child.castling &= ~lost
    child.key ^= _CASTLING_KEYS[pos.castling] ^ _CASTLING_KEYS[child.castling]


def _castle(
    pos: c.PositionP, origin: cython.int, target: cython.int, child: c.PositionP
) -> cython.void:
    """Completes castling. The king is already on `target`, where in Chess960 it took its rook."""
    wing: cython.int = target < origin
    goal: cython.int = 56 * pos.turn + (2 if wing else 6)
    _lift(child, target)
    if not pos.shuffled:
        _lift(child, pos.rooks[2 * pos.turn + wing])
    _put(child, 2 * c.KING + pos.turn, goal)
    _put(child, 2 * c.ROOK + pos.turn, goal + (1 if wing else -1))
    child.clock = pos.clock + 1


def make(pos: c.PositionP, move: cython.int, child: c.PositionP) -> cython.void:
    """Writes the position after a legal move to `child`."""
    origin, target, move_type = c.origin_of(move), c.target_of(move), c.type_of(move)
    piece: cython.int = pos.squares[origin]
    _pass_turn(pos, child)
    _lift(child, origin)
    if piece >> 1 == c.PAWN:
        child.clock = 0
    if pos.squares[target] != c.EMPTY:
        _lift(child, target)
        child.clock = 0
    _put(child, piece + 2 * max(0, move_type - c.EN_PASSANT), target)
    if pos.castling and (c.bit(origin) | c.bit(target)) & (c.RANK_1 | c.home_rank(c.BLACK, 0)):
        _update_castling(pos, origin, target, child)
    if move_type == c.DOUBLE_STEP:
        child.ep_square, child.ep_pawn = (origin + target) // 2, target
        _set_en_passant(child)
    elif move_type == c.CASTLING:
        _castle(pos, origin, target, child)
    elif move_type == c.EN_PASSANT:
        _lift(child, pos.ep_pawn)
    _find_checks_and_pins(child)


def make_null(pos: c.PositionP, child: c.PositionP) -> cython.void:
    """Passes the turn. The mover must not be in check."""
    _pass_turn(pos, child)
    _find_checks_and_pins(child)


def is_material_draw(pos: c.PositionP) -> cython.bint:
    """Returns whether the position is drawn by insufficient material."""
    rest = c.occupied(pos) ^ pos.slots[c.KING]
    if not rest:
        return True
    if rest != pos.slots[c.KNIGHT] | pos.slots[c.BISHOP] or pos.stalemate_loses:
        return False
    for colour in range(2):
        if rest & pos.colours[colour] and pos.armies[colour].race != c.HUMAN:
            return False
    one_colour = not rest & c.DARK or not rest & ~c.DARK
    return not rest & rest - 1 or (rest == pos.slots[c.BISHOP] and one_colour)
