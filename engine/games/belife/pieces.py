# cython: annotation_typing=False
"""Makes Belife's moves and forms its enterprises. A shift is a member's move or swap."""

import cython

if not cython.compiled:
    from enum import IntEnum

    from turnwire.engine.games.belife import layout as be
    from turnwire.engine.games.goban import board
    from turnwire.engine.games.goban import layout as g
    from turnwire.engine.support.intrinsics.libc import abs, memset

    Flaw = IntEnum(
        "Flaw",
        "SOUND TAKEN NOT_YOURS NOT_A_MEMBER IMMOBILE OFF_LINE DISCONNECTS "
        "BAD_SWAP NOT_FOR_HIRE NO_ENTERPRISE",
    )


def clear(pos: be.Position, size: int) -> None:
    memset(pos, 0, cython.sizeof(be.Position) - cython.sizeof(g.Board))
    board.clear(cython.address(pos.board), size)


def set_free(pos: be.Position, cell: int, kind: int) -> None:
    """Gives the stone on a cell its kind, as a free piece."""
    pos.kinds[cell] = pos.free[pos.board.points[cell].colour - g.BLACK][cell] = kind


def flaw(pos: be.Position, move: int) -> int:
    """Returns the rule that a move breaks, not counting suicide, ko and repetition, or SOUND."""
    target = be.target_of(move)
    if move == g.PASS:
        return Flaw.SOUND
    if be.origin_of(move):
        return _shift_flaw(pos, be.origin_of(move), target)
    if be.kind_of(move) != be.HIRE:
        return Flaw.SOUND if pos.board.points[target].colour == g.EMPTY else Flaw.TAKEN
    if not pos.free[g.WHITE - pos.board.turn][target] & (be.WORKER | be.MANAGER):
        return Flaw.NOT_FOR_HIRE
    return Flaw.SOUND if can_hire(pos, target, pos.board.turn) else Flaw.NO_ENTERPRISE


def apply(pos: be.Position, move: int) -> bool:
    """Makes a move that has no flaw. Returns False for a suicide, which corrupts the position."""
    freed: list[int] = cython.declare("short[421]")
    b = cython.address(pos.board)
    origin, target, kind = be.origin_of(move), be.target_of(move), be.kind_of(move)
    pos.plies += 1
    if move == g.PASS:
        return board.play(b, g.PASS)
    if pos.kinds[origin] == be.MONEY:
        pos.kinds[origin], pos.kinds[target] = pos.kinds[target], be.MONEY
        board.end_turn(b, target)
        return True
    if origin:
        board.lift(b, origin)
        _move_member(pos, origin, target)
    elif kind == be.HIRE:
        board.lift(b, target)
        pos.free[g.WHITE - b.turn][target] = 0
    if not board.play(b, target):
        return False
    if origin or kind == be.HIRE:
        b.ko = g.PASS  # a retake would not bring the old board back
    count = 0
    if not origin:
        set_free(pos, target, pos.kinds[target] if kind == be.HIRE else kind)
        freed[0], count = target, 1
    for index in range(b.taken):
        count += _dissolve(pos, b.prisoners[index], b.turn, cython.address(freed[count]))
    form(pos, freed, count)
    return True


def can_hire(pos: be.Position, cell: int, colour: int) -> bool:
    found: be.SetSearch = cython.declare(be.SetSearch)
    kind = pos.free[g.WHITE - colour][cell] & (be.WORKER | be.MANAGER)
    if not kind:
        return False
    find_sets(pos, cell, colour, kind, cython.address(found))
    return found.first[0] != 0


def find_sets(pos: be.Position, cell: int, colour: int, kind: int, found: be.SetSearch) -> None:
    """Finds the sets that a piece on this cell would join. A `kind` of 0 stands for any kind."""
    found.free, found.around = pos.free[colour - g.BLACK], pos.board.around
    found.members[0] = found.frontier[0] = cell
    found.first[0] = 0
    for size in range(6):
        found.lacking[size] = 0
    _extend(found, 1, kind, 1, 1)


def form(pos: be.Position, cells: list[int], count: int) -> None:
    """Forms every enterprise that qualifies and contains one of these cells."""
    found: be.SetSearch = cython.declare(be.SetSearch)
    first: list[int] = cython.declare("int[5]")
    while count:
        first[0] = hopeful = 0
        for index in range(count):
            cell = cells[index]
            if pos.kinds[cell] and not pos.partner[cell]:
                colour = pos.board.points[cell].colour
                find_sets(pos, cell, colour, pos.kinds[cell], cython.address(found))
                if found.first[0]:
                    _keep_first(first, found.first)
                    cells[hopeful] = cell
                    hopeful += 1
        count = hopeful
        if count:
            unite(pos, first)


def unite(pos: be.Position, members: list[int]) -> None:
    colour = pos.board.points[members[0]].colour
    pos.enterprises[colour] += 1
    for index in range(5):
        pos.partner[members[index]] = members[(index + 1) % 5]
        pos.free[colour - g.BLACK][members[index]] = 0


def are_connected(pos: be.Position, cells: list[int]) -> bool:
    """Returns whether five cells are connected by sides and corners. It reorders them."""
    reached = 1
    for index in range(5):
        if index == reached:
            return False
        for other in range(reached, 5):
            gap = abs(cells[other] - cells[index])
            if gap == 1 or pos.board.size <= gap <= pos.board.size + 2:
                cells[other], cells[reached] = cells[reached], cells[other]
                reached += 1
    return True


def _shift_flaw(pos: be.Position, origin: int, target: int) -> int:
    kind, stride = pos.kinds[origin], pos.board.size + 1
    if pos.board.points[origin].colour != pos.board.turn:
        return Flaw.NOT_YOURS
    if not pos.partner[origin]:
        return Flaw.NOT_A_MEMBER
    if kind == be.EQUIPMENT:
        return Flaw.IMMOBILE
    if kind == be.MONEY:
        member = pos.partner[origin]
        while member != origin and member != target:
            member = pos.partner[member]
        if member == origin or pos.kinds[member] == be.EQUIPMENT:
            return Flaw.BAD_SWAP
        return Flaw.SOUND
    if pos.board.points[target].colour != g.EMPTY:
        return Flaw.TAKEN
    down, across = abs(origin // stride - target // stride), abs(origin % stride - target % stride)
    if not ((kind != be.GOODS and not down * across) or (kind != be.WORKER and down == across)):
        return Flaw.OFF_LINE
    return Flaw.SOUND if _stays_connected(pos, origin, target) else Flaw.DISCONNECTS


def _stays_connected(pos: be.Position, origin: int, target: int) -> bool:
    cells: list[int] = cython.declare("int[5]")
    cells[0] = target
    for index in range(1, 5):
        origin = pos.partner[origin]
        cells[index] = origin
    return are_connected(pos, cells)


def _move_member(pos: be.Position, origin: int, target: int) -> None:
    """Moves a member's kind, and its place in the ring of partners, to another cell."""
    previous = origin
    while pos.partner[previous] != origin:
        previous = pos.partner[previous]
    pos.partner[previous] = target
    pos.partner[target], pos.kinds[target] = pos.partner[origin], pos.kinds[origin]
    pos.partner[origin] = pos.kinds[origin] = 0


def _dissolve(pos: be.Position, cell: int, colour: int, freed: list[int]) -> int:
    """Clears a captured piece, frees and lists the rest of its enterprise, and counts those."""
    count = 0
    pos.kinds[cell] = pos.free[colour - g.BLACK][cell] = 0
    if pos.partner[cell]:
        pos.enterprises[colour] -= 1
    while pos.partner[cell]:
        following = pos.partner[cell]
        pos.partner[cell] = 0
        if pos.board.points[cell].colour == colour:
            set_free(pos, cell, pos.kinds[cell])
            freed[count] = cell
            count += 1
        cell = following
    return count


def _extend(found: be.SetSearch, size: int, used: int, start: int, end: int) -> None:
    """Visits each set once, by Redelmeier's method: a cell that was skipped is not taken again."""
    found.lacking[size] |= be.ALL_KINDS ^ used
    if size == 5:
        _keep_first(found.first, found.members)
        return
    for step in range(8):
        cell = found.members[size - 1] + found.around[step]
        if found.free[cell] & ~used:
            found.frontier[end] = cell
            index = 0
            while found.frontier[index] != cell:
                index += 1
            end = max(end, index + 1)
    for index in range(start, end):
        cell = found.frontier[index]
        if found.free[cell] & ~used:
            found.members[size] = cell
            _extend(found, size + 1, used | found.free[cell], index + 1, end)


def _keep_first(first: list[int], members: list[int]) -> None:
    """Replaces `first` with the sorted `members`, if that set comes earlier in reading order."""
    ordered: list[int] = cython.declare("int[5]")
    for index in range(5):
        rank: int = cython.declare(cython.int, 0)
        for other in range(5):
            rank += members[other] < members[index]
        ordered[rank] = members[index]
    index = 0
    while first[0] and index < 4 and ordered[index] == first[index]:
        index += 1
    if not first[0] or ordered[index] < first[index]:
        for index in range(5):
            first[index] = ordered[index]
