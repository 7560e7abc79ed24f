# mypy: warn-return-any=False
"""Builds an army's magic bitboard attack tables when the army is first used."""

from threading import Lock

import cython

from turnwire.engine.games.chess.armies import ARMIES, BISHOP, ROOK, Movement, Offsets

if not cython.compiled:
    from turnwire.engine.games.chess import layout as c
    from turnwire.engine.support.intrinsics.bits import ctz, popcount

# The first seed that gives a working magic number for each square. These only save time: a search
# that starts from zero finds the same magics.
# fmt: off
_SEEDS = {
    ROOK: (
        20805, 15027, 116649, 8569, 53725, 71650, 80862, 30064, 19002, 18844, 18844, 9160, 54224,
        11447, 14376, 17518, 8406, 28343, 68967, 114743, 5841, 23649, 3090, 6253, 617, 24730,
        63101, 4158, 48100, 2310, 12315, 13444, 3895, 7312, 18844, 65527, 11565, 23075, 9457,
        13367, 31822, 2842, 13174, 9618, 45212, 11447, 21636, 2763, 6073, 20962, 13174, 436,
        48100, 3522, 3415, 43113, 6886, 702, 20240, 37138, 29353, 119347, 4297, 3247,
    ),
    BISHOP: (
        4228, 310, 582, 559, 975, 479, 493, 12545, 1151, 1656, 533, 1106, 515, 701, 515, 21, 761,
        861, 2088, 2135, 6242, 5957, 973, 907, 4820, 286, 2174, 76013, 12383, 599, 283, 2192, 829,
        1620, 4748, 2430, 232148, 3081, 286, 1684, 5408, 187, 4840, 4584, 2668, 1720, 724, 582,
        1291, 187, 910, 251, 861, 350, 365, 310, 12545, 21, 251, 599, 568, 625, 1151, 4228,
    ),
}
# fmt: on

_GOLDEN = cython.declare(c.Key, 0x9E3779B97F4A7C15)
_MIXERS = cython.declare("unsigned long long[2]", [0xBF58476D1CE4E5B9, 0x94D049BB133111EB])

_armies = cython.declare(c.Army[3])
_riders = cython.declare(c.Rider[9 * 64])
_routes = cython.declare("unsigned long long[9][64][64]")  # [movement][origin][target]
# The rook's tables take 102,400 entries, and the bishop's 5,248.
_pool = cython.declare("unsigned long long[110000]")
_pool_used = cython.declare(cython.int, 0)
_movements: dict[Movement, int] = {}
_building = Lock()


def splitmix(seed: c.Key) -> c.Key:
    """Returns the SplitMix64 generator's output for a seed."""
    mixed: c.Key = (seed + 1) * _GOLDEN
    mixed = (mixed ^ mixed >> 30) * _MIXERS[0]
    mixed = (mixed ^ mixed >> 27) * _MIXERS[1]
    return mixed ^ mixed >> 31


@cython.cfunc
def _trace_routes(movement: Movement, index: cython.int) -> cython.void:
    """Records the squares that must be empty for each move, or EVERYWHERE if there is no move."""
    diagonal: cython.bint = movement.diagonal
    leaps: cython.bint = movement.leaps
    bends: cython.bint = movement.bends
    nearest: cython.int = movement.nearest
    farthest: cython.int = movement.farthest
    origin: cython.int
    target: cython.int
    for origin in range(64):
        for target in range(64):
            files, ranks = target % 8 - origin % 8, target // 8 - origin // 8
            near, far = min(abs(files), abs(ranks)), max(abs(files), abs(ranks))
            step = (files > 0) - (files < 0) + 8 * ((ranks > 0) - (ranks < 0))
            route: c.Bitboard = c.EVERYWHERE
            if bends and near == 1 and far == 2:
                route = c.bit(origin + step if diagonal else target - step)
            elif near == (far if diagonal else 0) and nearest <= far <= farthest:
                route = 0
                for distance in range(nearest, far):
                    route |= c.bit(origin + distance * step)
            _routes[index][origin][target] = 0 if leaps and route != c.EVERYWHERE else route


@cython.cfunc
def _reach(index: cython.int, origin: cython.int) -> c.Bitboard:
    reach: c.Bitboard = 0
    for target in range(64):
        if _routes[index][origin][target] != c.EVERYWHERE:
            reach |= c.bit(target)
    return reach


@cython.cfunc
def _fill(rider: c.RiderP, routes: cython.p_ulonglong, reach: c.Bitboard) -> cython.bint:
    """Fills a rider's table. Returns False if its magic maps two attack sets to one entry."""
    for entry in range(1 << 64 - rider.shift):
        rider.table[entry] = c.EVERYWHERE
    blockers: c.Bitboard = 0
    while True:
        seen: c.Bitboard = 0
        targets = reach
        while targets:
            seen |= 0 if routes[ctz(targets)] & blockers else targets & -targets
            targets &= targets - 1
        place = blockers * rider.magic >> rider.shift
        if rider.table[place] != c.EVERYWHERE and rider.table[place] != seen:
            return False
        rider.table[place] = seen
        blockers = blockers - rider.mask & rider.mask
        if not blockers:
            return True


@cython.cfunc
def _index_of(movement: Movement) -> cython.int:
    """Returns the index of a movement's routes and riders, building them on first use."""
    global _pool_used
    if movement in _movements:
        return _movements[movement]
    # A slider that skips a square reads the plain slider's table, with that square masked out.
    plain: cython.int = _index_of(movement._replace(nearest=1)) if movement.nearest > 1 else -1
    index: cython.int = len(_movements)
    seeds = _SEEDS.get(movement, (0,) * 64)
    _trace_routes(movement, index)
    for origin in range(64):
        rider = cython.address(_riders[64 * index + origin])
        if plain >= 0:
            rider[0] = _riders[64 * plain + origin]
        reach = _reach(index, origin)
        rider.mask = 0
        for target in range(64):
            rider.mask |= _routes[index][origin][target] if reach & c.bit(target) else 0
        if plain < 0:
            rider.shift = 64 - max(1, popcount(rider.mask))
            rider.table = cython.address(_pool[_pool_used])
            _pool_used += 1 << 64 - rider.shift
            seed: c.Key = seeds[origin]
            while True:
                rider.magic = splitmix(3 * seed) & splitmix(3 * seed + 1) & splitmix(3 * seed + 2)
                if _fill(rider, _routes[index][origin], reach):
                    break
                seed += 1
    _movements[movement] = index
    return index


@cython.cfunc
def _stride(files: cython.int, ranks: cython.int, colour: cython.int) -> c.Stride:
    stride = cython.declare(c.Stride)
    stride.delta = files + (-8 if colour else 8) * ranks
    stride.origins = ~(c.FILE_A if files < 0 else c.FILE_H if files > 0 else 0)
    stride.origins &= ~c.home_rank(colour, 7)
    return stride


@cython.cfunc
def _build_pawns(army: c.ArmyP, steps: Offsets, captures: Offsets) -> cython.void:
    army.step_count, army.capture_count = len(steps), len(captures)
    for colour in range(2):
        for way, (files, ranks) in enumerate(steps):
            army.steps[colour][way] = _stride(files, ranks, colour)
        for way, (files, ranks) in enumerate(captures):
            army.captures[colour][way] = _stride(files, ranks, colour)
        for origin in range(64):
            targets = c.pawn_cover(army, colour, c.bit(origin))
            army.pawn_attacks[colour][origin] = targets
            while targets:
                army.pawn_attackers[colour][ctz(targets)] |= c.bit(origin)
                targets &= targets - 1


@cython.cfunc
def _add_movement(
    army: c.ArmyP, slot: cython.int, part: cython.int, index: cython.int
) -> cython.void:
    for origin in range(64):
        army.riders[slot + part][origin] = _riders[64 * index + origin]
        targets = _reach(index, origin)
        army.reach[slot][origin] |= targets
        while targets:
            army.paths[slot][ctz(targets)][origin] = _routes[index][origin][ctz(targets)]
            targets &= targets - 1


@cython.cfunc
def _build(name: str, army: c.ArmyP) -> cython.void:
    described = ARMIES[name]
    _build_pawns(army, described.pawn_steps, described.pawn_captures)
    for slot, unit in enumerate(described.units):
        army.values[slot] = unit.value
        for part, movement in enumerate(unit.movements):
            _add_movement(army, slot, part, _index_of(movement))
    for place, (_, slot) in enumerate(sorted([(army.values[s], s) for s in range(1, 5)])):
        army.by_value[place] = slot
    for square in range(64):
        row = c.bit(square) | c.bit(square) << 1 & ~c.FILE_A | c.bit(square) >> 1 & ~c.FILE_H
        army.reach[c.KING][square] = (row | row << 8 | row >> 8) ^ c.bit(square)
    army.last_promotion = len(described.promotions)


def army_tables(name: str) -> c.ArmyP:
    race: cython.int = list(ARMIES).index(name)
    army = cython.address(_armies[race])
    with _building:
        if not army.last_promotion:
            army.race = race
            _build(name, army)
    return cython.cast(c.ArmyP, army)


def unit_routes(name: str, slot: cython.int, origin: cython.int) -> dict[int, int]:
    """Returns each empty-board target of an officer or king, with the bitboard of its path."""
    army = army_tables(name)
    if not (c.KNIGHT <= slot <= c.KING and 0 <= origin < 64):
        raise ValueError("no such unit or square")
    return {
        target: army.paths[slot][target][origin] if slot != c.KING else 0
        for target in range(64)
        if army.reach[slot][origin] & c.bit(target)
    }
