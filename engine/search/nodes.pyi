from typing import Any

class Node:
    move: int
    children: int
    visits: int
    key: int
    min_visits: int
    weight: float
    value: float
    rave_weight: float
    rave_value: float
    prior: float
    proof: int
    distance: int
    lead: float

class ChildBlock:
    parent: Any
    count: int
    mover: int
    value: float
    whole: bool

class Step:
    siblings: Any
    chosen: Node
    count: int
    mover: int

class Tally:
    playouts: float
    wins: float
    lead: float

NodePointer: Any
BlockPointer: Any
TallyPointer: Any

def blend(won: float, lead: float, weight: float, scale: float, /) -> float: ...
