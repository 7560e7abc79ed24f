# cython: annotation_typing=False
"""The input planes that Go and Belife share: stones, liberties and the playouts' tactics."""

from typing import Any

import cython

if not cython.compiled:
    from turnwire.engine.games.goban import board, tactics
    from turnwire.engine.games.goban import layout as g

    ON = ANYWHERE = OURS = THEIRS = OUR_TERRITORY = THEIR_TERRITORY = ONE_LIBERTY = CHAIN_SIZE = 0
    KO = LAST = BEFORE_LAST = PASSED = PLAYABLE = CRAMPED = THEIR_CRAMPED = 0
    PRIOR = PRIOR_WEIGHT = SHARED_PLANES = 0


def draw(b: g.Board, cells: Any, planes: int, pass_ends: bool) -> None:
    """Fills in the shared planes. `pass_ends` says whether a pass would end the game as it is."""
    owners: list[int] = cython.declare("unsigned char[703]")
    liberties: list[int] = cython.declare("unsigned char[703]")
    found: list[int] = cython.declare("int[8]")
    board.find_territory(b, owners)
    for point in range(b.span):
        if g.is_stone(b.points[point].colour) and b.points[point].chain == point:
            liberties[point] = g.count_libs(b, point)
            if liberties[point] == 3:
                liberties[point] = board.liberties(b, point, found, 4)
    cell = cells
    for point in range(b.span):
        colour = b.points[point].colour
        if colour == g.EDGE:
            continue
        cell[ANYWHERE], cell[PASSED] = ON, ON * pass_ends
        if colour == g.EMPTY:
            if g.is_stone(owners[point]):
                cell[OUR_TERRITORY if owners[point] == b.turn else THEIR_TERRITORY] = ON
            _draw_empty(b, point, cell)
        else:
            cell[OURS if colour == b.turn else THEIRS] = ON
            cell[LAST], cell[BEFORE_LAST] = ON * (point == b.last), ON * (point == b.before_last)
            cell[CHAIN_SIZE] = min(16 * g.chain_size(b, point), ON)
            if 1 <= liberties[b.points[point].chain] <= 3:
                cell[ONE_LIBERTY + liberties[b.points[point].chain] - 1] = ON
        cell += planes


def _draw_empty(b: g.Board, point: int, cell: Any) -> None:
    prior: g.Prior = cython.declare(g.Prior)
    cell[KO] = ON * (point == b.ko)
    cell[THEIR_CRAMPED] = 85 * (3 - tactics.libs_after(b, point, b.turn ^ g.EDGE))
    if point != b.ko and g.is_playable(b, point, b.turn):
        cell[PLAYABLE], cell[CRAMPED] = ON, 85 * (3 - tactics.libs_after(b, point, b.turn))
        tactics.move_prior(b, point, cython.address(prior))
        cell[PRIOR] = cython.cast(cython.int, ON * prior.wins / (prior.wins + prior.losses))
        cell[PRIOR_WEIGHT] = cython.cast(cython.int, min(3 * (prior.wins + prior.losses), ON))
