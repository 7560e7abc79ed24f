# mypy: warn-return-any=False
"""Principal variation search, with its pruning, extensions and reductions.

Scores are for the mover. Once `thread.stopped` is set they mean nothing, and nothing is stored.
"""

import math

import cython

if not cython.compiled:
    from turnwire.engine.games.chess import layout as c
    from turnwire.engine.games.chess.position import key_after
    from turnwire.engine.games.chess.search import history as h
    from turnwire.engine.games.chess.search import state as s
    from turnwire.engine.games.chess.search.move_picker import init_picker, map_threats, next_move
    from turnwire.engine.games.chess.search.nodes import do_move, is_drawn, quiesce, static_eval
    from turnwire.engine.games.chess.search.see import capture_value, see_ge
    from turnwire.engine.games.chess.search.transposition import tt_probe, tt_store

_LOGS = cython.declare("int[64]", [round(32 * math.log(max(1, n))) for n in range(64)])


def _base_reduction(node: s.NodeP, quiet: cython.bint) -> cython.int:
    """Returns the base late move reduction of the current move, in 1024ths of a ply."""
    product = _LOGS[min(63, node.depth)] * _LOGS[min(63, node.tried)]
    if quiet:
        return node.margins.late_quiet + product * node.margins.late_quiet_slope // 1024
    return node.margins.late_noisy + product * node.margins.late_noisy_slope // 1024


def _tt_cutoff(frame: s.FrameP, node: s.NodeP) -> cython.bint:
    probe = cython.address(node.probe)
    if node.pv or frame.excluded or probe.depth < node.depth or frame.pos.clock >= 90:
        return False
    return probe.bound & (s.LOWER if probe.score >= node.beta else s.UPPER) != 0


def _read_trend(frame: s.FrameP, node: s.NodeP) -> cython.void:
    """Sets `improving`, and corrects the parent's reduction now that the static value is known."""
    parent, earlier = frame - 1, (frame - 2).value
    if earlier == s.NO_SCORE:
        earlier = (frame - 4).value
    node.improving = not frame.pos.checkers and (earlier == s.NO_SCORE or frame.value > earlier)
    if frame.pos.checkers or frame.excluded or parent.value == s.NO_SCORE:
        return
    gain = frame.value + parent.value
    if parent.reduction >= 3 and gain < 0:
        node.depth += 1
    elif parent.reduction >= 1 and node.depth >= 2 and gain > node.margins.hindsight:
        node.depth -= 1


def _null_move(thread: s.ThreadP, frame: s.FrameP, node: s.NodeP) -> cython.int:
    """Tries null move pruning. Returns a score if passing still fails high, or else NO_SCORE."""
    if node.depth < 3 or node.estimate < node.beta or not frame.since_null:
        return s.NO_SCORE
    if frame.value < node.beta + node.margins.null - node.margins.null_slope * node.depth:
        return s.NO_SCORE
    if not c.officers(cython.address(frame.pos), frame.pos.turn):  # zugzwang is likely
        return s.NO_SCORE
    steps = min(3, (node.estimate - node.beta) // node.margins.null_step)
    depth = node.depth - 4 - node.depth // 3 - steps
    do_move(thread, frame, 0)
    score = -search(thread, frame + 1, -node.beta, 1 - node.beta, depth, False)
    if score < node.beta:
        return s.NO_SCORE
    if node.depth >= 14:  # too much is at stake: confirm it with real moves
        since_null, frame.since_null = frame.since_null, 0
        score = search(thread, frame, node.beta - 1, node.beta, depth, False)
        frame.since_null = since_null
    return s.NO_SCORE if score < node.beta else node.beta if score >= s.DECISIVE else score


def _prob_cut(thread: s.ThreadP, frame: s.FrameP, node: s.NodeP) -> cython.int:
    """Tries ProbCut: a capture that beats beta by a margin at low depth very likely cuts off."""
    picker = cython.declare(s.Picker)
    probe = cython.address(node.probe)
    beta = node.beta + node.margins.prob_cut - node.margins.prob_cut_improving * node.improving
    if probe.bound and probe.depth >= node.depth - 3 and probe.score < beta:
        return s.NO_SCORE
    map_threats(frame)
    init_picker(cython.address(picker), probe.move, True)
    picker.threshold = beta - frame.value
    while True:
        move = next_move(thread, frame, cython.address(picker))
        if not move:
            return s.NO_SCORE
        do_move(thread, frame, move)
        score = -quiesce(thread, frame + 1, -beta, 1 - beta)
        if score >= beta:
            score = -search(thread, frame + 1, -beta, 1 - beta, node.depth - 4, not node.cut)
        if thread.stopped:
            return 0
        if score >= beta:
            table = cython.address(thread.table)
            tt_store(table, frame, probe, move, score, node.raw, node.depth - 3, s.LOWER)
            return score


def _prune_node(thread: s.ThreadP, frame: s.FrameP, node: s.NodeP) -> cython.int:
    """Tries reverse futility, razoring, null move and ProbCut. Returns a score or NO_SCORE."""
    if node.pv or frame.pos.checkers or frame.excluded or abs(node.beta) >= s.DECISIVE:
        return s.NO_SCORE
    margin = node.margins.reverse_futility_slope * (node.depth - node.improving) + 10
    if node.depth <= 9 and node.estimate - margin >= node.beta:
        return (node.estimate + node.beta) // 2
    margin = node.margins.razor + node.margins.razor_slope * node.depth
    if node.depth <= 4 and node.estimate + margin <= node.alpha:
        score = quiesce(thread, frame, node.alpha, node.beta)
        if score <= node.alpha:
            return score
    score = _null_move(thread, frame, node)
    return _prob_cut(thread, frame, node) if score == s.NO_SCORE and node.depth >= 5 else score


def _checks_directly(pos: c.PositionP, move: cython.int) -> cython.bint:
    slot, king = c.slot_at(pos, c.origin_of(move)), c.king_of(pos, pos.turn ^ 1)
    if not c.PAWN < slot < c.KING:
        return False
    return c.attacks(pos.armies[pos.turn], slot, c.target_of(move), c.occupied(pos)) >> king & 1


def _may_prune(frame: s.FrameP, node: s.NodeP) -> cython.bint:
    has_officers: cython.bint = c.officers(cython.address(frame.pos), frame.pos.turn) != 0
    return frame.ply > 0 and node.best > -s.DECISIVE and has_officers


def _can_skip_quiets(frame: s.FrameP, node: s.NodeP) -> cython.bint:
    """Returns whether late move pruning or futility pruning rules out the remaining quiet moves."""
    if node.tried >= (3 + node.depth * node.depth) >> (not node.improving):
        return True
    futility = frame.value + node.margins.spent + node.margins.spent_slope * node.depth
    return node.depth <= 6 and futility <= node.alpha


def _prune_move(
    frame: s.FrameP, node: s.NodeP, picker: s.PickerP, move: cython.int, history: cython.int
) -> cython.bint:
    """Returns whether to skip a move for futility, bad history or a losing exchange."""
    pos, margins = cython.address(frame.pos), node.margins
    if not _may_prune(frame, node):
        return False
    if c.is_noisy(pos, move):
        futility: cython.int = (
            frame.value + margins.noisy_futility + margins.noisy_futility_slope * node.depth
        )
        futility += capture_value(pos, move)
        if node.depth <= 5 and futility <= node.alpha and not _checks_directly(pos, move):
            return True
        losing: cython.bint = picker.stage == s.LOSING_CAPTURES
        max_loss = margins.noisy_exchange_slope * node.depth + history // 128
        return losing and not see_ge(pos, move, -max_loss)
    depth = max(0, node.depth - (_base_reduction(node, True) - history // 8) // 1024)
    futility = frame.value + margins.quiet_futility + margins.quiet_futility_slope * depth
    futile: cython.bint = depth <= 8 and futility <= node.alpha
    bad_history: cython.bint = history < -margins.quiet_merit_slope * node.depth
    if (futile or bad_history) and not _checks_directly(pos, move):
        picker.skip_quiets |= futile
        return True
    exposed = frame.threats[3] & (c.bit(c.origin_of(move)) | c.bit(c.target_of(move)))
    return exposed != 0 and not see_ge(pos, move, -margins.quiet_exchange * depth * depth)


def _may_be_singular(thread: s.ThreadP, frame: s.FrameP, node: s.NodeP) -> cython.bint:
    if node.depth < 6 or not 0 < frame.ply < 2 * thread.depth or frame.excluded:
        return False
    trusted: cython.bint = node.probe.bound & s.LOWER != 0 and node.probe.depth >= node.depth - 3
    return trusted and abs(node.probe.score) < s.DECISIVE


def _singular_extension(thread: s.ThreadP, frame: s.FrameP, node: s.NodeP) -> cython.int:
    """Returns the extension of the table's move, by searching whether any other move comes close.

    If another move beats beta too (multi-cut), this settles the node by setting `node.best`.
    """
    beta = max(1 - s.DECISIVE, node.probe.score - node.depth * (4 + 3 * node.probe.was_pv) // 4)
    frame.excluded = node.probe.move
    score = search(thread, frame, beta - 1, beta, (node.depth - 1) // 2, node.cut)
    frame.excluded = 0
    if score < beta:
        if node.pv or score >= beta - node.margins.double_extension:
            return 1
        quiet: cython.bint = not c.is_noisy(cython.address(frame.pos), node.probe.move)
        return 3 if quiet and score < beta - node.margins.triple_extension else 2
    if node.beta <= score < s.DECISIVE and not node.pv:
        node.best = score
    return -2 if node.probe.score >= node.beta or node.cut else 0


def _reduction(frame: s.FrameP, node: s.NodeP, history: cython.int) -> cython.int:
    """Returns the late move reduction of the move just made, in plies."""
    child, margins = frame + 1, node.margins
    amount: cython.int = _base_reduction(node, frame.quiet) - history * margins.spare_merit // 1024
    amount += margins.reduce_non_pv * (not node.pv) + margins.reduce_cut * node.cut
    amount += margins.reduce_worsening * (not node.improving)
    amount += margins.reduce_cutoffs * (child.cutoffs > 2) - margins.spare_pv * node.probe.was_pv
    amount -= margins.spare_check * (child.pos.checkers != 0)
    amount -= margins.spare_killer * (frame.move == frame.killer)
    if frame.quiet and node.probe.move and c.is_noisy(cython.address(frame.pos), node.probe.move):
        amount += margins.reduce_behind_capture
    return max(0, amount // 1024)


def _search_move(
    thread: s.ThreadP, frame: s.FrameP, node: s.NodeP, depth: cython.int, history: cython.int
) -> cython.int:
    """Searches the move just made: reduced, then at full depth, then with a full window."""
    child = frame + 1
    alpha = node.alpha
    score: cython.int = alpha + 1
    if node.depth >= 2 and node.tried > 1 + (frame.ply == 0):
        reduced = max(1, depth - _reduction(frame, node, history))
        frame.reduction = depth - reduced
        score = -search(thread, child, -alpha - 1, -alpha, reduced, True)
        frame.reduction = 0
        if score > alpha and reduced < depth:
            depth += score > node.best + node.margins.deeper + 2 * depth
            depth -= score < node.best + node.margins.shallower
            if reduced < depth:
                score = -search(thread, child, -alpha - 1, -alpha, depth, not node.cut)
            if frame.quiet and not thread.stopped and not alpha < score < node.beta:
                bonus = h.bonus_for(depth) if score > alpha else -h.bonus_for(depth)
                h.update_continuation(thread, frame, frame.piece_to, bonus)
    elif not node.pv or node.tried > 1:
        score = -search(thread, child, -alpha - 1, -alpha, depth, not node.cut)
    if node.pv and score > alpha:
        score = -search(thread, child, -node.beta, -alpha, depth, False)
    return score


def _record(frame: s.FrameP, node: s.NodeP, move: cython.int, score: cython.int) -> cython.void:
    child = frame + 1
    node.best = max(node.best, score)
    if score > node.alpha:
        node.best_move = move
        if node.pv:
            frame.pv[0], frame.pv_length = move, child.pv_length + 1
            for index in range(child.pv_length):
                frame.pv[index + 1] = child.pv[index]
        if score < node.beta:
            node.alpha = score
    elif node.failed_count < 48:
        node.failed[node.failed_count] = move
        node.failed_count += 1


def _root_index(thread: s.ThreadP, move: cython.int) -> cython.int:
    """Returns a root move's index, or -1 if it is excluded or already heads a better line."""
    for index in range(thread.pv_index, thread.root_count):
        if thread.root_moves[index].pv[0] == move:
            return index
    return -1


def _promote_root_move(
    thread: s.ThreadP, frame: s.FrameP, score: cython.int, exact: cython.bint
) -> cython.void:
    """Makes the root move just searched the head of the current line."""
    index = _root_index(thread, frame.move)
    root_move = thread.root_moves[index]
    root_move.score = score
    if frame.pv_length > 1 or exact:  # a fail high leaves no line, so keep the earlier one
        root_move.pv_length = frame.pv_length
        for place in range(frame.pv_length):
            root_move.pv[place] = frame.pv[place]
    for place in range(index, thread.pv_index, -1):
        thread.root_moves[place] = thread.root_moves[place - 1]
    thread.root_moves[thread.pv_index] = root_move


def _try_moves(thread: s.ThreadP, frame: s.FrameP, node: s.NodeP) -> cython.void:
    picker = cython.declare(s.Picker)
    pos = cython.address(frame.pos)
    map_threats(frame)
    init_picker(cython.address(picker), node.probe.move, False)
    while node.best < node.beta:
        picker.skip_quiets |= _may_prune(frame, node) and _can_skip_quiets(frame, node)
        move = next_move(thread, frame, cython.address(picker))
        if not move:
            return
        if move == frame.excluded or (not frame.ply and _root_index(thread, move) < 0):
            continue
        node.tried += 1
        c.prefetch(s.bucket_of(cython.address(thread.table), key_after(pos, move)))
        if c.is_noisy(pos, move):
            history: cython.int = s.noisy_entry(thread, frame, move)[0]
        else:
            history = s.history_of(thread, frame, move)
        if _prune_move(frame, node, cython.address(picker), move, history):
            continue
        depth = node.depth - 1
        if move == node.probe.move and _may_be_singular(thread, frame, node):
            depth += _singular_extension(thread, frame, node)
            if node.best >= node.beta:
                return
        nodes, alpha = thread.nodes, node.alpha
        do_move(thread, frame, move)
        if node.depth < 6 and (frame + 1).pos.checkers and node.tried == 1:
            depth += 1
        score = _search_move(thread, frame, node, depth, history)
        if thread.stopped:
            return
        _record(frame, node, move, score)
        if not frame.ply:
            thread.root_moves[_root_index(thread, move)].nodes += thread.nodes - nodes
            if score > alpha:
                _promote_root_move(thread, frame, score, score < node.beta)


def _finish_node(thread: s.ThreadP, frame: s.FrameP, node: s.NodeP) -> cython.void:
    """Updates the histories from a finished node, and stores it in the transposition table."""
    pos, parent = cython.address(frame.pos), frame - 1
    bound = s.LOWER if node.best >= node.beta else s.EXACT if node.best_move else s.UPPER
    if bound == s.LOWER:
        frame.cutoffs += 1
        h.learn_from_cutoff(thread, frame, node)
    elif bound == s.UPPER and parent.quiet and (node.cut or node.pv):  # an unexpected fail low
        h.update_continuation(thread, parent, parent.piece_to, h.bonus_for(node.depth) // 2)
    if frame.excluded or (thread.pv_index and not frame.ply):
        return
    table, probe = cython.address(thread.table), cython.address(node.probe)
    tt_store(table, frame, probe, node.best_move, node.best, node.raw, node.depth, bound)
    if pos.checkers or (node.best_move and c.is_noisy(pos, node.best_move)):
        return
    if bound & (s.LOWER if node.best > frame.value else s.UPPER):
        h.learn_correction(thread, frame, node.best - frame.value, node.depth)


def search(
    thread: s.ThreadP,
    frame: s.FrameP,
    alpha: cython.int,
    beta: cython.int,
    depth: cython.int,
    cut: cython.bint,
) -> cython.int:
    """Returns the score of a position. `cut` says that the node is expected to fail high."""
    if depth <= 0:
        return quiesce(thread, frame, alpha, beta)
    state = cython.declare(s.Node)
    node = cython.address(state)
    node.margins = cython.address(thread.margins)
    node.pv, node.cut, node.depth = beta - alpha > 1, cut, min(depth, s.MAX_DEPTH)
    if frame.ply:
        if thread.stopped or frame.ply >= s.MAX_PLY - 1 or is_drawn(thread, frame):
            return 0
        alpha, beta = max(alpha, frame.ply - s.MATE), min(beta, s.MATE - frame.ply - 1)
        if alpha >= beta:  # a shorter mate is already known
            return alpha
    node.alpha, node.beta = alpha, beta

    tt_probe(cython.address(thread.table), frame, cython.address(node.probe))
    if _tt_cutoff(frame, node):
        return node.probe.score
    node.probe.was_pv |= node.pv
    if not frame.ply:
        node.probe.move = thread.root_moves[thread.pv_index].pv[0]
    static_eval(thread, frame, node)
    _read_trend(frame, node)
    (frame + 1).killer = (frame + 2).cutoffs = 0
    score = _prune_node(thread, frame, node)
    if score != s.NO_SCORE:
        return score
    if node.depth >= 4 and (node.pv or cut) and not node.probe.move:  # internal iterative reduction
        node.depth -= 1

    node.best = -s.INFINITE
    node.best_move = node.tried = node.failed_count = 0
    _try_moves(thread, frame, node)
    if not node.tried:
        lost: cython.bint = frame.pos.checkers != 0 or frame.pos.stalemate_loses != 0
        return alpha if frame.excluded else frame.ply - s.MATE if lost else 0
    if not thread.stopped and (node.best < beta or node.best_move):
        _finish_node(thread, frame, node)
    return node.best
