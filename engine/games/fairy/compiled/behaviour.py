"""Describes all that a piece does but its moves, as the kernels' struct `Behaviour` has it."""

from turnwire.engine.games.fairy.compiled.geometry import Region
from turnwire.engine.games.fairy.compiled.reaches import Struct, Zone
from turnwire.engine.games.fairy.compiled.side_rules import CHESS_PAWNS, SideRules
from turnwire.engine.games.fairy.guide.betza import read_betza

_NO_LIMIT = 255
_COLOUR_BOUND = {read_betza(betza) for betza in ("B", "F", "A", "FA", "nA")}
_WEAK = "N W BW RNF mNcB mBcN mNcR mRcN fW fR fN cW fmWfF mRcpR pR fsW nN nZ RcpRnN"
_MINOR = {*CHESS_PAWNS, *_COLOUR_BOUND, *map(read_betza, _WEAK.split()), ()}
"""The pieces that Fairy-Stockfish does not expect to mate alone. `WinningMaterial` corrects it."""


def behaviour_of(rules: SideRules, piece: str, reaches: list[Struct], zone: Zone) -> Struct:
    return _squares(rules, piece, reaches, zone) | _changes(rules, piece) | _roles(rules, piece)


def _squares(rules: SideRules, piece: str, reaches: list[Struct], zone: Zone) -> Struct:
    rests = _resting_squares(rules, reaches)
    far = rules.region("promotionRegion", f"*{rules.board.rows[0]}")
    drops, first_rank = rules.region("dropRegion", "*"), rules.board.region("*1", rules.side)
    if piece in rules.pawns:
        drops -= far if rules.table.get("firstRankPawnDrops") else far | first_rank
    if piece == "R" and rules.table.get("sittuyinRookDrop"):
        drops &= first_rank
    return {
        "rests": zone(rests),
        "drops": zone(drops & rests),
        "promotes": zone(far),
        "goal": zone(rules.region("flagRegion")) if rules.lists("flagPiece", piece) else 0,
    }


def _resting_squares(rules: SideRules, reaches: list[Struct]) -> Region:
    """Returns the squares on which a piece may stand. In shogi it must be able to move on."""
    everywhere = rules.board.everywhere
    if not rules.table.get("immobilityIllegal"):
        return everywhere
    steps = {reach["delta"] for reach in reaches if reach["moves"]}
    return frozenset(at for at in everywhere if any(at + step in everywhere for step in steps))


def _changes(rules: SideRules, piece: str) -> Struct:
    """Returns what a piece becomes when it is turned over or captured, and what may become it."""
    plain = piece.strip("+~")
    turned = f"+{piece}" if piece == plain else plain if rules.table.get("pieceDemotion") else ""
    limits = dict(pair.split(":") for pair in rules.table.get("promotionLimit", "").upper().split())
    return {
        "in_hand": rules.number(rules.pawns[0] if "~" in piece else plain) ^ 1,
        "turns_to": rules.number(turned) if turned in rules.movements else 0,
        "is_promotion": piece in rules.promotions,
        "most": int(limits.get(piece, _NO_LIMIT)),
    }


def _roles(rules: SideRules, piece: str) -> Struct:
    table, alike = rules.table, _counts_as(rules, piece)
    is_vital = rules.lists("extinctionPieceTypes", alike)
    is_shogi_pawn = rules.lists("dropNoDoubled", piece)
    is_atomic = table.get("extinctionPseudoRoyal") and table.get("blastOnCapture")
    meets_king = rules.range_of(piece, rules.side) & rules.range_of("K", 1 - rules.side)
    return {
        "counts_as": rules.number(alike),
        "is_king": rules.is_king(piece),
        "is_vital": is_vital,
        "is_pawn": piece in rules.pawns,
        "is_chess_pawn": rules.is_chess_pawn(piece),
        "resets_clock": piece in rules.pawns and table.get("nMoveRuleTypes") != "-",
        "most_on_file": table.get("dropNoDoubledCount", 1) if is_shogi_pawn else 0,
        "may_not_mate_by_drop": is_shogi_pawn and table.get("shogiPawnDropMateIllegal", False),
        "spares_its_like": rules.lists("mutuallyImmuneTypes", piece),
        "survives_blasts": rules.lists("blastImmuneTypes", piece),
        "petrifies": rules.lists("petrifyOnCaptureTypes", piece),
        "is_confined": bool(not meets_king or (is_vital and is_atomic)),
        "is_major": rules.movements[piece] not in _MINOR,
        "is_colour_bound": rules.movements[piece] in _COLOUR_BOUND,
    }


def _counts_as(rules: SideRules, piece: str) -> str:
    """Returns the plain piece that a promoted one is like, such as a crown prince's king."""
    named: str = rules.table.get("sanLetters", {}).get(piece, piece.strip("+~"))
    return named if named in rules.movements and not piece.isalpha() else piece
