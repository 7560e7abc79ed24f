"""The history tables, which learn the moves that cause cutoffs and the evaluation's errors."""

import cython

if not cython.compiled:
    from turnwire.engine.games.chess import layout as c
    from turnwire.engine.games.chess.search import state as s


def _add_bonus(entry: cython.p_short, bonus: cython.int, limit: cython.int) -> cython.void:
    """Adds a bonus to an entry, scaled down as the entry nears `limit` (history gravity)."""
    entry[0] += bonus - entry[0] * abs(bonus) // limit


def bonus_for(depth: cython.int) -> cython.int:
    return min(2200, 260 * depth - 130)


def update_continuation(
    thread: s.ThreadP, frame: s.FrameP, piece_to: cython.int, bonus: cython.int
) -> cython.void:
    """Adds a bonus to a move's history as a follow-up to the moves 1, 2 and 4 plies back."""
    for step in range(3):
        earlier = (frame - (1 << step)).piece_to
        if earlier:
            _add_bonus(cython.address(thread.continuation[earlier][piece_to]), bonus, 16384)


def update_quiet(
    thread: s.ThreadP, frame: s.FrameP, move: cython.int, bonus: cython.int
) -> cython.void:
    _add_bonus(s.quiet_entry(thread, frame, move), bonus, 16384)
    update_continuation(thread, frame, s.piece_to_of(cython.address(frame.pos), move), bonus)


def learn_from_cutoff(thread: s.ThreadP, frame: s.FrameP, node: s.NodeP) -> cython.void:
    """Rewards the move that caused a cutoff, and penalises the moves tried before it."""
    pos = cython.address(frame.pos)
    bonus = bonus_for(node.depth + (node.best > node.beta + 60) + (frame.value <= node.alpha))
    quiet: cython.bint = not c.is_noisy(pos, node.best_move)
    if quiet:
        frame.killer = node.best_move
        if node.depth > 2 or node.failed_count:
            update_quiet(thread, frame, node.best_move, bonus)
    else:
        _add_bonus(s.noisy_entry(thread, frame, node.best_move), bonus, 16384)
    for index in range(node.failed_count):
        move = node.failed[index]
        if c.is_noisy(pos, move):
            _add_bonus(s.noisy_entry(thread, frame, move), -bonus, 16384)
        elif quiet:
            update_quiet(thread, frame, move, -bonus)


def corrected(thread: s.ThreadP, frame: s.FrameP, value: cython.int) -> cython.int:
    """Applies correction history to a static value, and damps it as the fifty-move draw nears."""
    total: cython.int = s.correction_entry(thread, frame, c.PAWN_PART)[0] // 2
    for part in range(4):
        total += s.correction_entry(thread, frame, part)[0]
    value = value * (200 - min(100, frame.pos.clock)) // 200 + total // 80
    return max(1 - s.DECISIVE, min(s.DECISIVE - 1, value))


def learn_correction(
    thread: s.ThreadP, frame: s.FrameP, error: cython.int, depth: cython.int
) -> cython.void:
    bonus = max(-1024, min(1024, error * depth // 2))
    for part in range(4):
        _add_bonus(s.correction_entry(thread, frame, part), bonus, 4096)
