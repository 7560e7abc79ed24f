# cython: annotation_typing=False
"""The input planes that Go and Belife share: stones, liberties and the playouts' tactics.

Most of the time would go to mispredicted branches, so stones and empty points have loops of their
own, and only the points beside a weak chain are read out.
"""

from typing import Any

import cython

if not cython.compiled:
    from turnwire.engine.games.goban import board, tactics
    from turnwire.engine.games.goban import layout as g
    from turnwire.engine.support.intrinsics.libc import memset

    ON = ANYWHERE = OURS = THEIRS = OUR_TERRITORY = THEIR_TERRITORY = ONE_LIBERTY = CHAIN_SIZE = 0
    KO = LAST = BEFORE_LAST = PASSED = PLAYABLE = CRAMPED = THEIR_CRAMPED = 0
    PRIOR = PRIOR_WEIGHT = SHARED_PLANES = IN_ATARI = HAS_TWO = HAS_THREE = HAS_MORE = 0
    THEIR_MARKS = 0


def draw(b: g.Board, cells: Any, planes: int, pass_ends: bool) -> None:
    """Fills in the shared planes. `pass_ends` says whether a pass would end the game as it is."""
    stones: list[int] = cython.declare("short[703]")
    chains: list[int] = cython.declare("short[703]")
    liberties: list[int] = cython.declare("short[703]")
    marks: list[int] = cython.declare("unsigned char[703]")
    owners: list[int] = cython.declare("unsigned char[703]")
    count, turn, stride = board.list_stones(b, stones), b.turn, b.size + 1
    memset(chains, 0, b.span * cython.sizeof(cython.short))
    memset(marks, 0, b.span)
    for index in range(count):
        chains[stones[index]] = b.points[stones[index]].chain
    _count_liberties(b, chains, liberties)
    for index in range(count):
        point = stones[index]
        cell = cells + g.cell_of(b, point) * planes
        is_theirs: int = cython.declare(cython.int, b.points[point].colour != turn)
        libs = min(liberties[chains[point]], 4)
        marks[point] = 1 << libs >> 1 << THEIR_MARKS * is_theirs
        cell[ANYWHERE], cell[PASSED], cell[OURS + is_theirs] = ON, ON * pass_ends, ON
        cell[LAST], cell[BEFORE_LAST] = ON * (point == b.last), ON * (point == b.before_last)
        cell[CHAIN_SIZE] = min(16 * g.chain_size(b, point), ON)
        for plane in range(3):
            cell[ONE_LIBERTY + plane] = ON * (libs == plane + 1)
    board.find_territory(b, owners)
    for slot in range(b.empties):
        point = b.points[slot].empty_point
        cell = cells + g.cell_of(b, point) * planes
        cell[ANYWHERE], cell[PASSED] = ON, ON * pass_ends
        cell[OUR_TERRITORY] = ON * (owners[point] == turn)
        cell[THEIR_TERRITORY] = ON * (owners[point] == turn ^ g.EDGE)
        near = marks[point - stride] | marks[point - 1] | marks[point + 1] | marks[point + stride]
        _draw_empty(b, point, near, cell)


def _count_liberties(b: g.Board, chains: list[int], liberties: list[int]) -> None:
    """Counts each chain's liberties. `chains` has each stone's chain, and 0 for any other point."""
    memset(liberties, 0, b.span * cython.sizeof(cython.short))
    for slot in range(b.empties):
        point = b.points[slot].empty_point
        up, down = chains[point - b.size - 1], chains[point + b.size + 1]
        left, right = chains[point - 1], chains[point + 1]
        liberties[up] += 1
        liberties[down] += down != up
        liberties[left] += (left != up) & (left != down)
        liberties[right] += (right != up) & (right != down) & (right != left)


def _draw_empty(b: g.Board, point: int, near: int, cell: Any) -> None:
    """Draws the tactics of an empty point. `near` has the marks of the chains beside it."""
    prior: g.Prior = cython.declare(g.Prior)
    ours, theirs = near & (1 << THEIR_MARKS) - 1, near >> THEIR_MARKS
    cell[KO] = ON * (point == b.ko)
    cell[THEIR_CRAMPED] = 85 * (3 - _libs_after(b, point, b.turn ^ g.EDGE, theirs, ours))
    libs = _libs_after(b, point, b.turn, ours, theirs)
    if point == b.ko or not libs:
        return
    cell[PLAYABLE], cell[CRAMPED] = ON, 85 * (3 - libs)
    if (ours & IN_ATARI) | (theirs & (IN_ATARI | HAS_TWO)) | (libs < 2):
        tactics.move_prior(b, point, cython.address(prior))
    else:
        tactics.quiet_prior(b, point, cython.address(prior))
    cell[PRIOR] = cython.cast(cython.int, ON * prior.wins / (prior.wins + prior.losses))
    cell[PRIOR_WEIGHT] = min(cython.cast(cython.int, 3 * (prior.wins + prior.losses)), ON)


def _libs_after(b: g.Board, point: int, colour: int, own: int, other: int) -> int:
    """Returns `tactics.libs_after`, given the marks of each side's chains beside the point."""
    libs = min(g.sides_of(b, point, g.EMPTY) + (own & HAS_MORE), 3)
    if (libs < 3) & ((own & (HAS_TWO | HAS_THREE)) | (other & IN_ATARI) != 0):
        return tactics.libs_after(b, point, colour)
    return libs
