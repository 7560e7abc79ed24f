from typing import TypeAlias

from turnwire.engine.games.chess.layout import Army, Position, Struct

FULL_PHASE: int
FULL_SCALE: int
CACHED_STRUCTURES: int

class Weights(Struct):
    def __getattr__(self, term: str) -> list[int]: ...

class Structure(Struct):
    key: int
    passers: int
    score: int

class Side(Struct):
    army: Army
    weights: Weights
    counts: list[int]
    colour: int
    king: int
    mirror: int
    danger: int
    pawns: int
    zone: int
    covers: list[int]
    cover: int
    double_cover: int

SideP: TypeAlias = Side
StructureP: TypeAlias = Structure
WeightsP: TypeAlias = Weights

def worth(side: Side, term: list[int], index: int, count: int) -> int: ...
def structure_key(pos: Position) -> int: ...
def middle_of(score: int) -> int: ...
def end_of(score: int) -> int: ...
def distance(a: int, b: int) -> int: ...
def from_edge(line: int) -> int: ...
def rank_for(colour: int, square: int) -> int: ...
def forward(colour: int, squares: int) -> int: ...
def beside(squares: int) -> int: ...
def ahead(colour: int, squares: int) -> int: ...
