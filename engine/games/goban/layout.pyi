EMPTY: int
BLACK: int
WHITE: int
EDGE: int
PASS: int

class Powers:
    first: int

class Point:
    colour: int
    row: int
    pattern: int
    chain: int
    next: int
    slot: int
    empty_point: int
    stones: int
    pseudo_libs: int
    powers: Powers

class Board:
    size: int
    span: int
    around: list[int]
    turn: int
    ko: int
    passes: int
    last: int
    before_last: int
    empties: int
    lost: list[int]
    taken: int
    points: list[Point]
    prisoners: list[int]

class Prior:
    wins: float
    losses: float

def board_bytes(b: Board, /) -> int: ...
def copy_board(target: Board, source: Board, /) -> None: ...
def is_stone(colour: int, /) -> bool: ...
def add_liberty(chain: Point, liberty: int, times: int, /) -> None: ...
def add_totals(chain: Point, other: Point, /) -> None: ...
def chain_libs(chain: Point, /) -> int: ...
def count_libs(b: Board, stone: int, /) -> int: ...
def in_atari(b: Board, stone: int, /) -> bool: ...
def last_liberty(b: Board, stone: int, /) -> int: ...
def chain_size(b: Board, stone: int, /) -> int: ...
def sides_of(b: Board, point: int, colour: int, /) -> int: ...
def corners_of(b: Board, point: int, colour: int, /) -> int: ...
def is_playable(b: Board, point: int, colour: int, /) -> bool: ...
def cell_of(b: Board, point: int, /) -> int: ...
def column_of(b: Board, point: int, /) -> int: ...
def add_owners(b: Board, enclosed: object, owned: object, /) -> None: ...
