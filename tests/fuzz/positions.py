"""Games that begin from any position that their ruleset accepts, however unlikely."""

from contextlib import suppress

from tests.engine.games.five_elements.positions import random_position
from turnwire.engine.games.goban.grid import grid
from turnwire.engine.rules.registry import new_game
from turnwire.protocol.errors import TurnwireError

COUNTS = [0, 0, 1, 49, 99, 100, 149, 255, 256, 32_768, 65_536, 999_999_999]
KOMIS = [0, 0.5, 7.5, -30, 1e9, -1e18, 1e308, -1e308]
KINDS = [f"{element}{level}" for element in "WFEMA" for level in range(1, 10)]


def accepted(draw, rng):
    """The first of the rulesets and positions drawn that is not refused."""
    for _ in range(5000):
        ruleset, position = draw(rng)
        with suppress(TurnwireError):
            return new_game(ruleset, position=position)
    raise AssertionError(f"{draw.__name__} draws nothing acceptable")


def diagram(size, letter_at):
    """A board of `letter_at(down, across)`, with a stone lifted from each smothered group."""
    board = grid(size, upper_case=False)
    letters = {point: letter_at(*board.place(point)) for point in board.names}

    def joined(one, other):
        return letters[other] != "." and letters[one].isupper() == letters[other].isupper()

    seen = set()
    for point in board.names:
        if letters[point] != "." and point not in seen:
            group = board.spread([point], joined)
            seen |= group
            if all(letters[side] != "." for stone in group for side in board.sides(stone)):
                letters[point] = "."
    return board.write(letters)


def stones(rng, size, black, white):
    fill, share = rng.choice([0.05, 0.3, 0.6, 0.8, 0.95, 1]), rng.choice([0, 0.2, 0.5, 0.5, 1])
    is_black = rng.choice(
        [
            lambda down, across: rng.random() < share,
            lambda down, across: rng.random() < share,
            lambda down, across: (down + across) % 2,
            lambda down, across: (down + across) // 2 % 2,
            lambda down, across: down % 2,
            lambda down, across: min(down, across, size - 1 - down, size - 1 - across) % 2,
        ]
    )

    def letter_at(down, across):
        letters = black if is_black(down, across) else white
        return rng.choice(letters) if rng.random() < fill else "."

    captures = f"captures={rng.choice(COUNTS)},{rng.choice(COUNTS)}"
    passes = rng.choice([0, 0, 0, 0, 1, 1, 2])
    return f"{diagram(size, letter_at)} {rng.choice('bw')} {captures} passes={passes}"


def vertex(rng, size):
    return rng.choice(list(grid(size, upper_case=False).names.values()))


def go(rng):
    size = rng.choice([2, 3, 4, 5, 6, 7, 9, 9, 13, 19, 25])
    rules = rng.choice(["chinese", "japanese", "tromp-taylor", "aga", "new-zealand"])
    position = f"{stones(rng, size, 'X', 'o')} handicap={rng.choice([0, 2, size**2 - 1])}"
    if rng.random() < 0.8:  # seldom accepted
        position += f" ko={vertex(rng, size)}"
    return f"go size={size} rules={rules} komi={rng.choice(KOMIS)}", position


def belife(rng):
    size = rng.choice([5, 5, 6, 7, 9, 9, 13, 19])
    kinds = rng.choice(["CWEMG", "CWEMG", "CWEMG", "".join(rng.sample("CWEMG", 4))])
    position = f"{stones(rng, size, kinds, kinds.lower())} plies={rng.choice(COUNTS)}"
    if rng.random() < 0.8:
        position += f" ko={rng.choice(['W@', 'H@', vertex(rng, size)])}{vertex(rng, size)}"
    most = rng.choice([0, 0, 0, 1, 150, 10**9, 10**30])
    return f"belife size={size} komi={rng.choice(KOMIS)} max-plies={most}", position


def chess(rng):
    squares = dict.fromkeys(range(64), "1")
    if rng.random() < 0.3:
        squares |= {0: "r", 4: "k", 7: "r", 56: "R", 60: "K", 63: "R"}
    for case in (str.upper, str.lower):
        units = rng.choice(["pppnbrq", "pppnbrq", "p", "pq", "q", "n", "b", "r", "nb"])
        count = rng.choice([0, 1, 1, 2, 4, 8, 13, 15])
        king = [] if case("k") in squares.values() else ["k"]
        for unit in king + rng.choices(units, k=count):
            allowed = range(8, 56) if unit == "p" else range(64)
            squares[rng.choice([at for at in allowed if squares[at] == "1"])] = case(unit)
    ranks = ("".join(squares[rank + file] for file in range(8)) for rank in range(0, 64, 8))
    turn, passed_rank = rng.choice(["w6", "b3"])
    passed = rng.choice("abcdefgh") + passed_rank
    clock = rng.choice([0, 0, rng.choice(COUNTS)])
    rules = {
        "white": ["human", "elf", "orc"],
        "black": ["human", "elf", "orc"],
        "stalemate": ["draw", "loss"],
        "setup": ["standard", "free"],
        "promotion": ["any", "captured"],
    }
    options = " ".join(f"{name}={rng.choice(values)}" for name, values in rules.items())
    ruleset = rng.choice(["chess", *[f"asymmetric-chess {options}"] * 4])
    position = f"{'/'.join(ranks)} {turn} KQkq {passed} {clock} {rng.choice(COUNTS)}"
    return ruleset, None if rng.random() < 0.01 else position


def five_elements(rng):
    sides = rng.choice([(1, 3), (2, 6), (3, 8), (1, 16), (16, 16)])
    drawn = random_position(rng, sides, fill=rng.choice([0, 0.1, 0.4, 0.8, 1]))
    rows, hand, goal, drain = drawn.split()
    if hand != "-":
        kinds = rng.sample(KINDS, rng.choice([1, 3, len(KINDS)]))
        hand = rng.choice([hand, hand, "-", "".join(rng.choices(kinds, k=rng.choice([9, 255])))])
    if rng.random() < 0.2:
        rows, drain = rows.replace("''", "'" * 254), 255
    return "five-elements", f"{rows} {hand} {goal} {drain}"


def chess960(rng):
    """Kings and rooks anywhere on their ranks, among a few others, with any rights."""
    ranks = []
    for own, other in (("krr", "RQ"), ("KRR", "rq")):
        rank = list(own) + rng.choices(["1"] * 12 + [own[1], *other], k=5)
        rng.shuffle(rank)
        ranks.append("".join(rank))
    middle = ["".join(rng.choices("1" * 60 + "PpNnBbRr", k=8)) for _ in range(6)]
    rights = "".join(rng.sample("KQkqKQkqABCDEFGHabcdefgh", 8))
    return "chess960", f"{'/'.join([ranks[0], *middle, ranks[1]])} {rng.choice('wb')} {rights} -"
