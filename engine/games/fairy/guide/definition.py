"""A variant's pieces and rules, since the library does not reveal them.

A built-in variant has a table in its home's `games.toml`. There, a key in camel case means what it
does in a `variants.ini`, and `pieces` gives each letter a type of the library's, or `NAME:BETZA`.
"""

import re
from collections.abc import Mapping
from typing import NamedTuple

from turnwire.engine.games.fairy.guide.betza import BetzaMove, read_betza
from turnwire.engine.rules.presentation import Table, derived

# fmt: off
_TYPES = {
    "pawn": "Pawn:fmWfceFifmnD", "knight": "Knight:N", "bishop": "Bishop:B", "rook": "Rook:R",
    "queen": "Queen:Q", "king": "King:K", "commoner": "Commoner:K", "fers": "Fers:F",
    "alfil": "Alfil:A", "fersAlfil": "Elephant:FA", "wazir": "Wazir:W", "aiwok": "Ai-wok:RNF",
    "bers": "Bers:RF", "archbishop": "Archbishop:BN", "chancellor": "Chancellor:RN",
    "amazon": "Amazon:QN", "centaur": "Centaur:KN", "knibis": "Knight:mNcB",
    "biskni": "Bishop:mBcN", "kniroo": "Knight:mNcR", "rookni": "Rook:mRcN",
    "shogiPawn": "Pawn:fW", "lance": "Lance:fR", "shogiKnight": "Knight:fN", "silver": "Silver:FfW",
    "gold": "Gold:WfF", "dragonHorse": "Horse:BW", "clobber": "Stone:cW",
    "breakthrough": "Pawn:fmWfF", "immobile": "Stone:", "cannon": "Cannon:mRcpR",
    "janggiCannon": "Cannon:pR", "soldier": "Soldier:fsW", "horse": "Horse:nN",
    "elephant": "Elephant:nA", "janggiElephant": "Elephant:nZ", "banner": "Banner:RcpRnN",
}
# fmt: on
_ABSENT = "-"
CHESS: Table = {
    "pieces": {"P": "pawn", "N": "knight", "B": "bishop", "R": "rook", "Q": "queen", "K": "king"},
    "grid": "checkers",
    "startFen": "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
    "royal": "K",
    "pawnTypes": "p",
    "mandatoryPawnPromotion": True,
    "castling": True,
    "castlingRookPieces": "r",
    "doubleStep": True,
    "checking": True,
    "checkmateValue": "loss",
    "stalemateValue": "draw",
    "nFoldRule": 3,
    "nFoldValue": "draw",
    "nMoveRule": 50,
}
"""What is true of a variant unless its table says otherwise."""


class PieceType(NamedTuple):
    name: str
    movements: tuple[BetzaMove, ...]


def pieces_of(table: Table) -> dict[str, PieceType]:
    """Returns a variant's pieces by their capital letters, with a `+` before a promoted one."""
    pieces = {}
    order = table.get("order", "")
    for letter, text in sorted(table["pieces"].items(), key=lambda one: order.find(one[0][-1])):
        if text != _ABSENT:
            name, betza = _split(text)
            usable = (m for m in read_betza(betza) if table["doubleStep"] or not m.is_initial)
            pieces[letter] = PieceType(name, tuple(usable))
    return pieces


def with_changes(parent: Table, changes: Mapping[str, str]) -> Table:
    """Returns the table of a user's variant. Its parent's own sentences may no longer be true."""
    pieces, royal = dict(parent["pieces"]), parent["royal"]
    rules: dict[str, object] = {}
    for key, value in changes.items():
        if key not in _TYPES and not re.fullmatch("customPiece[0-9]+", key):
            rules[key] = {"true": True, "false": False}.get(value, value)
            continue
        letter, _, betza = value.partition(":")
        letter, (name, usual) = letter.strip().upper(), _split(_TYPES.get(key, ":"))
        replaced = [royal] if key == "king" else _letters_moving(pieces, usual, royal)
        pieces |= dict.fromkeys(replaced, _ABSENT)
        if letter != _ABSENT:
            pieces[letter] = f"{name or f'Piece {letter}'}:{betza.strip() or usual}"
        if key == "king" or letter == royal:
            royal = letter.strip(_ABSENT) if key == "king" else ""
    for plain, promoted in re.findall(
        r"(\w):([\w-])", changes.get("promotedPieceType", "").upper()
    ):
        pieces[f"+{plain}"] = pieces.get(promoted, _ABSENT)
    inherited = {k: v for k, v in parent.items() if k not in ("rules", "goals", "notes", "wins")}
    return derived(inherited, {**rules, "pieces": pieces, "royal": royal})


def _letters_moving(pieces: Mapping[str, str], betza: str, royal: str) -> list[str]:
    """Returns the letters of the unpromoted pieces that are of the type with these moves."""
    plain = (letter for letter in pieces if len(letter) == 1 and letter != royal)
    return [letter for letter in plain if betza and _split(pieces[letter])[1] == betza]


def _split(text: str) -> tuple[str, str]:
    name, _, betza = _TYPES.get(text, text).partition(":")
    return name, betza
