from typing import Any, TypeAlias

ROWS: int
MAX_DEPTH: int
MAX_CHILDREN: int
MAX_BUNDLE: int
LOSS: int
WIN: int

Key: TypeAlias = int

class Choice:
    move: int
    family: int
    first: int
    second: int
    more: int
    logit: float
    prior: float

ChoicePointer: Any

class Query:
    key: Key
    symmetry: int
    mover: int
    start: int
    count: int
    moves: int
    answer: Any
    won: float
    lead: float

class Path:
    nodes: Any
    blocks: Any
    depth: int
