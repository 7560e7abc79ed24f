class Rng:
    state: int

def random_below(rng: Rng, sides: int, /) -> int: ...
