"""Lists the moves that the pieces could make, before any rule about check or compulsion."""

import cython

if not cython.compiled:
    from turnwire.engine.games.fairy.kernels import layout as v
    from turnwire.engine.games.fairy.kernels import making
    from turnwire.engine.support.intrinsics.libc import memset


def add_candidates(rules: v.RulesP, pos: v.PositionP, found: v.MoveListP) -> None:
    side = pos.at.side
    for index in range(rules.square_count):
        if v.belongs(pos.at.board[rules.squares[index]], side):
            add_steps(rules, pos, rules.squares[index], found)
    for wing in range(2):
        if pos.at.rooks[side][wing] != v.NOWHERE:
            _add_castling(rules, pos, wing, found)
    if rules.has.piece_drops:
        for index in range(rules.kind_count):
            if pos.at.hands[rules.kinds[index] + side] or rules.has.free_drops:
                _add_drops(rules, pos, rules.kinds[index] + side, found)
    if rules.has.may_pass and pos.kings[side] != v.NOWHERE:
        v.add(found, v.new_move(pos.kings[side], pos.kings[side], 0))


def add_steps(rules: v.RulesP, pos: v.PositionP, origin: cython.int, found: v.MoveListP) -> None:
    """Adds the moves of one piece on the board."""
    piece = pos.at.board[origin]
    mover = cython.address(rules.pieces[piece])
    last: cython.int = v.NOWHERE  # Two movements of one piece may reach the same square.
    for index in range(mover.first_reach, mover.end_reach):
        reach = cython.address(rules.reaches[index])
        target = origin + reach.delta
        if target == last or not v.is_open(rules, pos, origin, reach):
            continue
        met, move = pos.at.board[target], v.new_move(origin, target, 0)
        if met:
            if not reach.captures or not v.belongs(met, 1 - pos.at.side):
                continue
            if v.spares(rules, piece, met):
                continue
        elif not reach.moves:
            if target != pos.passed or not mover.is_pawn:
                continue
            move |= v.EN_PASSANT
        elif reach.needs_gate and (
            not v.is_gate(rules, pos, origin) or (mover.is_king and pos.in_check)
        ):
            continue
        last = target
        _add_arrivals(rules, pos, move, found)
    if mover.is_pawn and rules.has.sittuyin_promotion:
        _add_sittuyin_promotions(rules, pos, origin, found)


def _add_arrivals(rules: v.RulesP, pos: v.PositionP, move: cython.int, found: v.MoveListP) -> None:
    """Adds a move once for each piece that may arrive: the mover itself, or what it becomes."""
    origin, target = v.origin_of(move), v.target_of(move)
    piece = pos.at.board[origin]
    mover = cython.address(rules.pieces[piece])
    may_stay: cython.bint = rules.zones[mover.rests][target]
    is_far: cython.bint = rules.zones[mover.promotes][target]
    if mover.is_pawn and is_far and not rules.has.sittuyin_promotion:
        _add_promotions(rules, pos, move, found)
        may_stay &= not rules.has.mandatory_pawn_promotion
    may_turn: cython.bint = mover.turns_to and (is_far or rules.zones[mover.promotes][origin])
    if may_turn and (pos.at.board[target] or not rules.has.piece_promotion_on_capture):
        sign = v.TURN_UP if mover.turns_to > piece else v.TURN_DOWN
        v.add(found, v.new_move(origin, target, sign))
        may_stay &= not rules.has.mandatory_piece_promotion
    if may_stay:
        v.add(found, move)


def _add_promotions(
    rules: v.RulesP, pos: v.PositionP, move: cython.int, found: v.MoveListP
) -> None:
    for index in range(rules.kind_count):
        piece = rules.kinds[index] + pos.at.side
        if rules.pieces[piece].is_promotion and pos.counts[piece] < rules.pieces[piece].most:
            v.add(found, move | v.new_move(0, 0, piece >> 1))


def _add_sittuyin_promotions(
    rules: v.RulesP, pos: v.PositionP, origin: cython.int, found: v.MoveListP
) -> None:
    """Adds a pawn's promotions, in place or with a diagonal step. The last pawn needs no zone."""
    pawn = pos.at.board[origin]
    if pos.counts[pawn] > 1 and not rules.zones[rules.pieces[pawn].promotes][origin]:
        return
    _add_promotions(rules, pos, v.new_move(origin, origin, 0), found)
    for index in range(8):
        target = origin + v.direction(index)
        if not v.piece_at(pos, target) and v.shade_of(target) == v.shade_of(origin):
            _add_promotions(rules, pos, v.new_move(origin, target, 0), found)


def _add_drops(rules: v.RulesP, pos: v.PositionP, piece: cython.int, found: v.MoveListP) -> None:
    dropped = cython.address(rules.pieces[piece])
    is_stone: cython.bint = rules.has.flips_neighbours or rules.has.flips_enclosed
    parts_bishops: cython.bint = rules.has.drop_opposite_colored_bishop
    on_file: list[int] = cython.declare("unsigned char[24]")
    memset(on_file, 0, v.STRIDE)
    for index in range(rules.square_count if dropped.most_on_file else 0):
        on_file[rules.squares[index] % v.STRIDE] += pos.at.board[rules.squares[index]] == piece
    for index in range(rules.square_count):
        target = rules.squares[index]
        if pos.at.board[target] or not rules.zones[dropped.drops][target]:
            continue
        if dropped.most_on_file and on_file[target % v.STRIDE] >= dropped.most_on_file:
            continue
        if is_stone and not _suits_stone(rules, pos, target):
            continue
        if parts_bishops and not _leaves_bishops_room(rules, pos, piece, target):
            continue
        v.add(found, v.new_move(v.HAND, target, piece >> 1))
        if rules.has.drop_promoted and dropped.turns_to:
            v.add(found, v.new_move(v.HAND_PROMOTED, target, piece >> 1))


def _suits_stone(rules: v.RulesP, pos: v.PositionP, square: cython.int) -> bool:
    """Tells whether a new stone would join its own side, or enclose some of the other."""
    for index in range(rules.square_count if rules.has.opening_zone else 0):
        other = rules.squares[index]
        if rules.zones[rules.has.opening_zone][other] and not pos.at.board[other]:
            return bool(rules.zones[rules.has.opening_zone][square])
    for index in range(8):
        if rules.has.flips_enclosed:
            if making.enclosed(pos, square, v.direction(index)):
                return True
        elif v.belongs(v.piece_at(pos, square + v.direction(index)), pos.at.side):
            return True
    return False


def _leaves_bishops_room(
    rules: v.RulesP, pos: v.PositionP, piece: cython.int, target: cython.int
) -> bool:
    """Tells whether the mover's bishops can still be shared between the shades after a drop."""
    bishop = v.BISHOP + pos.at.side
    total = pos.counts[bishop] + pos.at.hands[bishop]
    placed: list[int] = cython.declare("int[2]", [0, 0])
    free: list[int] = cython.declare("int[2]", [0, 0])
    for index in range(rules.square_count):
        square = rules.squares[index]
        placed[v.shade_of(square)] += pos.at.board[square] == bishop
        if rules.zones[rules.pieces[bishop].drops][square] and square != target:
            free[v.shade_of(square)] += not pos.at.board[square]
    if piece == bishop:
        return placed[v.shade_of(target)] < (total + 1) // 2
    return min(placed[0] + free[0], placed[1] + free[1]) >= total // 2


def _add_castling(rules: v.RulesP, pos: v.PositionP, wing: cython.int, found: v.MoveListP) -> None:
    side = pos.at.side
    king: cython.int = pos.castlers[side]
    rook: cython.int = pos.at.rooks[side][wing]
    king_to, rook_to = (
        making.castled_king(rules, side, wing),
        making.castled_rook(rules, side, wing),
    )
    for square in range(min(king, rook, king_to, rook_to), max(king, rook, king_to, rook_to) + 1):
        if pos.at.board[square] and square != king and square != rook:
            return
    v.add(found, v.new_move(king, rook if pos.is_shuffled else king_to, 0) | v.CASTLING)
