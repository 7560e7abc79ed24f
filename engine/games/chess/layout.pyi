from typing import Any, Self, TypeAlias

Bitboard: TypeAlias = int
Key: TypeAlias = int

EVERYWHERE: int
FILE_A: int
FILE_H: int
RANK_1: int
DARK: int
WHITE: int
BLACK: int
HUMAN: int
ORC: int
PAWN: int
KNIGHT: int
BISHOP: int
ROOK: int
QUEEN: int
KING: int
PLAIN: int
DOUBLE_STEP: int
CASTLING: int
EN_PASSANT: int
EMPTY: int
PAWN_PART: int
MAX_MOVES: int
NOISY: int
QUIET: int

class _ArrayOf(type):
    def __getitem__(cls, length: int) -> Any: ...

class Struct(metaclass=_ArrayOf):
    """A C struct, or a pointer to some."""

    def __getitem__(self, index: int) -> Self: ...
    def __setitem__(self, index: int, value: Self) -> None: ...
    def __add__(self, offset: int) -> Self: ...
    def __sub__(self, offset: int) -> Self: ...

class Rider(Struct):
    mask: int
    magic: int
    table: list[int]
    shift: int

class Stride(Struct):
    origins: int
    delta: int

class Army(Struct):
    race: int
    last_promotion: int
    step_count: int
    capture_count: int
    values: list[int]
    by_value: list[int]
    steps: list[list[Stride]]
    captures: list[list[Stride]]
    pawn_attacks: list[list[int]]
    pawn_attackers: list[list[int]]
    reach: list[list[int]]
    riders: list[list[Rider]]
    paths: list[list[list[int]]]

class Position(Struct):
    slots: list[int]
    colours: list[int]
    squares: list[int]
    key: int
    part_keys: list[int]
    checkers: int
    pinned: int
    pinners: int
    armies: list[Army]
    clock: int
    number: int
    turn: int
    castling: int
    ep_square: int
    ep_pawn: int
    en_passant: int
    stalemate_loses: int
    promotes_to_captured: int
    shuffled: int
    rooks: list[int]

MoveList: TypeAlias = list[int]
ArmyP: TypeAlias = Army
MoveP: TypeAlias = list[int]
PositionP: TypeAlias = Position
RiderP: TypeAlias = Rider

def highest(squares: int, /) -> int: ...
def prefetch(address: object, /) -> None: ...
def bit(square: int) -> int: ...
def shifted(squares: int, delta: int) -> int: ...
def home_rank(colour: int, rank: int) -> int: ...
def new_move(origin: int, target: int, move_type: int) -> int: ...
def origin_of(move: int) -> int: ...
def target_of(move: int) -> int: ...
def type_of(move: int) -> int: ...
def slot_at(pos: Position, square: int) -> int: ...
def is_noisy(pos: Position, move: int) -> bool: ...
def occupied(pos: Position) -> int: ...
def units(pos: Position, colour: int, slot: int) -> int: ...
def officers(pos: Position, colour: int) -> int: ...
def king_of(pos: Position, colour: int) -> int: ...
def attacks(army: Army, slot: int, square: int, blockers: int) -> int: ...
def pawn_cover(army: Army, colour: int, pawns: int) -> int: ...
def pseudo_attackers(pos: Position, colour: int, square: int) -> int: ...
def path(pos: Position, origin: int, target: int) -> int: ...
