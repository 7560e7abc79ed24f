# cython: annotation_typing=False
"""Lists the moves and swaps of an enterprise's members.

A member goes at most five cells, or it could touch no other. A set of its targets is therefore one
word, with a byte for each direction of the board's `around` and a bit for each distance.
"""

import cython

if not cython.compiled:
    from turnwire.engine.games.belife import layout as be
    from turnwire.engine.games.goban import layout as g
    from turnwire.engine.support.intrinsics.bits import ctz
    from turnwire.engine.support.intrinsics.libc import abs

_DOWN: list[int] = cython.declare("int[8]", [-1, 1, 0, 0, -1, 1, -1, 1])
_ACROSS: list[int] = cython.declare("int[8]", [0, 0, -1, 1, -1, 1, 1, -1])


def list_shifts(pos: be.Position, cell: int, moves: list[int]) -> int:
    """Lists the flawless shifts of the member on a cell, and returns their count: under 40."""
    count: int = cython.declare(cython.int, 0)
    kind, b = pos.kinds[cell], cython.address(pos.board)
    if kind == be.MONEY:
        target: int = cython.declare(cython.int, pos.partner[cell])
        for _ in range(4):
            moves[count] = be.new_move(0, cell, target)
            count += pos.kinds[target] != be.EQUIPMENT
            target = pos.partner[target]
    elif kind != be.EQUIPMENT:
        targets = _on_lines(b, cell, kind) & _connecting(pos, cell)
        while targets:
            target = cell + b.around[ctz(targets) >> 3] * (1 + (ctz(targets) & 7))
            moves[count] = be.new_move(0, cell, target)
            count += b.points[target].colour == g.EMPTY
            targets &= targets - 1
    return count


def _on_lines(b: g.Board, cell: int, kind: int) -> int:
    """Returns the targets that are on the board, and on the lines along which this kind moves."""
    room: list[int] = cython.declare("int[8]")
    one: int = cython.declare(cython.ulonglong, 1)
    lines: int = cython.declare(cython.ulonglong, 0)
    row, column = b.points[cell].row, g.column_of(b, cell)
    room[0], room[1], room[2], room[3] = row - 1, b.size - row, column - 1, b.size - column
    room[4], room[5] = min(room[0], room[2]), min(room[1], room[3])
    room[6], room[7] = min(room[0], room[3]), min(room[1], room[2])
    for step in range(8):
        lines |= (one << min(room[step], 5)) - 1 << 8 * step
    straight = (one << 32) - 1
    return lines & (straight * (kind != be.GOODS) | ~straight * (kind != be.WORKER))


def _connecting(pos: be.Position, cell: int) -> int:
    """Returns the targets that touch every group into which the other four members fall."""
    others: list[int] = cython.declare("int[4]")
    linked: list[int] = cython.declare("int[4]")
    touching: list[int] = cython.declare("unsigned long long[4]")
    b, stride, member = cython.address(pos.board), pos.board.size + 1, cell
    for index in range(4):
        others[index] = member = pos.partner[member]
        down = b.points[member].row - b.points[cell].row
        across = g.column_of(b, member) - g.column_of(b, cell)
        touching[index], linked[index] = _BESIDE[9 * (down + 4) + across + 4], 0
        for other in range(index):
            gap = abs(member - others[other])
            is_link: int = cython.declare(cython.int, (gap == 1) | (abs(gap - stride) <= 1))
            linked[index] |= is_link << other
            linked[other] |= is_link << index
    for via in range(4):  # Warshall's closure
        for index in range(4):
            is_link = linked[index] >> via & 1
            linked[index] |= is_link * linked[via]
            touching[index] |= is_link * touching[via]
    return touching[0] & touching[1] & touching[2] & touching[3]


def _beside(down: int, across: int) -> int:
    """Returns the targets that touch the cell which is so far down and across from the origin."""
    targets: int = cython.declare(cython.ulonglong, 0)
    for step in range(8):
        for far in range(1, 6):
            if max(abs(far * _DOWN[step] - down), abs(far * _ACROSS[step] - across)) == 1:
                targets |= cython.cast(cython.ulonglong, 1) << 8 * step + far - 1
    return targets


_BESIDE: list[int] = cython.declare("unsigned long long[81]")
_BESIDE[:] = [_beside(down, across) for down in range(-4, 5) for across in range(-4, 5)]
