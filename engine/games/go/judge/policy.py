# cython: annotation_typing=False
"""The playout policy with which the judge finishes a stopped game.

It differs from the search's policy in two ways. Both sides know the vital points of eye spaces, and
neither starts a new invasion, because only the stones already on the board are in question. Each
function works for the player to move. One that picks a move returns PASS if it finds none.
"""

import cython

if not cython.compiled:
    from turnwire.engine.games.go.judge.zone import Zone
    from turnwire.engine.games.goban import board, tactics
    from turnwire.engine.games.goban import layout as g
    from turnwire.engine.support.intrinsics.rng import Rng, random_below

    EYE_SPACE = POCKET = 0


def choose(b: g.Board, zone: Zone, rng: Rng) -> int:
    point = tactics.urgent_move(b, rng)
    if not zone.holds[point]:
        point = _eye_reply(b, rng)
    if not zone.holds[point]:
        point = tactics.shape_move(b, rng)
    if zone.holds[point]:
        return point
    point = _near_move(b, zone, rng) or _random_move(b, zone, rng)
    if point == g.PASS:
        return g.PASS
    # A move that falls in an eye space goes to the vital point instead.
    vital = _vital_point(b, point, b.turn, rng) or _vital_point(b, point, b.turn ^ g.EDGE, rng)
    return vital if zone.holds[vital] else point


def _near_move(b: g.Board, zone: Zone, rng: Rng) -> int:
    """Usually answers beside the last move, so that no side gets several moves in a fight."""
    if b.last == g.PASS or random_below(rng, 100) >= 75:
        return g.PASS
    first = random_below(rng, 8)
    for step in range(first, first + 8):
        point = b.last + b.around[step & 7]
        if (
            zone.holds[point]
            and _is_worth_trying(b, point)
            and tactics.libs_after(b, point, b.turn) > 1
        ):
            return point
    return g.PASS


def _random_move(b: g.Board, zone: Zone, rng: Rng) -> int:
    for left in range(zone.size, 0, -1):
        slot = random_below(rng, left)
        point: int = cython.declare(cython.int, zone.points[slot])
        zone.points[slot], zone.points[left - 1] = zone.points[left - 1], point
        if _is_worth_trying(b, point):
            return point
    return g.PASS


def _is_worth_trying(b: g.Board, point: int) -> bool:
    return b.points[point].colour == g.EMPTY and _is_harmless(b, point) and _is_supported(b, point)


def _is_harmless(b: g.Board, point: int) -> bool:
    """Returns whether a move on an empty point is legal, fills no eye and gives no chain away."""
    if g.sides_of(b, point, g.EMPTY) >= 2:
        return True
    if tactics.is_eye(b, point, b.turn) or not tactics.may_play(b, point):
        return False
    if not g.sides_of(b, point, b.turn) or tactics.libs_after(b, point, b.turn) > 1:
        return True
    return not tactics.is_bad_self_atari(b, point) and not _feeds_second_eye(b, point)


def _feeds_second_eye(b: g.Board, point: int) -> bool:
    """Returns whether the chains that a stone here would sacrifice touch an enemy with an eye.

    Such a sacrifice kills nothing, and it may give up a seki.
    """
    for side in range(4):
        stone = point + b.around[side]
        if b.points[stone].colour != b.turn:
            continue
        for _ in range(g.chain_size(b, stone)):
            for step in range(4):
                other = stone + b.around[step]
                if b.points[other].colour == b.turn ^ g.EDGE and _has_eye(b, other):
                    return True
            stone = b.points[stone].next
    return False


def _has_eye(b: g.Board, stone: int) -> bool:
    """Returns whether one of a chain's first four liberties is an eye. A seki has no more."""
    liberties: list[int] = cython.declare("int[4]")
    for index in range(board.liberties(b, stone, liberties, 4)):
        if tactics.is_eye(b, liberties[index], b.points[stone].colour):
            return True
    return False


def _is_supported(b: g.Board, point: int) -> bool:
    """Returns whether a point is next to a friend, or in too small a space to be an invasion."""
    pocket: list[int] = cython.declare("int[16]")
    if g.sides_of(b, point, b.turn) or g.corners_of(b, point, b.turn):
        return True
    return _flood(b, point, 1 << g.EMPTY, pocket, POCKET) > 0


def _eye_reply(b: g.Board, rng: Rng) -> int:
    """Answers a move in one of our eye spaces, or a move that shapes one of the opponent's."""
    if b.last == g.PASS or random_below(rng, 100) >= 95:
        return g.PASS
    vital = _vital_point(b, b.last, b.turn, rng)
    for side in range(4):
        if vital == g.PASS and b.points[b.last + b.around[side]].colour == g.EMPTY:
            vital = _vital_point(b, b.last + b.around[side], b.turn ^ g.EDGE, rng)
    return vital


def _vital_point(b: g.Board, start: int, owner: int, rng: Rng) -> int:
    """Returns the best connected free point of `owner`'s eye space at `start`, or PASS."""
    space: list[int] = cython.declare("int[16]")
    vital: int = cython.declare(cython.int, g.PASS)
    most, ties = 2, 0
    for index in range(_flood(b, start, 1 << g.EMPTY | 1 << (owner ^ g.EDGE), space, EYE_SPACE)):
        point = space[index]
        sides = g.sides_of(b, point, g.EMPTY) + g.sides_of(b, point, owner ^ g.EDGE)
        if sides >= most and b.points[point].colour == g.EMPTY and _is_harmless(b, point):
            ties = ties + 1 if sides == most else 1
            most = sides
            if not random_below(rng, ties):
                vital = point
    return vital


def _flood(b: g.Board, start: int, colours: int, found: list[int], most: int) -> int:
    """Flood-fills from `start` through `colours`, a bit mask, and writes the points to `found`.

    Returns their count, or 0 if there are more than `most`.
    """
    found[0] = start
    size, visited = 1, 0
    while visited < size:
        for side in range(4):
            other = found[visited] + b.around[side]
            if colours >> b.points[other].colour & 1:
                found[size] = other
                index = 0
                while found[index] != other:
                    index += 1
                size = max(size, index + 1)
                if size > most:
                    return 0
        visited += 1
    return size
