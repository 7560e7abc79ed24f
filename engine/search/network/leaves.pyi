from typing import Any, TypeAlias

ROWS: int
MAX_DEPTH: int
MAX_CHILDREN: int
LOSS: int
WIN: int

Key: TypeAlias = int

class Choice:
    move: int
    family: int
    first: int
    second: int
    logit: float
    prior: float

ChoicePointer: Any

class Query:
    key: Key
    symmetry: int
    mover: int
    start: int
    count: int
    won: float
    lead: float

class Path:
    nodes: Any
    blocks: Any
    depth: int
