"""Converts moves between their numbers and their text, which is the same in every variant."""

from functools import lru_cache
from string import ascii_lowercase

import cython

from turnwire.engine.games.fairy.notation import COMMA, find_move

if not cython.compiled:
    from turnwire.engine.games.fairy.kernels import layout as v
    from turnwire.engine.games.fairy.kernels.layout import SPELT

    _MOVES = [0] * (1 << 18)

MOST_FILES, MOST_RANKS = 12, 10
SQUARES = {
    f"{ascii_lowercase[file]}{rank + 1}": rank * v.STRIDE + file
    for rank in range(MOST_RANKS)
    for file in range(MOST_FILES)
}
CELL_NAMES = {square: cell for cell, square in SQUARES.items()}
LONGEST_MOVE = 16
_SUFFIXES = ["", *ascii_lowercase, "+", "-"]
_TEXTS = [""] * (1 << 18)
"""The moves that were last spelt, by a hash of their numbers, which are in `_MOVES`."""


def spell(move: cython.int) -> str:
    move &= SPELT
    # Moves that differ only in their last square get neighbouring slots, to suit the cache.
    shift: cython.int = 21 if v.wall_of(move) >= 0 else 8
    rest: cython.uint = move & ~(255 << shift)
    slot: cython.uint = (rest * cython.cast(cython.uint, 0x61C88647) >> 14) + (move >> shift & 255)
    slot &= (1 << 18) - 1
    if _MOVES[slot] == move + 1:
        return _TEXTS[slot]
    text = _write(move)
    _TEXTS[slot], _MOVES[slot] = text, move + 1
    return text


def _write(move: cython.int) -> str:
    target, suffix = CELL_NAMES[v.target_of(move)], _SUFFIXES[v.letter_of(move)]
    if v.is_drop(move):
        return f"{'+' if v.origin_of(move) == v.HAND_PROMOTED else ''}{suffix.upper()}@{target}"
    wall = f"{COMMA}{target}{CELL_NAMES[v.wall_of(move)]}" if v.wall_of(move) >= 0 else ""
    return f"{CELL_NAMES[v.origin_of(move)]}{target}{suffix}{wall}"


@lru_cache(1 << 15)
def parse(text: str) -> int:
    """Returns the number of a move that is spelt exactly as `spell` would, or else `NO_MOVE`."""
    if not (parts := find_move(text)):
        return v.NO_MOVE
    hand = v.HAND_PROMOTED if parts.dropped.startswith("+") else v.HAND
    letter = parts.dropped.removeprefix("+").lower() or parts.suffix
    cells = {parts.origin, parts.target, parts.wall} - {""}
    if letter not in _SUFFIXES or not cells <= SQUARES.keys():
        return v.NO_MOVE
    origin = SQUARES.get(parts.origin, hand)
    move = v.new_move(origin, SQUARES[parts.target], _SUFFIXES.index(letter))
    if parts.wall:
        move = v.with_wall(move, SQUARES[parts.wall])
    return move if _write(move) == text else v.NO_MOVE
