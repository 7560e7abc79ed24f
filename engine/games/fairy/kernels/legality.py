"""Lists the legal moves of a position whose game has not reached a goal."""

import cython

if not cython.compiled:
    from turnwire.engine.games.fairy.kernels import attacks, making, moves
    from turnwire.engine.games.fairy.kernels import layout as v
    from turnwire.engine.support.intrinsics.libc import memmove, memset


def generate(rules: v.RulesP, pos: v.PositionP, found: v.MoveListP) -> None:
    found.count, found.is_full = 0, False
    moves.add_candidates(rules, pos, found)
    _keep_safe(rules, pos, found)
    if rules.has.must_capture or rules.has.must_drop:
        _keep_compulsory(rules, pos, found)
    if rules.has.pass_on_stalemate and not found.count:
        _add_pass(rules, pos, found)
    plain = found.count
    if rules.has.seirawan_gating:
        for index in range(plain):
            _add_gating(rules, pos, found.moves[index], found)
    if rules.has.wall_zone:
        for index in range(plain):
            _add_walls(rules, pos, found.moves[index], found)
        found.count -= plain
        memmove(found.moves, cython.address(found.moves[plain]), found.count * cython.sizeof(plain))


def is_capture(pos: v.PositionP, move: cython.int) -> bool:
    return bool(move & v.EN_PASSANT) or v.belongs(pos.at.board[v.target_of(move)], 1 - pos.at.side)


def _keep_safe(rules: v.RulesP, pos: v.PositionP, found: v.MoveListP) -> None:
    """Removes the moves that break a rule of check. Only those that might are tried."""
    king = pos.kings[pos.at.side]
    tries_all: cython.bint = rules.has.extinction_pseudo_royal or rules.has.sittuyin_promotion
    tries_all = tries_all or not rules.has.checking or (king == v.NOWHERE and rules.has.piece_drops)
    marks: list[int] = cython.declare("unsigned char[256]")
    memset(marks, 0, 256)
    is_exposed: cython.bint = pos.in_check or pos.facings > 0
    is_exposed = is_exposed or (rules.has.flying_general and attacks.kings_face(pos))
    if king != v.NOWHERE:
        attacks.mark_lines(rules, pos, marks)
        marks[king] = True
    kept: cython.int = 0
    for index in range(found.count):
        move = found.moves[index]
        is_safe: cython.bint = not is_exposed
        if tries_all or move & ~v.SPELT or marks[v.origin_of(move)] or marks[v.target_of(move)]:
            is_safe = _is_safe(rules, pos, move)
        found.moves[kept] = move
        kept += is_safe
    found.count = kept


def _is_safe(rules: v.RulesP, pos: v.PositionP, move: cython.int) -> bool:
    side, origin, target = pos.at.side, v.origin_of(move), v.target_of(move)
    if pos.facings and v.is_pass(move):  # This accepts bikjang, which ends the game.
        return True
    if move & v.CASTLING and not _may_castle(rules, pos, making.wing_of(pos, move)):
        return False
    if rules.has.makpong_rule and origin == pos.kings[side] and _breaks_makpong(rules, pos, target):
        return False
    if v.letter_of(move) == v.TURN_UP:  # A new crown prince does not relieve a king in check.
        move = v.new_move(origin, target, 0)
    child = cython.declare(v.Position)
    after = cython.address(child)
    making.make(rules, pos, move, after)
    if rules.has.extinction_pseudo_royal and child.captured:
        if child.counts[v.KING + side] < pos.counts[v.KING + side]:
            return False
        if rules.has.blast_on_capture and not child.counts[v.KING + 1 - side]:
            return True
    is_promotion: cython.bint = (
        rules.has.sittuyin_promotion and v.letter_of(move) and not v.is_drop(move)
    )
    if (is_promotion or not rules.has.checking) and attacks.is_checked(rules, after, 1 - side):
        return False
    if is_promotion and _threatens(rules, after, target):
        return False
    return not (_is_exposed(rules, after, side) or (pos.facings and attacks.kings_face(after)))


def _is_exposed(rules: v.RulesP, pos: v.PositionP, side: cython.int) -> bool:
    if rules.has.flying_general and attacks.kings_face(pos):
        return True
    return attacks.is_checked(rules, pos, side) or attacks.is_endangered(rules, pos, side)


def _may_castle(rules: v.RulesP, pos: v.PositionP, wing: cython.int) -> bool:
    """Tells whether the king is safe where it stands, and on its way."""
    side = pos.at.side
    square: cython.int = pos.castlers[side]
    king, target = pos.at.board[square], making.castled_king(rules, side, wing)
    step = 1 if target > square else -1
    if rules.pieces[king].is_king:
        while square != target and not attacks.is_attacked(rules, pos, square, side):
            square += step
        return not attacks.is_attacked(rules, pos, square, side)
    if not attacks.is_royal(rules, pos, king):
        return True
    trial = cython.declare(v.Position, pos[0])
    while not attacks.is_endangered(rules, cython.address(trial), side):
        if target in (square, square + step):
            return True
        trial.at.board[square] = v.EMPTY if square == pos.castlers[side] else pos.at.board[square]
        square += step
        trial.at.board[square] = king
    return False


def _breaks_makpong(rules: v.RulesP, pos: v.PositionP, target: cython.int) -> bool:
    """Tells whether the king is in check from a piece other than the one that it would take."""
    side = pos.at.side
    for index in range(rules.square_count if pos.in_check else 0):
        origin = rules.squares[index]
        if origin != target and attacks.attacks(rules, pos, origin, pos.kings[side], side):
            return True
    return False


def _threatens(rules: v.RulesP, pos: v.PositionP, origin: cython.int) -> bool:
    """Tells whether a piece attacks a neighbour of the side to move."""
    side = pos.at.side
    for index in range(8):
        near = origin + v.direction(index)
        if v.belongs(v.piece_at(pos, near), side) and attacks.attacks(
            rules, pos, origin, near, side
        ):
            return True
    return False


def _keep_compulsory(rules: v.RulesP, pos: v.PositionP, found: v.MoveListP) -> None:
    """Keeps only the captures, or only the drops, if there are any."""
    kept: cython.int = 0
    for index in range(found.count):
        move = found.moves[index]
        if v.is_drop(move) if rules.has.must_drop else is_capture(pos, move):
            found.moves[kept] = move
            kept += 1
    found.count = kept or found.count


def _add_pass(rules: v.RulesP, pos: v.PositionP, found: v.MoveListP) -> None:
    """Adds a pass, which is written as a move on the spot by the first of the mover's pieces."""
    for index in range(rules.square_count):
        square = rules.squares[index]
        if v.belongs(pos.at.board[square], pos.at.side):
            v.add(found, v.new_move(square, square, 0))
            return


def _add_gating(rules: v.RulesP, pos: v.PositionP, move: cython.int, found: v.MoveListP) -> None:
    """Adds the forms of a move that bring a piece from the hand to a square that it leaves."""
    side, origin = pos.at.side, v.origin_of(move)
    if not move & v.CASTLING:
        _add_gated(rules, pos, move, found)
        return
    wing = making.wing_of(pos, move)
    king_to, rook_to = (
        making.castled_king(rules, side, wing),
        making.castled_rook(rules, side, wing),
    )
    rook = pos.at.rooks[side][wing]
    if origin not in (king_to, rook_to):
        _add_gated(rules, pos, move, found)
    if rook not in (king_to, rook_to):
        _add_gated(rules, pos, v.new_move(rook, origin, 0) | v.CASTLING, found)


def _add_gated(rules: v.RulesP, pos: v.PositionP, move: cython.int, found: v.MoveListP) -> None:
    gate = v.origin_of(move)
    if v.is_drop(move) or not v.is_gate(rules, pos, gate):
        return
    for index in range(rules.kind_count):
        piece = rules.kinds[index] + pos.at.side
        if pos.at.hands[piece] and rules.zones[rules.pieces[piece].drops][gate]:
            v.add(found, move | v.new_move(0, 0, piece >> 1))


def _add_walls(rules: v.RulesP, pos: v.PositionP, move: cython.int, found: v.MoveListP) -> None:
    """Adds a move once for each square that it may then block."""
    if rules.has.wall_is_trail:
        v.add(found, v.with_wall(move, v.origin_of(move)))
        return
    child = cython.declare(v.Position)
    making.make(rules, pos, move, cython.address(child))
    if rules.has.wall_is_arrow:
        for index in range(8):
            square = v.target_of(move) + v.direction(index)
            while not v.piece_at(cython.address(child), square):
                v.add(found, v.with_wall(move, square))
                square += v.direction(index)
        return
    for index in range(rules.square_count):
        square = rules.squares[index]
        if not child.at.board[square] and rules.zones[rules.has.wall_zone][square]:
            v.add(found, v.with_wall(move, square))
