# mypy: warn-return-any=False
"""Finds what is attacked."""

import cython

if not cython.compiled:
    from turnwire.engine.games.fairy.kernels import layout as v


def attacks(
    rules: v.RulesP, pos: v.PositionP, origin: cython.int, target: cython.int, side: cython.int
) -> bool:
    """Tells whether an enemy of this side stands on `origin`, and attacks `target`."""
    piece, delta = pos.at.board[origin], target - origin
    index: cython.int = rules.first_with_delta[piece][v.CELLS + delta]
    if not index or (piece & 1) == side:
        return False
    while index < rules.pieces[piece].end_reach and rules.reaches[index].delta == delta:
        reach = cython.address(rules.reaches[index])
        if reach.captures and v.is_open(rules, pos, origin, reach):
            return True
        index += 1
    return False


def is_attacked(rules: v.RulesP, pos: v.PositionP, square: cython.int, side: cython.int) -> bool:
    """Tells whether a piece of this side would be attacked on a square."""
    for index in range(rules.square_count):
        origin = rules.squares[index]
        is_in_reach = rules.first_with_delta[pos.at.board[origin]][v.CELLS + square - origin]
        if is_in_reach and attacks(rules, pos, origin, square, side):
            return True
    return False


def is_checked(rules: v.RulesP, pos: v.PositionP, side: cython.int) -> bool:
    return pos.kings[side] != v.NOWHERE and is_attacked(rules, pos, pos.kings[side], side)


def is_royal(rules: v.RulesP, pos: v.PositionP, piece: cython.int) -> bool:
    """Tells whether a piece that is no king must be kept safe, as its loss would end the game."""
    if not (rules.has.extinction_pseudo_royal and rules.pieces[piece].is_vital):
        return False
    return pos.counts[rules.pieces[piece].counts_as] <= rules.has.extinction_piece_count + 1


def is_endangered(rules: v.RulesP, pos: v.PositionP, side: cython.int) -> bool:
    """Tells whether a piece that `is_royal` is attacked, or both kings of the Spartans are."""
    if not rules.has.extinction_pseudo_royal:
        return False
    safe: cython.int = 0
    attacked: cython.int = 0
    for index in range(rules.square_count):
        square = rules.squares[index]
        piece = pos.at.board[square]
        if not (v.belongs(piece, side) and rules.pieces[piece].is_vital):
            continue
        if _is_sheltered(rules, pos, square) or not is_attacked(rules, pos, square, side):
            safe += 1
        elif is_royal(rules, pos, piece):
            return True
        else:
            attacked += 1
    return rules.has.duple_check and attacked > 0 and safe == 0


def _is_sheltered(rules: v.RulesP, pos: v.PositionP, square: cython.int) -> bool:
    """Tells whether a king touches the other, which its capture would explode too."""
    if rules.has.blast_on_capture:
        for index in range(8):
            if v.piece_at(pos, square + v.direction(index)) == pos.at.board[square] ^ 1:
                return True
    return False


def kings_face(pos: v.PositionP) -> bool:
    """Tells whether the kings stand on one file, with nothing between them."""
    square: cython.int = min(pos.kings[0], pos.kings[1]) + v.STRIDE
    higher: cython.int = max(pos.kings[0], pos.kings[1])
    if higher == v.NOWHERE:
        return False
    while square < higher and not pos.at.board[square]:
        square += v.STRIDE
    return square == higher


def mark_lines(rules: v.RulesP, pos: v.PositionP, marks: cython.p_uchar) -> None:
    """Marks every square on which a change could begin or end an attack on the mover's king."""
    king = pos.kings[pos.at.side]
    for index in range(rules.square_count):
        origin = rules.squares[index]
        piece, delta = pos.at.board[origin], king - origin
        at: cython.int = rules.first_with_delta[piece][v.CELLS + delta]
        if not at or (piece & 1) == pos.at.side:
            continue
        while at < rules.pieces[piece].end_reach and rules.reaches[at].delta == delta:
            marks[origin] = True
            for step in range(rules.reaches[at].length):
                marks[origin + rules.reaches[at].path[step]] = True
            at += 1
    if (rules.has.flying_general or rules.has.bikjang_rule) and pos.kings[
        1 - pos.at.side
    ] != v.NOWHERE:
        for rank in range(rules.has.ranks):
            marks[rank * v.STRIDE + king % v.STRIDE] = True
