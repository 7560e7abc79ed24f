"""First guesses at the weights, which self-play starts from and the fit is drawn towards.

python -m training.prior OUT.json
"""

import math
import sys
from collections.abc import Iterable
from pathlib import Path

from training.weights import write_weights
from turnwire.engine.games.chess.armies import ARMIES, Army
from turnwire.engine.games.chess.evaluation.evaluator import Table

Pair = tuple[float, float]
_CENTRAL = (0, 1, 2, 3, 3, 2, 1, 0)
_USUAL_MOVES = {"human": (4, 6, 6, 12), "elf": (6, 4, 6, 10), "orc": (6, 4, 5, 10)}


def _placement(slot: int, file: int, rank: int) -> Pair:
    across, along = _CENTRAL[file], _CENTRAL[rank]
    if slot == 0:
        centre = (-6, -2, 2, 8)[across] * (0, 0.2, 0.7, 1.3, 1.3, 1, 1, 0)[rank]
        return centre + (0, -4, -4, 0, 4, 12, 25, 0)[rank], (0, 2, -2, 0, 8, 22, 40, 0)[rank]
    if slot == 1:
        reach = (-14, -8, -2, 8, 14, 16, 4, -40)[rank]
        return (-18, -2, 5, 9)[across] + reach, 8 * (across + along) - 28
    if slot == 2:
        return (-6, 4, 1, 1)[across] + (-8, 4, 5, 3, 3, 6, -8, -20)[rank], 3 * (across + along) - 9
    if slot == 3:
        return 4 * across + (-8, -14, -12, -10, 0, 8, 12, 12)[rank], 3 * rank - 8
    if slot == 4:
        return (4, 6, 2, -2, -4, 0, -8, 0)[rank], 6 * across + (-30, -20, -4, 8, 14, 14, 14, 6)[
            rank
        ]
    home = (18, 32, 4, -18)[across] - (0, 6, 28, 45, 55, 60, 60, 60)[rank]
    return home, (-22, 0, 10, 13)[across] + (-38, -12, 0, 12, 24, 30, 22, -10)[rank]


def _mobility(army: Army) -> Iterable[Pair]:
    slopes = ((26, 42), (26, 44), (16, 48), (20, 50))
    for usual, (middle, end) in zip(_USUAL_MOVES[army.name], slopes, strict=True):
        for moves in range(28):
            freedom = math.log((moves + 1.5) / (usual + 1.5))
            yield middle * freedom, end * freedom


def _by_rank(middle: float, end: float) -> list[Pair]:
    """Growing to these values on the seventh rank."""
    return [(middle * share, end * share) for share in (0, 0, 0.04, 0.2, 0.42, 0.75, 1, 0)]


def _officers(army: Army) -> dict[str, list[Pair]]:
    values = [unit.value for unit in army.units]
    return {
        "material": [(0.75 * values[0], 1.05 * values[0])]
        + [(share * v, 1.13 * v) for share, v in zip((1, 1, 0.9, 0.97), values[1:5], strict=True)],
        "placement": [_placement(s, at % 8, at // 8) for s in range(6) for at in range(64)],
        "tempo": [(18, 14)],
        "castling": [(0, 0), (18, 0), (28, 0)],
        "space": [(3, 0)],
        "mobility": list(_mobility(army)),
        "with_pawns": [(2, 7), (1, 2), (-2, 2), (0, 4)],
        "pair": [(0, -4), (24, 58), (-10, -10), (-30, -30)],
        "king_distance": [(-4, -1), (-3, 0), (0, 0), (0, 0)],
        "enemy_king_distance": [(-2, 0), (0, 0), (-2, 0), (-2, -4)],
        "outpost": [(6, 2), (26, 18), (4, 0), (24, 6)],
        "outpost_in_reach": [(12, 10), (4, 3)],
        "behind_pawn": [(6, 10), (6, 6)],
        "same_colour_pawns": [(-1, -4), (-1, -2), (0, -2)],
        "long_diagonal": [(16, 6)],
        "open_file": [(12, 6), (30, 8), (3, 6), (-4, 10)],
    }


def _pawns() -> dict[str, list[Pair]]:
    shelter = (-22, 16, 10, -6, -8, 0, 0, 0)
    storm = (-6, 10, -34, -14, -2, 3, 3, 0)
    return {
        "doubled": [(-8, -32), (-4, -20), (-8, -16), (-8, -14)],
        "isolated": [(-3, -8), (-12, -13)],
        "backward": [(-2, -4), (-12, -12)],
        "supported": [(0, 0), (0, 0), (13, 10), (10, 8), (12, 13), (24, 28), (50, 35), (0, 0)],
        "phalanx": [(0, 0), (3, 0), (6, 4), (11, 9), (22, 26), (45, 75), (80, 130), (0, 0)],
        "rammed": [(0, 0), (-3, -3), (-3, -3), (0, -3), (3, 0), (12, 12), (0, 0), (0, 0)],
        "candidate": [(0, 0), (0, 4), (0, 6), (4, 14), (12, 28), (20, 40), (0, 0), (0, 0)],
        "passed": [(0, 0), (-4, 8), (-6, 12), (-4, 24), (14, 44), (40, 76), (80, 110), (0, 0)],
        "passer_supported": _by_rank(20, 15),
        "passer_king_distance": _by_rank(0, -22),
        "passer_enemy_king_distance": _by_rank(0, 48),
        "passer_blocked": _by_rank(-10, -25),
        "passer_may_step": _by_rank(20, 50),
        "passer_may_run": _by_rank(15, 70),
        "passer_guarded": _by_rank(30, 35),
        "passer_unstoppable": [(0, 300)],
        "passer_backed": [(8, 16), (0, -20)],
        "shelter": [
            (value * (0.6, 1.1, 0.7, 0.4)[edge] * (1 + 0.3 * own_file), 0)
            for own_file in range(2)
            for edge in range(4)
            for value in shelter
        ],
        "storm": [(value, 0) for _ in range(4) for value in storm],
        "blocked_storm": [(0, 0), (0, 0), (-22, -20), (2, -4), (3, -4), (0, 0), (0, 0), (0, 0)],
        "king_pawn_distance": [(0, -8)],
    }


def _attack() -> dict[str, list[Pair]]:
    by_pawn = [(0, 0), (58, 36), (55, 48), (65, 30), (55, 20)]
    by_knight = [(2, 14), (6, 10), (28, 28), (50, 22), (38, 10)]
    by_bishop = [(2, 14), (22, 28), (6, 10), (42, 24), (48, 40)]
    by_rook = [(0, 18), (16, 26), (18, 26), (0, 6), (52, 20)]
    guarded_from_rook = [(0, 0), (0, 6), (3, 6), (0, 0), (48, 20)]
    danger = {
        "base": [-30],
        "attacker": [50, 36, 32, 36],
        "attacks": [22],
        "weak_squares": [40],
        "safe_check": [170, 110, 160, 115],
        "unsafe_checks": [32],
        "no_queen": [-230],
        "missing_cover": [28],
        "defenders": [-12],
        "flank": [5],
    }
    return {
        "flank_attacks": [(2, 0)],
        "threat": [*by_pawn * 2, *by_knight * 2, *by_bishop * 2, *by_rook, *guarded_from_rook],
        "king_threat": [(10, 36), (14, 24)],
        "hanging": [(6, 16), (24, 16)],
        "push_threat": [(16, 14)],
        "queen_harassed": [(9, 3), (14, 8), (14, 6)],
        "restricted": [(3, 1)],
        **{f"danger_{term}": [(value, 0) for value in values] for term, values in danger.items()},
    }


def prior() -> Table:
    return {
        name: {
            term: [(round(middle), round(end)) for middle, end in pairs]
            for term, pairs in (_officers(army) | _pawns() | _attack()).items()
        }
        for name, army in ARMIES.items()
    }


if __name__ == "__main__":
    write_weights(prior(), Path(sys.argv[1]))
