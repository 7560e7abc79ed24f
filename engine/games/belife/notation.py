"""Reads and writes Belife's moves. The results are cached, as each search converts hundreds."""

import re
from functools import lru_cache

from turnwire.engine.games.belife.rules import join_move, split_move
from turnwire.engine.games.goban.grid import Grid
from turnwire.protocol.errors import illegal
from turnwire.protocol.values import PASS

_CELL = "[a-z][0-9]{1,2}"
_MOVE = re.compile(f"(?:([cwemgh])@|({_CELL}))({_CELL})", re.ASCII | re.IGNORECASE)


@lru_cache(4096)
def read_move(grid: Grid, move: str) -> int:
    if move.lower() == PASS:
        return 0
    match = _MOVE.fullmatch(move)
    if not match:
        raise illegal(move, "a move is written as W@e5, e5e8, H@e5 or pass")
    letter, origin, target = match.groups("")
    if off := [cell for cell in (origin, target) if cell and not grid.find(cell)]:
        raise illegal(move, f"{off[0]} is not on the board")
    return join_move(letter.upper(), grid.find(origin) or 0, grid.find(target) or 0)


@lru_cache(4096)
def write_move(grid: Grid, move: int) -> str:
    if not move:
        return PASS
    letter, origin, target = split_move(move)
    return (f"{letter}@" if letter else grid.names[origin]) + grid.names[target]
