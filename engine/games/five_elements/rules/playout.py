"""Plays without searching: perft, and random playouts."""

from __future__ import annotations

import cython

if not cython.compiled:
    from turnwire.engine.games.five_elements.rules.board import LevelBoard, Moves
    from turnwire.engine.support.signal import Signal


@cython.final
@cython.cclass
class _Ply:
    """A board, a buffer for its moves, and the next ply, which holds its children."""

    board: LevelBoard
    below: _Ply
    moves: Moves

    def __init__(self, board: LevelBoard, depth: int) -> None:
        self.board = board.copy()
        self.moves = Moves()
        if depth > 1:
            self.below = _Ply(board, depth - 1)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def leaves(self, depth: cython.int, signal: Signal) -> cython.ulonglong:
        count: cython.int = self.board.generate(self.moves.codes)
        if depth == 1:
            return count
        total: cython.ulonglong = 0
        for i in range(count):
            if i % 16 == 0 and signal.expired():
                break
            self.below.board.load(self.board)
            self.below.board.play(self.moves.codes[i])
            total += self.below.leaves(depth - 1, signal)
        return total


def perft(board: LevelBoard, depth: cython.int, signal: Signal) -> int:
    if depth <= 0:
        return 1
    top: _Ply = _Ply(board, depth)
    with cython.nogil:
        total: cython.ulonglong = top.leaves(depth, signal)
    return total


def lucky_tries(board: LevelBoard, tries: cython.int, turns: cython.int) -> int:
    """Returns how many uniformly random playouts solve the level. The seed is fixed."""
    ply: _Ply = _Ply(board, 1)
    state: cython.ulonglong = 1
    solved: cython.int = 0
    with cython.nogil:
        for _try in range(tries):
            ply.board.load(board)
            for _turn in range(turns):
                count: cython.int = ply.board.generate(ply.moves.codes)
                if not count:
                    break
                state = state * _MULTIPLIER + 1
                ply.board.play(ply.moves.codes[(state >> 32) * count >> 32])
            solved += ply.board.solved
    return solved


_MULTIPLIER = cython.declare(cython.ulonglong, 6364136223846793005)  # Knuth's, for MMIX
