"""Random settled positions, dense in pieces that react."""

from tests.engine.games.five_elements import plain

LONG = (
    "@........./.A1..F1..A1../........../.F1..A1..F1../........../"
    ".A1..F1..A1../........../.F1..A1..F1../........../.......... - clear:F 3"
)
"""This is easy to solve, but has too many lines to prove a solution shortest in a few MiB."""


def random_position(random, sides=(1, 7), fill=0.4, hand=3):
    height, width = random.randint(*sides), random.randint(*sides)
    cells = [(y, x) for y in range(height) for x in range(width)]
    floor = [cell for cell in cells if random.random() < 0.88]
    drain = random.choice([0, 1, 2, 3, 3])
    elements = random.choices("WFEMA", k=random.randint(2, 6))
    levels = random.choice([[1], [1, 1, 2], [1, 1, 2, 3], [1, 2, 8, 9, 9]])

    def kind():
        return random.choice(elements), random.choice(levels)

    keeper = floor[random.randrange(len(floor))] if floor and random.random() < 0.5 else None
    pieces = {}
    for cell in floor:
        more = pieces | {cell: (*kind(), random.randrange(drain or 1))}
        near = {c: p for c, p in more.items() if abs(c[0] - cell[0]) + abs(c[1] - cell[1]) <= 2}
        if cell != keeper and random.random() < fill and plain.settle(near) == near:
            pieces = more
    held = [] if keeper else ["{}{}".format(*kind()) for _ in range(random.randint(1, hand))]
    element, level = kind()
    goal = random.choice(
        [
            *("clear", f"clear:{element}", f"only:{element}", "yin-yang", "harmony"),
            *(f"make:{element}{min(level + 1, 9)}", f"make:{plain.GENERATES[element]}{level}"),
        ]
    )
    state = plain.State(height, width, frozenset(floor), pieces, keeper, sorted(held), goal, drain)
    return plain.write(state)
