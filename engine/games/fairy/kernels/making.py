# mypy: warn-return-any=False
"""Makes moves. The helpers change a position while its side to move is still the mover."""

import cython

if not cython.compiled:
    from turnwire.engine.games.fairy.kernels import attacks
    from turnwire.engine.games.fairy.kernels import layout as v


def play(rules: v.RulesP, pos: v.PositionP, move: cython.int, child: v.PositionP) -> None:
    """Makes a legal move, and works out all that follows from it."""
    make(rules, pos, move, child)
    note_checks(rules, child)
    if child.in_check and child.at.checks[pos.at.side]:
        child.at.checks[pos.at.side] -= 1


def note_checks(rules: v.RulesP, pos: v.PositionP) -> None:
    pos.in_check = attacks.is_checked(rules, pos, pos.at.side)
    pos.facings = pos.facings + 1 if rules.has.bikjang_rule and attacks.kings_face(pos) else 0


def make(rules: v.RulesP, pos: v.PositionP, move: cython.int, child: v.PositionP) -> None:
    """Moves the pieces, which is enough to tell whether the move is legal."""
    child[0] = pos[0]
    child.passed, child.passer, child.at.double_step = v.NOWHERE, v.NOWHERE, 0
    child.captured = v.EMPTY
    child.last_move, child.passes = move, pos.passes + 1 if v.is_pass(move) else 0
    child.clock, child.quiet, child.ply = pos.clock + 1, pos.quiet + 1, pos.ply + 1
    if v.is_drop(move):
        _drop(rules, child, move)
    elif move & v.CASTLING:
        _castle(rules, child, move)
    elif not child.passes:
        if move & v.EN_PASSANT:
            _capture(rules, child, pos.passer)
        _step(rules, child, move)
    if rules.has.seirawan_gating:
        _gate(rules, child, move)
    if (rules.has.flips_neighbours or rules.has.flips_enclosed) and not child.passes:
        _flip(rules, child, v.target_of(move))
    if v.wall_of(move) >= 0:
        _build_wall(rules, child, v.wall_of(move))
    child.at.side ^= 1
    if not (v.is_drop(move) or move & v.CASTLING or child.captured):
        _note_double_step(rules, child, move)


def put(rules: v.RulesP, pos: v.PositionP, square: cython.int, piece: cython.int) -> None:
    pos.at.board[square] = piece
    pos.counts[rules.pieces[piece].counts_as] += 1
    pos.totals[piece & 1] += 1
    if rules.pieces[piece].is_king:
        pos.kings[piece & 1] = square


def lift(rules: v.RulesP, pos: v.PositionP, square: cython.int) -> cython.int:
    """Takes a piece off the board with its rights to castle and to gate, and returns it."""
    piece = pos.at.board[square]
    side = piece & 1
    pos.at.board[square] = v.EMPTY
    pos.counts[rules.pieces[piece].counts_as] -= 1
    pos.totals[side] -= 1
    if square == pos.kings[side]:
        pos.kings[side] = v.NOWHERE
    if square // v.STRIDE == rules.has.castling_ranks[side]:
        pos.gates[side] &= ~(1 << square % v.STRIDE)
        for wing in range(2):
            if square in (pos.castlers[side], pos.at.rooks[side][wing]):
                pos.at.rooks[side][wing] = v.NOWHERE
    return piece


def _drop(rules: v.RulesP, pos: v.PositionP, move: cython.int) -> None:
    side = pos.at.side
    piece = 2 * v.letter_of(move) + side
    pos.clock, pos.quiet = 0, 0
    if not rules.has.free_drops:
        pos.at.hands[piece] -= 1
    put(rules, pos, v.target_of(move), v.dropped_piece(move) + side)
    if rules.has.castling_dropped_piece:
        _grant_castling(rules, pos, v.target_of(move))


def _grant_castling(rules: v.RulesP, pos: v.PositionP, dropped: cython.int) -> None:
    """Lets a king and a rook castle once the second of them is dropped on its usual square."""
    side = pos.at.side
    corner = v.STRIDE * rules.has.castling_ranks[side]
    king = corner + rules.has.files // 2
    for wing in range(2):
        rook = corner if wing else corner + rules.has.files - 1
        if (
            dropped in (rook, king)
            and pos.kings[side] == king
            and pos.at.board[rook] == v.ROOK + side
        ):
            pos.castlers[side], pos.at.rooks[side][wing] = king, rook


def wing_of(pos: v.PositionP, move: cython.int) -> cython.int:
    """Returns 0 for castling on the king's side, and 1 on the queen's.

    A castling that gates on the rook's square is written as a move from the rook to the king.
    """
    king = pos.castlers[pos.at.side]
    return (v.target_of(move) if v.origin_of(move) == king else v.origin_of(move)) < king


def castled_king(rules: v.RulesP, side: cython.int, wing: cython.int) -> cython.int:
    return v.STRIDE * rules.has.castling_ranks[side] + rules.has.castling_files[wing]


def castled_rook(rules: v.RulesP, side: cython.int, wing: cython.int) -> cython.int:
    return castled_king(rules, side, wing) + (1 if wing else -1)


def _castle(rules: v.RulesP, pos: v.PositionP, move: cython.int) -> None:
    side, wing = pos.at.side, wing_of(pos, move)
    rook = lift(rules, pos, pos.at.rooks[side][wing])
    put(rules, pos, castled_king(rules, side, wing), lift(rules, pos, pos.castlers[side]))
    put(rules, pos, castled_rook(rules, side, wing), rook)


def _step(rules: v.RulesP, pos: v.PositionP, move: cython.int) -> None:
    origin, target, letter = v.origin_of(move), v.target_of(move), v.letter_of(move)
    piece = lift(rules, pos, origin)
    mover = cython.address(rules.pieces[piece])
    if pos.at.board[target]:
        _capture(rules, pos, target)
    if mover.resets_clock and origin // v.STRIDE != target // v.STRIDE:
        pos.clock = 0
    if letter >= v.TURN_UP:
        piece, pos.quiet = mover.turns_to, 0
        if not rules.pieces[piece].turns_to:
            pos.clock = 0
    elif letter and mover.is_pawn:
        piece, pos.clock, pos.quiet = 2 * letter + pos.at.side, 0, 0
        if rules.pieces[piece + v.PROMOTED].in_hand:  # It has to remember that it was a pawn.
            piece += v.PROMOTED
    put(rules, pos, target, piece)
    if pos.captured and rules.has.blast_on_capture:
        _explode(rules, pos, target)
    elif pos.captured and mover.petrifies:
        lift(rules, pos, target)
        pos.at.board[target] = v.WALL
    if rules.has.cambodian_moves and piece == v.ROOK + pos.at.side:
        _aim_at_king(rules, pos, target)


def _aim_at_king(rules: v.RulesP, pos: v.PositionP, rook: cython.int) -> None:
    """Takes a Cambodian king's leap away if an enemy rook has come to its rank or its file."""
    side = 1 - pos.at.side
    rank, file = pos.kings[side] // v.STRIDE, pos.kings[side] % v.STRIDE
    if rank == rules.has.castling_ranks[side] and (
        rank == rook // v.STRIDE or file == rook % v.STRIDE
    ):
        pos.gates[side] &= ~(1 << file)


def _capture(rules: v.RulesP, pos: v.PositionP, square: cython.int) -> None:
    pos.captured, pos.clock, pos.quiet = lift(rules, pos, square), 0, 0
    if rules.has.captures_to_hand:
        pos.at.hands[rules.pieces[pos.captured].in_hand] += 1


def _gate(rules: v.RulesP, pos: v.PositionP, move: cython.int) -> None:
    """Brings in the piece that a move gates. The gates close once no piece can come to hand."""
    side, origin = pos.at.side, v.origin_of(move)
    if v.letter_of(move) and origin // v.STRIDE == rules.has.castling_ranks[side]:
        piece = 2 * v.letter_of(move) + side
        pos.at.hands[piece] -= 1
        pos.quiet = 0
        put(rules, pos, origin, piece)
    if not rules.has.captures_to_hand and not v.hand_size(rules, pos, side):
        pos.gates[side] = 0


def _note_double_step(rules: v.RulesP, pos: v.PositionP, move: cython.int) -> None:
    origin, target = v.origin_of(move), v.target_of(move)
    piece = pos.at.board[target]
    if rules.pieces[piece].is_pawn:
        index = rules.first_with_delta[piece][v.CELLS + target - origin]
        if rules.reaches[index].is_double_step:
            offer_en_passant(rules, pos, (origin + target) // 2, target)


def offer_en_passant(
    rules: v.RulesP, pos: v.PositionP, passed: cython.int, passer: cython.int
) -> None:
    """Notes a double step for the side to move. A chess pawn's counts only if one can take it."""
    pawn = pos.at.board[passer]
    if pos.at.board[passed] or not rules.zones[rules.has.en_passant_zones[pos.at.side]][passed]:
        return
    is_beside: cython.bint = pawn ^ 1 in (v.piece_at(pos, passer - 1), v.piece_at(pos, passer + 1))
    if is_beside or not rules.pieces[pawn].is_chess_pawn:
        pos.passed, pos.passer = passed, passer
        # Fairy-Stockfish overlooks the straight double step of any other pawn in a repetition.
        if rules.pieces[pawn].is_chess_pawn or passed % v.STRIDE != passer % v.STRIDE:
            pos.at.double_step = passer


def _explode(rules: v.RulesP, pos: v.PositionP, centre: cython.int) -> None:
    if not rules.pieces[pos.at.board[centre]].survives_blasts:
        lift(rules, pos, centre)
    for index in range(8):
        piece = v.piece_at(pos, centre + v.direction(index))
        if piece > v.WALL and not (
            rules.pieces[piece].is_pawn or rules.pieces[piece].survives_blasts
        ):
            lift(rules, pos, centre + v.direction(index))


def enclosed(pos: v.PositionP, square: cython.int, step: cython.int) -> cython.int:
    """Returns how many enemy stones one of the mover's on a square encloses, in one direction."""
    count: cython.int = 0
    while v.belongs(v.piece_at(pos, square + (count + 1) * step), 1 - pos.at.side):
        count += 1
    return count if v.belongs(v.piece_at(pos, square + (count + 1) * step), pos.at.side) else 0


def _flip(rules: v.RulesP, pos: v.PositionP, square: cython.int) -> None:
    for index in range(8):
        step = v.direction(index)
        count: cython.int = v.belongs(v.piece_at(pos, square + step), 1 - pos.at.side)
        if rules.has.flips_enclosed:
            count = enclosed(pos, square, step)
        for distance in range(1, count + 1):
            flipped = square + distance * step
            put(rules, pos, flipped, lift(rules, pos, flipped) ^ 1)


def _build_wall(rules: v.RulesP, pos: v.PositionP, square: cython.int) -> None:
    if rules.has.wall_is_duck:
        for index in range(rules.square_count):
            if pos.at.board[rules.squares[index]] == v.WALL:
                pos.at.board[rules.squares[index]] = v.EMPTY
    pos.at.board[square] = v.WALL
