# cython: infer_types=True, annotation_typing=False
"""Makes Belife's moves and forms its enterprises. A shift is a member's move or swap."""

import cython

if not cython.compiled:
    from enum import IntEnum

    from turnwire.engine.games.belife.state import (
        ALL_KINDS,
        EQUIPMENT,
        GOODS,
        HIRE,
        MANAGER,
        MONEY,
        WORKER,
        Hunt,
        State,
        kind_of,
        new_move,
        origin_of,
        target_of,
    )
    from turnwire.engine.games.goban import board
    from turnwire.engine.games.goban.layout import BLACK, EDGE, EMPTY, PASS, WHITE, Board
    from turnwire.engine.support.intrinsics.libc import abs, memset

    Flaw = IntEnum(
        "Flaw",
        "SOUND TAKEN NOT_YOURS NOT_A_MEMBER IMMOBILE OFF_LINE DISCONNECTS "
        "BAD_SWAP NOT_FOR_HIRE NO_ENTERPRISE",
    )


def clear(s: State, size: int) -> None:
    memset(s, 0, cython.sizeof(State) - cython.sizeof(Board))
    board.clear(cython.address(s.board), size)


def set_free(s: State, cell: int, kind: int) -> None:
    """Gives the stone on a cell its kind, as a free piece."""
    s.kinds[cell] = s.free[s.board.points[cell].colour - BLACK][cell] = kind


def flaw(s: State, move: int) -> int:
    """Returns the rule that a move breaks, not counting suicide, ko and repetition, or SOUND."""
    target = target_of(move)
    if move == PASS:
        return Flaw.SOUND
    if origin_of(move):
        return _shift_flaw(s, origin_of(move), target)
    if kind_of(move) != HIRE:
        return Flaw.SOUND if s.board.points[target].colour == EMPTY else Flaw.TAKEN
    if not s.free[WHITE - s.board.turn][target] & (WORKER | MANAGER):
        return Flaw.NOT_FOR_HIRE
    return Flaw.SOUND if can_hire(s, target, s.board.turn) else Flaw.NO_ENTERPRISE


def apply(s: State, move: int) -> bool:
    """Makes a move that has no flaw. Returns False for a suicide, which corrupts the position."""
    freed: list[int] = cython.declare("short[421]")
    b, origin, target, kind = (
        cython.address(s.board),
        origin_of(move),
        target_of(move),
        kind_of(move),
    )
    s.plies += 1
    if move == PASS:
        return board.play(b, PASS)
    if s.kinds[origin] == MONEY:
        s.kinds[origin], s.kinds[target] = s.kinds[target], MONEY
        board.end_turn(b, target)
        return True
    if origin:
        board.lift(b, origin)
        _hand_over(s, origin, target)
    elif kind == HIRE:
        board.lift(b, target)
        s.free[WHITE - b.turn][target] = 0
    if not board.play(b, target):
        return False
    if origin or kind == HIRE:
        b.ko = PASS  # a retake would not bring the old board back
    count = 0
    if not origin:
        set_free(s, target, s.kinds[target] if kind == HIRE else kind)
        freed[0], count = target, 1
    for index in range(b.taken):
        count += _dissolve(s, b.prisoners[index], b.turn, cython.address(freed[count]))
    form(s, freed, count)
    return True


def list_shifts(s: State, cell: int, moves: list[int]) -> int:
    """Lists the flawless shifts of the member on a cell, and returns their count: 40 at most."""
    count, kind = 0, s.kinds[cell]
    if kind == MONEY:
        target: int = cython.declare(cython.int, s.partner[cell])
        while target != cell:
            if s.kinds[target] != EQUIPMENT:
                moves[count] = new_move(0, cell, target)
                count += 1
            target = s.partner[target]
    elif kind != EQUIPMENT:
        for step in range(4 if kind == GOODS else 0, 4 if kind == WORKER else 8):
            target = cell
            for _ in range(5):  # any farther, and it could touch no other member
                target += s.board.around[step]
                if s.board.points[target].colour == EDGE:
                    break
                if s.board.points[target].colour == EMPTY and _stays_connected(s, cell, target):
                    moves[count] = new_move(0, cell, target)
                    count += 1
    return count


def can_hire(s: State, cell: int, colour: int) -> bool:
    found: Hunt = cython.declare(Hunt)
    kind = s.free[WHITE - colour][cell] & (WORKER | MANAGER)
    if not kind:
        return False
    hunt(s, cell, colour, kind, cython.address(found))
    return found.first[0] != 0


def hunt(s: State, cell: int, colour: int, kind: int, found: Hunt) -> None:
    """Finds the sets that a piece on this cell would join. A `kind` of 0 stands for any kind."""
    found.free, found.around = s.free[colour - BLACK], s.board.around
    found.members[0] = found.frontier[0] = cell
    found.first[0] = 0
    for size in range(6):
        found.lacking[size] = 0
    _extend(found, 1, kind, 1, 1)


def form(s: State, cells: list[int], count: int) -> None:
    """Forms every enterprise that qualifies and contains one of these cells."""
    found: Hunt = cython.declare(Hunt)
    first: list[int] = cython.declare("int[5]")
    while count:
        first[0] = hopeful = 0
        for index in range(count):
            cell = cells[index]
            if s.kinds[cell] and not s.partner[cell]:
                hunt(s, cell, s.board.points[cell].colour, s.kinds[cell], cython.address(found))
                if found.first[0]:
                    _keep_first(first, found.first)
                    cells[hopeful] = cell
                    hopeful += 1
        count = hopeful
        if count:
            unite(s, first)


def unite(s: State, members: list[int]) -> None:
    colour = s.board.points[members[0]].colour
    s.enterprises[colour] += 1
    for index in range(5):
        s.partner[members[index]] = members[(index + 1) % 5]
        s.free[colour - BLACK][members[index]] = 0


def are_connected(s: State, cells: list[int]) -> bool:
    """Returns whether five cells are connected by sides and corners. It reorders them."""
    reached = 1
    for index in range(5):
        if index == reached:
            return False
        for other in range(reached, 5):
            gap = abs(cells[other] - cells[index])
            if gap == 1 or s.board.size <= gap <= s.board.size + 2:
                cells[other], cells[reached] = cells[reached], cells[other]
                reached += 1
    return True


def _shift_flaw(s: State, origin: int, target: int) -> int:
    kind, stride = s.kinds[origin], s.board.size + 1
    if s.board.points[origin].colour != s.board.turn:
        return Flaw.NOT_YOURS
    if not s.partner[origin]:
        return Flaw.NOT_A_MEMBER
    if kind == EQUIPMENT:
        return Flaw.IMMOBILE
    if kind == MONEY:
        member = s.partner[origin]
        while member != origin and member != target:
            member = s.partner[member]
        return Flaw.BAD_SWAP if member == origin or s.kinds[member] == EQUIPMENT else Flaw.SOUND
    if s.board.points[target].colour != EMPTY:
        return Flaw.TAKEN
    down, across = abs(origin // stride - target // stride), abs(origin % stride - target % stride)
    if not ((kind != GOODS and not down * across) or (kind != WORKER and down == across)):
        return Flaw.OFF_LINE
    return Flaw.SOUND if _stays_connected(s, origin, target) else Flaw.DISCONNECTS


def _stays_connected(s: State, origin: int, target: int) -> bool:
    cells: list[int] = cython.declare("int[5]")
    cells[0] = target
    for index in range(1, 5):
        origin = s.partner[origin]
        cells[index] = origin
    return are_connected(s, cells)


def _hand_over(s: State, origin: int, target: int) -> None:
    """Moves a member's kind, and its place in the ring of partners, to another cell."""
    previous = origin
    while s.partner[previous] != origin:
        previous = s.partner[previous]
    s.partner[previous] = target
    s.partner[target], s.kinds[target] = s.partner[origin], s.kinds[origin]
    s.partner[origin] = s.kinds[origin] = 0


def _dissolve(s: State, cell: int, colour: int, freed: list[int]) -> int:
    """Clears a captured piece, frees and lists the rest of its enterprise, and counts those."""
    count = 0
    s.kinds[cell] = s.free[colour - BLACK][cell] = 0
    if s.partner[cell]:
        s.enterprises[colour] -= 1
    while s.partner[cell]:
        following = s.partner[cell]
        s.partner[cell] = 0
        if s.board.points[cell].colour == colour:
            set_free(s, cell, s.kinds[cell])
            freed[count] = cell
            count += 1
        cell = following
    return count


def _extend(found: Hunt, size: int, used: int, start: int, end: int) -> None:
    """Visits each set once, by Redelmeier's method: a cell that was skipped is not taken again."""
    found.lacking[size] |= ALL_KINDS ^ used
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
