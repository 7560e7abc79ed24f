# mypy: warn-return-any=False
"""Searches every line for short mates, to find sacrifices and waiting moves that pruning hides."""

import cython

if not cython.compiled:
    from turnwire.engine.games.chess import layout as c
    from turnwire.engine.games.chess.moves import generate
    from turnwire.engine.games.chess.position import make
    from turnwire.engine.games.chess.search import state as s
    from turnwire.engine.games.chess.search.nodes import do_move, is_drawn


def _is_lost(pos: c.PositionP) -> cython.bint:
    moves = cython.declare(c.MoveList)
    if not pos.checkers and not pos.stalemate_loses:
        return False
    return not generate(pos, moves, c.NOISY | c.QUIET, c.EVERYWHERE)


def _mates(thread: s.ThreadP, frame: s.FrameP, move: cython.int, left: cython.int) -> cython.bint:
    """Returns whether a move forces mate within `left` moves, counting itself."""
    child = frame + 1
    replies = cython.declare(c.MoveList)
    make(cython.address(frame.pos), move, cython.address(child.pos))
    if _is_lost(cython.address(child.pos)):
        return True
    if left == 1:
        return False
    do_move(thread, frame, move)
    if thread.stopped or is_drawn(thread, child):
        return False
    count = generate(cython.address(child.pos), replies, c.NOISY | c.QUIET, c.EVERYWHERE)
    for index in range(count):
        do_move(thread, child, replies[index])
        if not _mating_move(thread, child + 1, left - 1):
            return False
    return count > 0


def _mating_move(thread: s.ThreadP, frame: s.FrameP, left: cython.int) -> cython.int:
    moves = cython.declare(c.MoveList)
    if is_drawn(thread, frame):
        return 0
    for index in range(generate(cython.address(frame.pos), moves, c.NOISY | c.QUIET, c.EVERYWHERE)):
        if _mates(thread, frame, moves[index], left):
            return moves[index]
    return 0


def _write_line(thread: s.ThreadP, line: c.MoveP, left: cython.int) -> cython.void:
    """Completes the line of a shortest mate from its first move, with the longest defence."""
    frame = cython.address(thread.frames[s.LOOK_BACK])
    replies = cython.declare(c.MoveList)
    for ply in range(0, 2 * left - 2, 2):
        left -= 1
        if thread.stopped:
            return
        do_move(thread, frame, line[ply])
        pos = cython.address((frame + 1).pos)
        for index in range(generate(pos, replies, c.NOISY | c.QUIET, c.EVERYWHERE)):
            line[ply + 1] = replies[index]
            do_move(thread, frame + 1, replies[index])
            if left == 1 or not _mating_move(thread, frame + 2, left - 1):
                break
        frame += 2
        line[ply + 2] = _mating_move(thread, frame, left)


def prove_mate(thread: s.ThreadP, most_moves: cython.int) -> cython.bint:
    """Puts a mating move first if it beats the best root move, and returns whether it did."""
    root = cython.address(thread.frames[s.LOOK_BACK])
    for left in range(1, most_moves + 1):
        score: cython.int = s.MATE - (2 * left - 1)
        if thread.root_moves[0].score >= score:
            return False
        for index in range(thread.root_count):
            if _mates(thread, root, thread.root_moves[index].pv[0], left):
                found = thread.root_moves[index]
                found.score, found.pv_length = score, 2 * left - 1
                _write_line(thread, found.pv, left)
                if thread.stopped:
                    found.pv_length = 1
                thread.root_moves[index] = thread.root_moves[0]
                thread.root_moves[0] = found
                return True
    return False
