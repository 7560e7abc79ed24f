# cython: annotation_typing=False
"""Keeps track of stones, chains and captures. No function checks its arguments."""

import cython

if not cython.compiled:
    from turnwire.engine.games.goban import layout as g
    from turnwire.engine.support.intrinsics.libc import memset


def clear(b: g.Board, size: int) -> None:
    stride = size + 1
    b.span = (size + 2) * stride + 1
    memset(b, 0, g.board_bytes(b))
    b.size, b.span, b.turn = size, (size + 2) * stride + 1, g.BLACK
    b.around[0], b.around[2], b.around[4], b.around[6] = -stride, -1, -stride - 1, -stride + 1
    for step in range(0, 8, 2):
        b.around[step + 1] = -b.around[step]
    for point in range(b.span):
        b.points[point].colour, b.points[point].row = g.EDGE, point // stride
        b.points[point].pattern = 0xFFFF
    for row in range(1, size + 1):
        for column in range(1, size + 1):
            _set_colour(b, row * stride + column, g.EMPTY)


def put(b: g.Board, point: int, colour: int) -> None:
    """Puts a stone on an empty point, without capturing anything."""
    _set_colour(b, point, colour)
    stone = cython.address(b.points[point])
    stone.chain = stone.next = point
    stone.stones = 1
    stone.pseudo_libs = 0
    memset(cython.address(stone.powers), 0, cython.sizeof(g.Powers))
    for side in range(4):
        other = point + b.around[side]
        if b.points[other].colour == g.EMPTY:
            _touch(b, point, other, 1)
        elif b.points[other].colour != g.EDGE:
            _touch(b, other, point, -1)
            if b.points[other].colour == colour and b.points[other].chain != stone.chain:
                _join(b, b.points[other].chain, stone.chain)


def lift(b: g.Board, point: int) -> None:
    """Takes one stone off the board, which may split its chain."""
    stones: list[int] = cython.declare("short[703]")
    colour = b.points[point].colour
    for index in range(1, _remove(b, point, stones)):
        put(b, stones[index], colour)


def play(b: g.Board, point: int) -> bool:
    """Plays on an empty point, or passes. Returns False for a suicide, and removes its stones."""
    if point == g.PASS:
        passes = b.passes + 1
        end_turn(b, g.PASS)
        b.passes = passes
        return True
    colour = b.turn
    hemmed_in = not g.sides_of(b, point, g.EMPTY) and not g.sides_of(b, point, colour)
    end_turn(b, point)
    put(b, point, colour)
    for side in range(4):
        other = point + b.around[side]
        if b.points[other].colour == b.turn and not b.points[b.points[other].chain].pseudo_libs:
            _capture(b, other)
    if hemmed_in and b.taken == 1:
        b.ko = b.prisoners[0]
    if b.points[b.points[point].chain].pseudo_libs:
        return True
    _capture(b, point)
    return False


def end_turn(b: g.Board, point: int) -> None:
    b.turn ^= g.EDGE
    b.before_last, b.last = b.last, point
    b.ko = b.passes = b.taken = 0


def liberties(b: g.Board, stone: int, found: list[int], most: int) -> int:
    """Writes up to `most` of a chain's liberties to `found`, and returns their count."""
    count = 0
    point = stone
    while True:
        if g.sides_of(b, point, g.EMPTY):
            for side in range(4):
                other = point + b.around[side]
                if b.points[other].colour == g.EMPTY:
                    found[count] = other
                    index = 0
                    while found[index] != other:
                        index += 1
                    count = max(count, index + 1)
                    if count == most:
                        return count
        point = b.points[point].next
        if point == stone:
            return count


def find_territory(b: g.Board, owners: list[int]) -> int:
    """Returns Black's enclosed empty points minus White's.

    For each empty point, `owners` gets the colour that alone borders its region, or else EDGE.
    """
    # A word has a bit for each point of a row: in its low half for Black, in its high for White.
    empty: list[int] = cython.declare("unsigned long long[27]")
    reached: list[int] = cython.declare("unsigned long long[27]")
    both: int = cython.declare(cython.ulonglong, 0x100000001)
    stride = b.size + 1
    for row in range(stride + 1):
        empty[row] = reached[row] = 0
    for slot in range(b.empties):
        point = b.points[slot].empty_point
        borders: int = cython.declare(cython.ulonglong, g.sides_of(b, point, g.WHITE) > 0)
        borders = borders << 32 | (g.sides_of(b, point, g.BLACK) > 0)
        empty[b.points[point].row] |= both << g.column_of(b, point)
        reached[b.points[point].row] |= borders << g.column_of(b, point)
    grown = both
    while grown:
        grown = 0
        for row in range(1, stride):
            near = reached[row - 1] | reached[row + 1] | reached[row] << 1 | reached[row] >> 1
            grown |= near & empty[row] & ~reached[row]
            reached[row] |= near & empty[row]
    memset(owners, g.EMPTY, b.span)
    lead = 0
    for slot in range(b.empties):
        point = b.points[slot].empty_point
        borders = reached[b.points[point].row] >> g.column_of(b, point)
        by_black: int = cython.declare(cython.int, borders & 1)
        by_white: int = cython.declare(cython.int, borders >> 32 & 1)
        owners[point] = g.BLACK * by_black + g.WHITE * by_white or g.EDGE
        lead += by_black - by_white
    return lead


def list_stones(b: g.Board, stones: list[int]) -> int:
    """Lists the points that hold a stone, and returns their count."""
    count: int = cython.declare(cython.int, 0)
    for point in range(b.size + 2, b.span - b.size - 2):
        stones[count] = point
        count += (b.points[point].colour ^ b.points[point].colour >> 1) & 1
    return count


def _set_colour(b: g.Board, point: int, colour: int) -> None:
    """Fills or empties a point, and updates the patterns and the list of empty points."""
    change = b.points[point].colour ^ colour
    b.points[point].colour = colour
    for step in range(8):
        b.points[point - b.around[step]].pattern ^= change << 2 * step
    if colour == g.EMPTY:
        b.points[point].slot = b.empties
        b.points[b.empties].empty_point = point
        b.empties += 1
    else:
        b.empties -= 1
        moved = b.points[b.empties].empty_point
        b.points[moved].slot = b.points[point].slot
        b.points[b.points[point].slot].empty_point = moved


def _touch(b: g.Board, stone: int, liberty: int, sign: int) -> None:
    g.add_liberty(cython.address(b.points[b.points[stone].chain]), liberty, sign)


def _join(b: g.Board, chain: int, other: int) -> None:
    if b.points[chain].stones < b.points[other].stones:
        chain, other = other, chain
    large, small = cython.address(b.points[chain]), cython.address(b.points[other])
    g.add_totals(large, small)
    while b.points[other].chain != chain:
        b.points[other].chain = chain
        other = b.points[other].next
    large.next, small.next = small.next, large.next


def _remove(b: g.Board, stone: int, removed: list[int]) -> int:
    """Takes a chain off, lists its stones with `stone` first, and returns their count."""
    enemy = b.points[stone].colour ^ g.EDGE
    count = g.chain_size(b, stone)
    for index in range(count):
        removed[index] = stone
        _set_colour(b, stone, g.EMPTY)
        for side in range(4):
            if b.points[stone + b.around[side]].colour == enemy:
                _touch(b, stone + b.around[side], stone, 1)
        stone = b.points[stone].next
    return count


def _capture(b: g.Board, stone: int) -> None:
    colour = b.points[stone].colour
    count = _remove(b, stone, cython.address(b.prisoners[b.taken]))
    b.taken += count
    b.lost[colour] += count
