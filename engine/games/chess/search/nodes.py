# mypy: warn-return-any=False
"""The steps that every node takes, and the quiescence search."""

import cython

if not cython.compiled:
    from turnwire.engine.games.chess import layout as c
    from turnwire.engine.games.chess.evaluation.nnue import evaluate
    from turnwire.engine.games.chess.moves import generate
    from turnwire.engine.games.chess.position import is_material_draw, key_after, make, make_null
    from turnwire.engine.games.chess.search import state as s
    from turnwire.engine.games.chess.search.history import corrected
    from turnwire.engine.games.chess.search.move_picker import init_picker, next_move
    from turnwire.engine.games.chess.search.see import capture_value, see_ge
    from turnwire.engine.games.chess.search.transposition import tt_probe, tt_store
    from turnwire.engine.support.signal import Signal


def do_move(thread: s.ThreadP, frame: s.FrameP, move: cython.int) -> cython.void:
    """Makes a move (0 is the null move) into the next frame, counts it and checks the limits."""
    pos, child = cython.address(frame.pos), frame + 1
    frame.move = move
    if move:
        frame.piece_to, frame.quiet = s.piece_to_of(pos, move), not c.is_noisy(pos, move)
        make(pos, move, cython.address(child.pos))
    else:
        frame.piece_to = frame.quiet = 0
        make_null(pos, cython.address(child.pos))
    child.ply = frame.ply + 1
    c.prefetch(s.bucket_of(cython.address(thread.table), child.pos.key))
    for part in range(4):
        c.prefetch(s.correction_entry(thread, child, part))
    child.since_null = frame.since_null + 1 if move else 0
    child.pv_length = 0
    thread.keys[s.PAST + child.ply] = child.pos.key
    thread.seldepth = max(thread.seldepth, child.ply)
    thread.nodes += not thread.stopped  # a move may still be made on the way out
    if thread.nodes >= thread.next_poll:
        thread.next_poll = min(thread.nodes + 256, thread.node_limit)
        if thread.nodes >= thread.node_limit or cython.cast(Signal, thread.signal).expired():
            thread.stopped = True


def is_drawn(thread: s.ThreadP, frame: s.FrameP) -> cython.bint:
    """Returns whether a node is drawn. A repetition counts once in the tree, or twice before it."""
    pos = cython.address(frame.pos)
    moves = cython.declare(c.MoveList)
    if pos.clock >= 100:
        may_be_lost: cython.bint = pos.checkers != 0 or pos.stalemate_loses != 0
        return not may_be_lost or generate(pos, moves, c.NOISY | c.QUIET, c.EVERYWHERE) > 0
    seen: cython.bint = False
    for back in range(4, min(pos.clock, frame.since_null) + 1, 2):
        if thread.keys[s.PAST + frame.ply - back] == pos.key:
            if seen or back < frame.ply:
                return True
            seen = True
    return not pos.slots[c.PAWN] and is_material_draw(pos)


def static_eval(thread: s.ThreadP, frame: s.FrameP, node: s.NodeP) -> cython.void:
    """Sets a node's static values. The transposition table must already have been probed."""
    pos, probe = cython.address(frame.pos), cython.address(node.probe)
    if pos.checkers:
        node.raw = node.estimate = frame.value = s.NO_SCORE
        return
    node.raw = probe.value
    if node.raw == s.NO_SCORE:
        node.raw = evaluate(cython.address(thread.nnue), pos)
        node.raw += cython.cast(cython.longlong, pos.key * thread.noise_key) >> 62
        if not probe.bound:
            tt_store(cython.address(thread.table), frame, probe, 0, 0, node.raw, 0, 0)
    node.estimate = frame.value = corrected(thread, frame, node.raw)
    says_more = probe.bound & (s.LOWER if probe.score > frame.value else s.UPPER)
    if says_more and abs(probe.score) < s.DECISIVE:
        node.estimate = probe.score


def _is_futile(frame: s.FrameP, node: s.NodeP, move: cython.int) -> cython.bint:
    """Returns whether a capture is too late or too small to matter. A recapture never is."""
    pos = cython.address(frame.pos)
    if c.target_of(move) == c.target_of((frame - 1).move) or c.type_of(move) > c.EN_PASSANT:
        return False
    if node.tried > 2:
        return True
    futility = frame.value + node.margins.quiescent_futility
    if futility + capture_value(pos, move) <= node.alpha:
        node.best = max(node.best, futility + capture_value(pos, move))
        return True
    return futility <= node.alpha and not see_ge(pos, move, 1)


def _try_captures(thread: s.ThreadP, frame: s.FrameP, node: s.NodeP) -> cython.void:
    """Searches the good captures or, when in check, every move until one avoids mate."""
    picker = cython.declare(s.Picker)
    table = cython.address(thread.table)
    in_check: cython.bint = frame.pos.checkers != 0
    frame.threats[0] = frame.threats[1] = frame.threats[2] = 0  # too slow to compute here
    frame.threats[3] = c.EVERYWHERE if in_check else 0
    init_picker(cython.address(picker), node.probe.move, not in_check)
    picker.threshold = -node.margins.quiescent_exchange
    while node.alpha < node.beta:
        move = next_move(thread, frame, cython.address(picker))
        if not move:
            return
        node.tried += 1
        c.prefetch(s.bucket_of(table, key_after(cython.address(frame.pos), move)))
        if not in_check and _is_futile(frame, node, move):
            continue
        do_move(thread, frame, move)
        score = -quiesce(thread, frame + 1, -node.beta, -node.alpha)
        if thread.stopped:
            return
        node.best = max(node.best, score)
        if score > node.alpha:
            node.alpha, node.best_move = score, move
        if node.best > -s.DECISIVE:
            picker.skip_quiets = picker.skip_losing = True


def quiesce(thread: s.ThreadP, frame: s.FrameP, alpha: cython.int, beta: cython.int) -> cython.int:
    """Returns the value of a position once its captures have been played out."""
    node = cython.declare(s.Node)
    table, probe = cython.address(thread.table), cython.address(node.probe)
    if thread.stopped or frame.ply >= s.MAX_PLY - 1 or is_drawn(thread, frame):
        return 0
    tt_probe(table, frame, probe)
    if beta - alpha == 1 and probe.bound & (s.LOWER if probe.score >= beta else s.UPPER):
        return probe.score
    static_eval(thread, frame, cython.address(node))
    node.best = frame.ply - s.MATE if frame.pos.checkers else node.estimate
    if node.best >= beta:
        return node.best
    node.alpha, node.beta = max(alpha, node.best), beta
    node.best_move = node.tried = 0
    node.margins = cython.address(thread.margins)
    _try_captures(thread, frame, cython.address(node))
    if not thread.stopped:
        bound = s.LOWER if node.best >= beta else s.UPPER
        tt_store(table, frame, probe, node.best_move, node.best, node.raw, 0, bound)
    return node.best
