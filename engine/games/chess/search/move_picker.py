"""Hands out moves, the most promising first, and generates them only as they are needed.

The stages are the transposition table's move, good captures, the killer, quiet moves and losing
captures.
"""

import cython

if not cython.compiled:
    from turnwire.engine.games.chess import layout as c
    from turnwire.engine.games.chess.moves import generate, is_legal
    from turnwire.engine.games.chess.search import state as s
    from turnwire.engine.games.chess.search.see import capture_value, see_ge
    from turnwire.engine.support.intrinsics.bits import ctz


def map_threats(frame: s.FrameP) -> cython.void:
    """Fills `frame.threats` with the squares that the opponent attacks."""
    pos = cython.address(frame.pos)
    them = pos.turn ^ 1
    army = pos.armies[them]
    seen = c.pawn_cover(army, them, c.units(pos, them, c.PAWN))
    frame.threats[0] = seen
    for slot in range(c.KNIGHT, c.KING):
        movers = c.units(pos, them, slot)
        while movers:
            seen |= c.attacks(army, slot, ctz(movers), c.occupied(pos))
            movers &= movers - 1
        frame.threats[max(1, slot - 1)] = seen
    frame.threats[3] |= army.reach[c.KING][c.king_of(pos, them)]


def init_picker(
    picker: s.PickerP, first: cython.int, good_captures_only: cython.bint
) -> cython.void:
    picker.stage, picker.first = s.TABLE_MOVE, first
    picker.skip_quiets = picker.skip_losing = good_captures_only
    picker.threshold = s.NO_SCORE
    picker.next = picker.count = picker.losing = 0


def _rank_noisy(thread: s.ThreadP, frame: s.FrameP, picker: s.PickerP) -> cython.void:
    pos = cython.address(frame.pos)
    moves = cython.declare(c.MoveList)
    picker.count = generate(pos, moves, c.NOISY, c.EVERYWHERE)
    for index in range(picker.count):
        move = moves[index]
        rank = 8 * capture_value(pos, move) + s.noisy_entry(thread, frame, move)[0] // 8
        picker.ranked[index] = (rank - 16 * c.slot_at(pos, c.origin_of(move))) * 0x8000 + move


def _rank_quiets(thread: s.ThreadP, frame: s.FrameP, picker: s.PickerP) -> cython.void:
    """Ranks quiet moves by history, by fleeing or meeting a cheaper attacker, and by checks."""
    pos = cython.address(frame.pos)
    moves = cython.declare(c.MoveList)
    threatened = cython.declare("unsigned long long[6]")
    checks = cython.declare("unsigned long long[6]")
    threatened[c.PAWN] = threatened[c.KING] = checks[c.PAWN] = checks[c.KING] = 0
    king = c.king_of(pos, pos.turn ^ 1)
    for slot in range(c.KNIGHT, c.KING):
        threatened[slot] = frame.threats[max(0, slot - c.BISHOP)]
        checks[slot] = c.attacks(pos.armies[pos.turn], slot, king, c.occupied(pos))
        checks[slot] &= ~frame.threats[3]
    for index in range(generate(pos, moves, c.QUIET, c.EVERYWHERE)):
        move = moves[index]
        origin, target = c.origin_of(move), c.target_of(move)
        slot = c.slot_at(pos, origin)
        escape: cython.int = (threatened[slot] >> origin & 1) - (threatened[slot] >> target & 1)
        rank: cython.int = s.history_of(thread, frame, move) // 4 + 1000 * (slot + 1) * escape
        rank += 2000 * (checks[slot] >> target & 1)
        picker.ranked[picker.count] = rank * 0x8000 + move
        picker.count += 1


def _take_best(picker: s.PickerP) -> cython.int:
    best = picker.ranked[picker.next]
    picker.next += 1
    for index in range(picker.next, picker.count):  # branches here would mispredict
        other = picker.ranked[index]
        picker.ranked[index] = min(best, other)
        best = max(best, other)
    return best & 0x7FFF


def _next_good_capture(thread: s.ThreadP, frame: s.FrameP, picker: s.PickerP) -> cython.int:
    while picker.next < picker.count:
        move = _take_best(picker)
        if move == picker.first:
            continue
        threshold = picker.threshold
        if threshold == s.NO_SCORE:
            threshold = -30 - s.noisy_entry(thread, frame, move)[0] // 128
        if see_ge(cython.address(frame.pos), move, threshold):
            return move
        picker.ranked[picker.losing] = move
        picker.losing += 1
    return 0


def next_move(thread: s.ThreadP, frame: s.FrameP, picker: s.PickerP) -> cython.int:
    """Returns the next legal move, or 0 if there are no more."""
    pos = cython.address(frame.pos)
    if picker.stage == s.TABLE_MOVE:
        picker.stage = s.RANK_CAPTURES
        wanted: cython.bint = picker.first != 0 and (
            not picker.skip_quiets or c.is_noisy(pos, picker.first)
        )
        if wanted and is_legal(pos, picker.first):
            return picker.first
    if picker.stage == s.RANK_CAPTURES:
        picker.stage = s.GOOD_CAPTURES
        _rank_noisy(thread, frame, picker)
    if picker.stage == s.GOOD_CAPTURES:
        move = _next_good_capture(thread, frame, picker)
        if move:
            return move
        picker.stage = s.RANK_QUIETS
        picker.killer = move = frame.killer
        wanted = move != 0 and move != picker.first and not picker.skip_quiets
        if wanted and not c.is_noisy(pos, move) and is_legal(pos, move):
            return move
    if picker.stage == s.RANK_QUIETS:
        picker.stage = s.QUIETS
        if not picker.skip_quiets:
            _rank_quiets(thread, frame, picker)
    if picker.stage == s.QUIETS:
        while picker.next < picker.count and not picker.skip_quiets:
            move = _take_best(picker)
            if move != picker.first and move != picker.killer:
                return move
        picker.stage, picker.next = s.LOSING_CAPTURES, 0
    if picker.skip_losing or picker.next == picker.losing:
        return 0
    picker.next += 1
    return picker.ranked[picker.next - 1]
