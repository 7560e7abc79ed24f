# cython: annotation_typing=False
# mypy: warn-return-any=False
"""Local tactics and patterns, which guide the playouts and give the tree its priors.

Each function works for the player to move. One that picks a move returns PASS if it finds none.
"""

import cython

from turnwire.engine.games.goban.patterns import shape_table

if not cython.compiled:
    from turnwire.engine.games.goban import board
    from turnwire.engine.games.goban import layout as g
    from turnwire.engine.support.intrinsics.libc import abs, memset
    from turnwire.engine.support.intrinsics.rng import Rng, random_below

_SHAPES = cython.declare("unsigned char[8192]")
_SHAPES[:] = shape_table()


def is_eye(b: g.Board, point: int, colour: int) -> bool:
    enemy = colour ^ g.EDGE
    if g.sides_of(b, point, g.EMPTY) or g.sides_of(b, point, enemy):
        return False
    return g.corners_of(b, point, enemy) + (g.sides_of(b, point, g.EDGE) > 0) < 2


def is_sensible(b: g.Board, point: int) -> bool:
    """Returns whether a move on an empty point is legal, and wastes no eye and no big chain."""
    if not may_play(b, point) or is_eye(b, point, b.turn):
        return False
    return libs_after(b, point, b.turn) > 1 or _is_nakade(b, point)


def libs_after(b: g.Board, point: int, colour: int) -> int:
    """Returns the liberties that a stone here would have, counting up to three."""
    chain: g.Point = cython.declare(g.Point)
    if g.sides_of(b, point, g.EMPTY) >= 3:
        return 3
    _chain_after(b, point, colour, cython.address(chain))
    return g.chain_libs(cython.address(chain))


def urgent_move(b: g.Board, rng: Rng) -> int:
    """Picks the vital point after a capture, or a capture or escape beside the last move."""
    moves: list[int] = cython.declare("int[24]")
    if b.last == g.PASS:
        return g.PASS
    if 3 <= b.taken <= 6:
        vital = _vital_point(b)
        if vital != g.PASS:
            return vital
    count = _atari_moves(b, b.last, moves)
    if count and random_below(rng, 100) < 92:
        return moves[random_below(rng, count)]
    return g.PASS


def shape_move(b: g.Board, rng: Rng) -> int:
    """Picks a move near the last two that fights for liberties or matches a pattern."""
    moves: list[int] = cython.declare("int[24]")
    if b.last != g.PASS:
        count = _two_liberty_moves(b, moves) if random_below(rng, 100) < 60 else 0
        if count:
            return moves[random_below(rng, count)]
        point = _shape_near(b, b.last, rng) if random_below(rng, 100) < 95 else g.PASS
        if point != g.PASS:
            return point
    if b.before_last != g.PASS:
        count = _atari_moves(b, b.before_last, moves)
        if count and random_below(rng, 100) < 80:
            return moves[random_below(rng, count)]
    return g.PASS


def random_move(b: g.Board, rng: Rng, caution: int) -> int:
    """Picks a random move that does no obvious harm.

    `caution` is the percentage of throw-ins that are put off while there is any other move.
    """
    throw_in: int = cython.declare(cython.int, g.PASS)
    slot = random_below(rng, b.empties)
    for _ in range(b.empties):
        point = b.points[slot].empty_point
        slot = slot + 1 if slot + 1 < b.empties else 0
        if g.sides_of(b, point, g.EMPTY) >= 2:
            return point
        if is_eye(b, point, b.turn) or not may_play(b, point):
            continue
        if g.sides_of(b, point, b.turn):
            if not is_bad_self_atari(b, point):
                return point
        elif random_below(rng, 100) >= caution or libs_after(b, point, b.turn) > 1:
            return point
        else:
            throw_in = point
    return throw_in


def move_prior(b: g.Board, point: int, prior: g.Prior) -> None:
    """Sets the prior of a sensible move, as numbers of playouts won and lost."""
    quiet_prior(b, point, prior)
    if b.points[point].pattern:
        _tactical_prior(b, point, prior)


def quiet_prior(b: g.Board, point: int, prior: g.Prior) -> None:
    """Sets the prior of a move that gives, answers and suffers no atari, and captures nothing."""
    prior.wins, prior.losses = 5 + 10 * _is_shape(b, point), 5
    _positional_prior(b, point, prior)


def may_play(b: g.Board, point: int) -> bool:
    return point != b.ko and g.is_playable(b, point, b.turn)


def _chain_after(b: g.Board, point: int, colour: int, chain: g.Point) -> None:
    """Sets the totals of the chain that a stone here would make. A big capture adds 2 liberties."""
    joined: list[int] = cython.declare("int[4]")
    count = 0
    memset(chain, 0, cython.sizeof(g.Point))
    chain.stones = 1
    g.add_liberty(chain, point, -g.sides_of(b, point, colour))
    for side in range(4):
        other = point + b.around[side]
        if b.points[other].colour == colour:
            if _add(joined, count, b.points[other].chain) > count:
                g.add_totals(chain, cython.address(b.points[joined[count]]))
                count += 1
        elif b.points[other].colour == g.EMPTY:
            g.add_liberty(chain, other, 1)
        elif b.points[other].colour != g.EDGE and g.in_atari(b, other):
            g.add_liberty(chain, other, 1)
            if g.chain_size(b, other) > 1:
                g.add_liberty(chain, b.points[other].next, 1)


def _add(found: list[int], count: int, point: int) -> int:
    """Appends a point to a short list unless it is already there, and returns the new length."""
    for index in range(count):
        if found[index] == point:
            return count
    found[count] = point
    return count + 1


def _is_nakade(b: g.Board, point: int) -> bool:
    """Returns whether capturing the chain that this move makes would leave just one eye."""
    chains: list[int] = cython.declare("int[4]")
    count = 0
    for side in range(4):
        if b.points[point + b.around[side]].colour == b.turn:
            count = _add(chains, count, b.points[point + b.around[side]].chain)
    size = 1
    for index in range(count):
        size += g.chain_size(b, chains[index])
    if size <= 3 or size > 6:
        return size <= 3
    contacts = g.sides_of(b, point, b.turn)
    most = contacts
    for index in range(count):
        stone = chains[index]
        for _ in range(g.chain_size(b, stone)):
            sides = g.sides_of(b, stone, b.turn)
            if abs(stone - point) == 1 or abs(stone - point) == b.size + 1:
                sides += 1
            contacts += sides
            most = max(most, sides)
            stone = b.points[stone].next
    if contacts == 2 * size:  # the chain contains one 2x2 square
        return size < 6 or most == 4
    return most == size - 1


def is_bad_self_atari(b: g.Board, point: int) -> bool:
    """Returns whether a move puts its own chain in atari for nothing. Avoiding these keeps seki."""
    chain: g.Point = cython.declare(g.Point)
    _chain_after(b, point, b.turn, cython.address(chain))
    if g.chain_libs(cython.address(chain)) != 1:
        return False
    if not _is_nakade(b, point):
        return True
    other: int = cython.declare(cython.int, chain.powers.first // chain.pseudo_libs)
    if b.points[other].colour != g.EMPTY or is_eye(b, other, b.turn):
        return False
    return libs_after(b, other, b.turn) > 1  # the other liberty is the way to approach


def _vital_point(b: g.Board) -> int:
    """Returns the one point of the space just captured that touches the most other points of it."""
    vital: int = cython.declare(cython.int, g.PASS)
    most = 1
    for index in range(b.taken):
        sides = g.sides_of(b, b.prisoners[index], g.EMPTY)
        if sides >= most:
            vital, most = b.prisoners[index] if sides > most else g.PASS, sides
    return vital


def _counter_capture(b: g.Board, stone: int) -> int:
    """Returns a point where a chain can capture a neighbouring enemy chain, or PASS."""
    enemy = b.points[stone].colour ^ g.EDGE
    for _ in range(g.chain_size(b, stone)):
        for side in range(4 if g.sides_of(b, stone, enemy) else 0):
            other = stone + b.around[side]
            if (
                b.points[other].colour == enemy
                and g.in_atari(b, other)
                and g.last_liberty(b, other) != b.ko
            ):
                return g.last_liberty(b, other)
        stone = b.points[stone].next
    return g.PASS


def _escapes_ladder(b: g.Board, stone: int) -> bool:
    """Reads a ladder, and returns whether the chain in atari escapes. It changes the board."""
    exits: list[int] = cython.declare("int[2]")
    colour = b.turn
    for _ in range(4 * b.size):
        if not board.play(b, g.last_liberty(b, stone)):
            return False
        if g.count_libs(b, stone) != 2:
            return g.count_libs(b, stone) > 2
        board.liberties(b, stone, exits, 2)
        wider = 1 if libs_after(b, exits[1], colour) > libs_after(b, exits[0], colour) else 0
        if not may_play(b, exits[wider]):
            return True
        board.play(b, exits[wider])
        if not g.in_atari(b, stone) or _counter_capture(b, stone) != g.PASS:
            return True
    return True


def _starts_ladder(b: g.Board, point: int, stone: int) -> bool:
    """Returns whether a move catches an enemy chain with two liberties in a ladder."""
    copy: g.Board = cython.declare(g.Board)
    if g.count_libs(b, stone) != 2:
        return False
    after = cython.address(copy)
    g.copy_board(after, b)
    board.play(after, point)
    if not g.in_atari(after, stone) or _counter_capture(after, stone):
        return False
    return not _escapes_ladder(after, stone)


def _atari_moves(b: g.Board, centre: int, moves: list[int]) -> int:
    """Lists the captures and escapes of the chains on and beside a point, and returns the count."""
    count = 0
    for side in range(5):
        stone = centre + b.around[side] if side < 4 else centre
        if not g.is_stone(b.points[stone].colour) or not g.in_atari(b, stone):
            continue
        liberty = g.last_liberty(b, stone)
        if b.points[stone].colour != b.turn:
            if liberty != b.ko:
                count = _add(moves, count, liberty)
        elif capture := _counter_capture(b, stone):
            count = _add(moves, count, capture)
        elif _escapes(b, stone):
            count = _add(moves, count, liberty)
    return count


def _escapes(b: g.Board, stone: int) -> bool:
    """Returns whether the mover's chain in atari is saved by extending."""
    after: g.Board = cython.declare(g.Board)
    liberties = libs_after(b, g.last_liberty(b, stone), b.turn)
    if liberties != 2:
        return liberties > 2
    g.copy_board(cython.address(after), b)
    return _escapes_ladder(cython.address(after), stone)


def _two_liberty_moves(b: g.Board, moves: list[int]) -> int:
    """Lists the points that give more room to a two-liberty chain at or beside the last move."""
    exits: list[int] = cython.declare("int[2]")
    count = 0
    for side in range(5):
        stone = b.last + b.around[side] if side < 4 else b.last
        colour = b.points[stone].colour
        if colour != (b.turn if side < 4 else b.turn ^ g.EDGE) or g.count_libs(b, stone) != 2:
            continue
        for index in range(board.liberties(b, stone, exits, 2)):
            point = exits[index]
            if (
                libs_after(b, point, colour) > 2
                and point != b.ko
                and libs_after(b, point, b.turn) > 1
            ):
                count = _add(moves, count, point)
    return count


def _is_shape(b: g.Board, point: int) -> int:
    """Returns 1 if a point's neighbours match one of the shapes, and otherwise 0."""
    pattern = b.points[point].pattern
    return _SHAPES[pattern >> 3] >> (pattern & 7) & 1


def _shape_near(b: g.Board, centre: int, rng: Rng) -> int:
    points: list[int] = cython.declare("int[8]")
    count: int = cython.declare(cython.int, 0)
    for step in range(8):
        points[count] = near = centre + b.around[step]
        count += (b.points[near].colour == g.EMPTY) & _is_shape(b, near)
    while count:
        index = random_below(rng, count)
        point: int = cython.declare(cython.int, points[index])
        if point != b.ko and (
            g.sides_of(b, point, g.EMPTY) > 1 or libs_after(b, point, b.turn) > 1
        ):
            return point
        count -= 1
        points[index] = points[count]
    return g.PASS


def _tactical_prior(b: g.Board, point: int, prior: g.Prior) -> None:
    fight = 0
    for side in range(4):
        stone = point + b.around[side]
        if not g.is_stone(b.points[stone].colour):
            continue
        worth = 15 if g.chain_size(b, stone) == 1 else 30
        if not g.in_atari(b, stone):
            if b.points[stone].colour != b.turn and _starts_ladder(b, point, stone):
                fight = max(fight, 15)
        elif b.points[stone].colour != b.turn or _escapes(b, stone):
            fight = max(fight, worth)
        else:
            prior.losses += worth
    prior.wins += fight
    if not fight and libs_after(b, point, b.turn) < 2:
        prior.losses += 20


def _positional_prior(b: g.Board, point: int, prior: g.Prior) -> None:
    """Favours points near the last move and, in open areas, the third line over the edge."""
    stride = b.size + 1
    row: int = cython.declare(cython.int, b.points[point].row)
    column = g.column_of(b, point)
    if b.last != g.PASS:
        down, across = abs(row - b.points[b.last].row), abs(column - g.column_of(b, b.last))
        distance = down + across + max(down, across)
        prior.wins += 10 * (distance <= 3) + 6 * (distance <= 5) + 4 * (distance <= 6)
    pattern = b.points[point].pattern
    if (pattern ^ pattern >> 1) & 0x5555:  # a stone is next to it
        return
    line = min(row, column, stride - row, stride - column)
    if line > 4 or b.size < 7:
        return
    for down in range(max(row - 2, 1), min(row + 3, stride)):
        for across in range(max(column - 2, 1), min(column + 3, stride)):
            if b.points[down * stride + across].colour != g.EMPTY:
                return
    if line <= 2:
        prior.losses += 40 // line
    else:
        prior.wins += 10
