from typing import Any

from turnwire.engine.games.goban.layout import Board

MONEY: int
WORKER: int
EQUIPMENT: int
MANAGER: int
GOODS: int
ALL_KINDS: int
HIRE: int
WORDS: int

class Position:
    earlier: list[int]
    plies: int
    enterprises: list[int]
    kinds: list[int]
    free: list[list[int]]
    partner: list[int]
    board: Board

class SetSearch:
    free: list[int]
    around: list[int]
    members: list[int]
    frontier: list[int]
    lacking: list[int]
    first: list[int]

class SetMap:
    theirs: int
    joins: Any
    sized: Any
    lacking: Any

def position_bytes(pos: Position, /) -> int: ...
def copy_position(target: Position, source: Position, /) -> None: ...
def material_lead(pos: Position, /) -> int: ...
def new_move(kind: int, origin: int, target: int, /) -> int: ...
def kind_of(move: int, /) -> int: ...
def origin_of(move: int, /) -> int: ...
def target_of(move: int, /) -> int: ...
def largest_set(found: SetSearch, /) -> int: ...
def bit_at(bitboard: object, index: int, /) -> int: ...
