from typing import Any, TypeAlias

STRIDE: int
CELLS: int
NOWHERE: int
EMPTY: int
WALL: int
BISHOP: int
KING: int
ROOK: int
PROMOTED: int
PIECES: int
MOST_ZONES: int
MOST_REACHES: int
MOST_MOVES: int
HAND: int
HAND_PROMOTED: int
TURN_UP: int
TURN_DOWN: int
CASTLING: int
EN_PASSANT: int
SPELT: int
ORIGIN: int
NO_MOVE: int
ONGOING: int

class Reach:
    delta: int
    length: int
    path: list[int]
    moves: bool
    captures: bool
    is_double_step: bool
    needs_gate: bool

class Behaviour:
    first_reach: int
    end_reach: int
    drops: int
    promotes: int
    goal: int
    in_hand: int
    counts_as: int
    turns_to: int
    most: int
    is_king: bool
    is_vital: bool
    is_pawn: bool
    is_chess_pawn: bool
    is_promotion: bool
    may_not_mate_by_drop: bool
    survives_blasts: bool
    is_confined: bool

class Rules:
    has: Any
    square_count: int
    kind_count: int
    squares: list[int]
    kinds: list[int]
    pieces: list[Behaviour]
    reaches: list[Reach]
    first_with_delta: list[list[int]]
    zones: list[list[int]]

class Arrangement:
    board: list[int]
    hands: list[int]
    side: int
    rooks: list[list[int]]
    double_step: int
    checks: list[int]

class Position:
    at: Arrangement
    counts: list[int]
    totals: list[int]
    kings: list[int]
    castlers: list[int]
    passed: int
    passer: int
    captured: int
    gates: list[int]
    last_move: int
    passes: int
    facings: int
    clock: int
    quiet: int
    ply: int
    in_check: bool
    is_shuffled: bool
    def __getitem__(self, index: int, /) -> Position: ...
    def __setitem__(self, index: int, other: Position, /) -> None: ...

class MoveList:
    count: int
    is_full: bool
    moves: list[int]

RulesP: TypeAlias = Rules
PositionP: TypeAlias = Position
MoveListP: TypeAlias = MoveList

def new_move(origin: int, target: int, letter: int, /) -> int: ...
def with_wall(move: int, square: int, /) -> int: ...
def origin_of(move: int, /) -> int: ...
def target_of(move: int, /) -> int: ...
def letter_of(move: int, /) -> int: ...
def wall_of(move: int, /) -> int: ...
def is_drop(move: int, /) -> bool: ...
def dropped_piece(move: int, /) -> int: ...
def is_pass(move: int, /) -> bool: ...
def add(found: MoveList, move: int, /) -> None: ...
def direction(index: int, /) -> int: ...
def shade_of(square: int, /) -> int: ...
def piece_at(pos: Position, square: int, /) -> int: ...
def belongs(piece: int, side: int, /) -> bool: ...
def is_gate(rules: Rules, pos: Position, square: int, /) -> bool: ...
def is_open(rules: Rules, pos: Position, origin: int, reach: Reach, /) -> bool: ...
def spares(rules: Rules, piece: int, other: int, /) -> bool: ...
def hand_size(rules: Rules, pos: Position, side: int, /) -> int: ...
