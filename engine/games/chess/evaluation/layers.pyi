from typing import Any, TypeAlias

from turnwire.engine.games.chess.layout import Struct

MOBILITY: int
PAWN_THREATS: int
MINOR_THREATS: int
MAJOR_THREATS: int
KING_PRESSURE: int
SAFE_CHECKS: int
KING_ATTACKERS: int
BEST_PASSER: int
PASSERS: int
FEATURES: int
WIDTH: int
ROWS: int
HEADS: int
ROW_ONE: int
HEAD_ONE: int
MOST_HEAD: int
OUTPUT_SCALE: int

class Weights(Struct):
    rows: Any
    heads: Any
    offsets: list[int]

class Floats(Struct):
    rows: Any
    heads: Any
    offsets: list[float]

class Attacks(Struct):
    slots: list[int]
    once: int
    twice: int

class Accumulator(Struct):
    sums: list[int]
    slots: list[int]
    colours: list[int]
    squares: list[int]
    features: list[int]

class NnueState(Struct):
    accumulators: list[Accumulator]
    weights: Weights
    simd: int

class Sample(Struct):
    occupied: int
    pieces: list[int]
    target: float
    score: int
    setting: int
    quiet: int

AttacksP: TypeAlias = Attacks
FloatsP: TypeAlias = Floats
NnueStateP: TypeAlias = NnueState
SampleP: TypeAlias = Sample
WeightsP: TypeAlias = Weights

def orientation(side: int, king: int) -> int: ...
def row_of(side: int, piece: int, race: int, turned_square: int) -> int: ...
def feature_row(other: int, race: int, feature: int, value: int) -> int: ...
def head_of(units: int) -> int: ...
