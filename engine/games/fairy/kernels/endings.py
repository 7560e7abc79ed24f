# mypy: warn-return-any=False
"""Finds the endings that a position shows by itself. A value is 1 if the side to move has won."""

import cython

if not cython.compiled:
    from turnwire.engine.games.fairy.kernels import attacks, legality
    from turnwire.engine.games.fairy.kernels import layout as v


def goal_value(rules: v.RulesP, pos: v.PositionP) -> cython.int:
    """Returns the value of an ending by a rule of the variant's own, or else `ONGOING`."""
    value = _extinction_value(rules, pos)
    if value == v.ONGOING and rules.has.has_flags:
        value = _flag_value(rules, pos)
    if value != v.ONGOING:
        return value
    if rules.has.check_counting and not pos.at.checks[1 - pos.at.side]:
        return -1
    if (
        pos.passes > 1
        or pos.facings > 1
        or (rules.has.adjudicate_full_board and _is_full(rules, pos))
    ):
        return 0
    return v.ONGOING


def _extinction_value(rules: v.RulesP, pos: v.PositionP) -> cython.int:
    value = rules.has.extinction_value
    if value == v.ONGOING or (rules.has.extinction_pseudo_royal and not rules.has.blast_on_capture):
        return v.ONGOING
    if _is_extinct(rules, pos, 1 - pos.at.side):
        return -value
    return value if _is_extinct(rules, pos, pos.at.side) else v.ONGOING


def _is_extinct(rules: v.RulesP, pos: v.PositionP, side: cython.int) -> bool:
    most = rules.has.extinction_piece_count
    if rules.has.extinction_of_all:
        # In shatranj, a bared king may first answer by baring the other.
        needed: cython.int = rules.has.extinction_opponent_piece_count
        needed += rules.has.extinction_claim and side == pos.at.side
        return pos.totals[side] <= most and pos.totals[1 - side] >= needed
    for index in range(rules.kind_count):
        piece = rules.kinds[index] + side
        if rules.pieces[piece].is_vital and pos.counts[piece] + pos.at.hands[piece] <= most:
            return True
    return False


def _flag_value(rules: v.RulesP, pos: v.PositionP) -> cython.int:
    """Judges a race to a goal. Under `flag_move`, the other side has one move to answer."""
    side = pos.at.side
    is_there, other_is_there = _has_flag(rules, pos, side), _has_flag(rules, pos, 1 - side)
    is_race_of_kings: cython.bint = rules.has.flag_move and pos.kings[side] != v.NOWHERE
    if is_there and (rules.has.flag_move or rules.has.flag_piece_safe):
        is_level: cython.bint = rules.has.flag_piece_safe or (is_race_of_kings and side == 0)
        return 0 if is_level and other_is_there else 1
    if other_is_there and is_race_of_kings:
        return v.ONGOING if side == 1 and _can_level_race(rules, pos) else -1
    return -1 if other_is_there and not rules.has.flag_move else v.ONGOING


def _has_flag(rules: v.RulesP, pos: v.PositionP, side: cython.int) -> bool:
    for index in range(rules.square_count):
        square = rules.squares[index]
        piece = pos.at.board[square]
        if v.belongs(piece, side) and rules.zones[rules.pieces[piece].goal][square]:
            return not (rules.has.flag_piece_safe and attacks.is_attacked(rules, pos, square, side))
    return False


def _can_level_race(rules: v.RulesP, pos: v.PositionP) -> bool:
    found = cython.declare(v.MoveList)
    legality.generate(rules, pos, cython.address(found))
    for index in range(found.count):
        mover = pos.at.board[v.origin_of(found.moves[index])]
        if rules.zones[rules.pieces[mover].goal][v.target_of(found.moves[index])]:
            return True
    return False


def _is_full(rules: v.RulesP, pos: v.PositionP) -> bool:
    empty: cython.int = 0
    for index in range(rules.square_count):
        empty += not pos.at.board[rules.squares[index]]
    return not empty


def lacks_material(rules: v.RulesP, pos: v.PositionP, side: cython.int) -> bool:
    """Tells whether a side seems unable to mate. `WinningMaterial` has the last word."""
    if _has_major_piece(rules, pos, side) or v.hand_size(rules, pos, side):
        return False
    shades: cython.int = 0  # a bit for each shade that has a colour-bound piece of either side
    bound: cython.int = 0
    roaming: cython.int = 0
    own_bound: cython.bint = False
    own_roaming: cython.bint = False
    for index in range(rules.square_count):
        square = rules.squares[index]
        piece = pos.at.board[square]
        kind, is_own = cython.address(rules.pieces[piece]), v.belongs(piece, side)
        is_confined = rules.pieces[piece & ~1 | side].is_confined
        if not piece or kind.is_king or (is_own and is_confined):
            continue
        if kind.is_colour_bound and not is_confined:
            bound, shades = bound + 1, shades | 1 << v.shade_of(square)
            own_bound |= is_own
        else:
            roaming += 1
            own_roaming |= is_own
    if rules.has.minor_pieces_can_win:
        return not (own_bound or own_roaming)
    # A minor piece mates only with the help of another, which may be an enemy in the king's way.
    return not ((own_bound and (shades == 3 or roaming)) or (own_roaming and bound + roaming > 1))


def _has_major_piece(rules: v.RulesP, pos: v.PositionP, side: cython.int) -> bool:
    """Tells whether a side has a piece that wins by itself, or a pawn that can become one."""
    has_pawn: cython.bint = False
    can_promote: cython.bint = False
    for index in range(rules.kind_count):
        piece = rules.kinds[index] + side
        kind = cython.address(rules.pieces[piece])
        is_major: cython.bint = kind.is_major and not (kind.is_king or kind.is_confined)
        if pos.counts[piece] and (is_major or kind.goal):
            return True
        has_pawn |= kind.is_pawn and pos.counts[piece] > 0
        can_promote |= is_major and kind.is_promotion
    return bool(has_pawn and can_promote)
