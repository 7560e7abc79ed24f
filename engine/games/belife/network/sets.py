# cython: annotation_typing=False
"""Finds the sets that a piece would join, as `pieces.find_sets` does, but for all cells at once.

The pieces of a set differ in kind, so two sets with no kind in common cannot overlap. Where a piece
joins some kinds therefore follows from where it joins fewer, without listing any set.
"""

from typing import Any

import cython

if not cython.compiled:
    from turnwire.engine.games.belife import layout as be
    from turnwire.engine.games.goban import layout as g
    from turnwire.engine.support.intrinsics.bits import ctz, popcount
    from turnwire.engine.support.intrinsics.libc import memcpy, memset

    LANES = 0

_BY_SIZE: list[int] = cython.declare("int[31]")
_BY_SIZE[:] = sorted(range(1, 32), key=int.bit_count)
"""Every choice of kinds, from the fewest kinds up."""


def map_sets(pos: be.Position, found: be.SetMap) -> None:
    free: Any = cython.declare("unsigned long long[80]")
    found.theirs = (pos.board.size * (pos.board.size + 2) + 8) // 8 * 8
    words, first, end = (2 * found.theirs + 63) // 64, 0, 0
    _read_pieces(pos, found.theirs, free)
    memset(found.joins[0], 255, be.WORDS * 8)
    for size in range(1, 5):
        first, end = end, end + (5 if size == 1 or size == 4 else 10)
        for word in range(0, words, 4):
            for index in range(first, end):
                _find_members(found, free, _BY_SIZE[index], word)
        for index in range(first, end):
            _spread(found.joins[_BY_SIZE[index]], words, pos.board.size + 1)
        for word in range(0, words, 4):
            for index in range(first, end):
                _add_links(found, _BY_SIZE[index], word)
    for word in range(0, words, 4):
        _find_largest(found, word)


def _find_members(found: be.SetMap, free: Any, kinds: int, word: int) -> None:
    """Starts `joins[kinds]` as the pieces that are in a connected set of these kinds."""
    total: list[int] = cython.declare("unsigned long long[4]", [0, 0, 0, 0])
    rest = kinds
    while rest:
        without = kinds ^ (rest & -rest)
        _add_common(total, free + be.WORDS * ctz(rest) + word, found.joins[without] + word)
        rest &= rest - 1
    for lane in range(LANES):
        found.joins[kinds][word + lane] = total[lane]


def _add_links(found: be.SetMap, kinds: int, word: int) -> None:
    """Adds the points at which a piece would link two sets that have these kinds between them."""
    total: list[int] = cython.declare("unsigned long long[4]", [0, 0, 0, 0])
    part = others = kinds & (kinds - 1)
    while part:
        _add_common(total, found.joins[part] + word, found.joins[kinds ^ part] + word)
        part = (part - 1) & others
    for lane in range(LANES):
        found.joins[kinds][word + lane] |= total[lane]


def _read_pieces(pos: be.Position, theirs: int, free: Any) -> None:
    """Writes a bitboard of free pieces for each kind, reading eight cells at a time."""
    eight: int = cython.declare(cython.ulonglong, 0)
    lowest_bits: int = cython.declare(cython.ulonglong, 0x0101010101010101)
    gather: int = cython.declare(cython.ulonglong, 0x0102040810204080)
    memset(free, 0, 5 * be.WORDS * 8)
    for side in range(2):
        kinds = cython.address(pos.free[(pos.board.turn - g.BLACK) ^ side][0])
        for point in range(0, theirs, 8):
            memcpy(cython.address(eight), cython.address(kinds[point]), 8)
            index = side * theirs + point
            for kind in range(5):
                bits = (eight >> kind & lowest_bits) * gather >> 56
                free[be.WORDS * kind + (index >> 6)] |= bits << (index & 63)


def _add_common(total: Any, one: Any, other: Any) -> None:
    for lane in range(LANES):
        total[lane] |= one[lane] & other[lane]


def _spread(bits: Any, words: int, stride: int) -> None:
    """Adds each point's eight neighbours to a bitboard."""
    before: int = cython.declare(cython.ulonglong, 0)
    own = bits[0] | bits[0] << stride | bits[0] >> stride
    for word in range(words):
        after: int = cython.declare(cython.ulonglong, 0)
        if word + 1 < words:
            following = bits[word + 1]
            own |= following << (64 - stride)
            after = following | following << stride | following >> stride
            after |= bits[word] >> (64 - stride)
        bits[word] = own | own << 1 | own >> 1 | before >> 63 | after << 63
        before, own = own, after


def _find_largest(found: be.SetMap, word: int) -> None:
    """Fills in the lanes of `sized` and `lacking` that start at this word."""
    total: list[int] = cython.declare("unsigned long long[4]")
    smaller: list[list[int]] = cython.declare("unsigned long long[7][4]")
    memset(smaller, 255, cython.sizeof(smaller))
    for kinds in range(1, be.ALL_KINDS):
        size = 1 + popcount(kinds)
        for lane in range(LANES):
            smaller[size][lane] &= ~found.joins[kinds][word + lane]
    for kind in range(5):
        memset(total, 0, cython.sizeof(total))
        kinds = others = be.ALL_KINDS ^ 1 << kind
        while kinds:
            _add_common(total, found.joins[kinds] + word, smaller[2 + popcount(kinds)])
            kinds = (kinds - 1) & others
        for lane in range(LANES):
            found.lacking[kind][word + lane] = total[lane]
            found.sized[kind + 1][word + lane] = ~smaller[kind + 1][lane]
