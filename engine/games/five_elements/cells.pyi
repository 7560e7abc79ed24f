from typing import Any, TypeAlias

Node: TypeAlias = Any
CELLS: int
WORDS: int
MAX_MOVES: int
KIND: int
WEAR: int
NEVER: int
WHOLE: int
WOOD: int
FIRE: int
EARTH: int
METAL: int
WATER: int
CLEAR: int
ONLY: int
YIN_YANG: int
HARMONY: int
MAKE: int

def element_of(piece: int, /) -> int: ...
def level_of(piece: int, /) -> int: ...
def onward(element: int, steps: int, /) -> int: ...
def has(cells: Any, cell: int, /) -> bool: ...
def flip(cells: Any, cell: int, /) -> None: ...
