# mypy: warn-return-any=False
"""Evaluates endings against a bare king, which the network learns badly from quick games."""

import cython

if not cython.compiled:
    from turnwire.engine.games.chess import layout as c
    from turnwire.engine.support.intrinsics.bits import ctz, popcount

_WON = cython.declare(cython.int, 4000)  # the most that the network ever returns
_MATING_FORCE = cython.declare(cython.int, 450)  # more than any minor officer is worth


def _distance(a: cython.int, b: cython.int) -> cython.int:
    return max(abs((a & 7) - (b & 7)), abs((a >> 3) - (b >> 3)))


def _cannot_mate(pos: c.PositionP, strong: cython.int) -> cython.bint:
    """Returns whether the stronger side's material is a known draw against a bare king.

    That covers bishops of one colour, two orthodox knights, and orthodox rook pawns with the wrong
    bishop or none when the defending king holds the corner.
    """
    pawns, officers = pos.slots[c.PAWN], c.officers(pos, strong)
    human: cython.bint = pos.armies[strong].race == c.HUMAN
    dark, light = pos.slots[c.BISHOP] & c.DARK, pos.slots[c.BISHOP] & ~c.DARK
    if not pawns:
        knights: cython.bint = officers == pos.slots[c.KNIGHT] and popcount(officers) <= 2
        return not officers & ~dark or not officers & ~light or (human and knights)
    if not human or (pawns & ~c.FILE_A and pawns & ~c.FILE_H):
        return False
    corner = ctz(pawns) & 7 | 56 * (strong ^ 1)
    wrong = light if c.DARK >> corner & 1 else dark
    return not officers & ~wrong and _distance(c.king_of(pos, strong ^ 1), corner) <= 1


def _progress(pos: c.PositionP, strong: cython.int) -> cython.int:
    """Returns a bonus for driving the bare king to the edge, and for following it with the king."""
    lone = c.king_of(pos, strong ^ 1)
    file, rank = lone & 7, lone >> 3
    progress: cython.int = 16 * (6 - min(file, 7 - file) - min(rank, 7 - rank))
    progress += 12 * (7 - _distance(lone, c.king_of(pos, strong)))
    bishops = pos.slots[c.BISHOP]
    if not pos.slots[c.ROOK] | pos.slots[c.QUEEN] and popcount(bishops) == 1:
        # bishop's corners
        progress += 40 * abs(7 - file - rank if bishops & c.DARK else file - rank)
    return progress


def against_bare_king(pos: c.PositionP, strong: cython.int, guess: cython.int) -> cython.int:
    """Returns the value for the strong side. `guess` is the network's value."""
    if not pos.stalemate_loses and _cannot_mate(pos, strong):
        return 0
    values = pos.armies[strong].values
    force: cython.int = 0
    for slot in range(c.KNIGHT, c.KING):
        force += values[slot] * popcount(pos.slots[slot])
    pawns = values[c.PAWN] * popcount(pos.slots[c.PAWN])
    if force < _MATING_FORCE and pawns:
        return guess
    if force < _MATING_FORCE:
        return _progress(pos, strong) // (1 if pos.stalemate_loses else 4)
    return _WON + force + pawns + _progress(pos, strong)
