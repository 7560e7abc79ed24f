"""Reads a FEN in any of the forms that Fairy-Stockfish takes, and checks all that it says."""

import re
from collections import Counter

from turnwire.engine.games.fairy.compiled.castling_rights import CastlingRights
from turnwire.engine.games.fairy.compiled.rulebook import Rulebook
from turnwire.engine.games.fairy.core.fen import bad_fen
from turnwire.engine.games.fairy.kernels.spelling import SQUARES
from turnwire.engine.games.fairy.kernels.values import Setup
from turnwire.engine.games.fairy.notation import CELL
from turnwire.protocol.errors import shown

MOST_PIECES = 250
"""On the board and in both hands together."""
_PLACEMENT = re.compile(r"((?:[0-9/*]|\+?[A-Za-z]~?)*)(?:\[([A-Za-z-]*)\])?")
_FIELDS = re.compile(
    rf"""(?:\ (?P<rights>[A-Za-z-]+) (?:\ (?: - | (?P<passed>(?:{CELL})+) | (?P<limit>[0-9]+) ))? )?
    (?:\ (?P<checks>[0-9]\+[0-9]))? (?:\ (?P<clock>-|[0-9]+) (?:\ (?P<move>-|[0-9]+))? )?""",
    re.VERBOSE,
)


def read_setup(book: Rulebook, fen: str, is_shuffled: bool) -> Setup:
    """Parses a FEN that `well_formed` has returned."""
    placement, turn, *rest = fen.split()
    pieces, hands = _read_placement(book, placement)
    fields, side = _FIELDS.fullmatch("".join(f" {field}" for field in rest)), int(turn == "b")
    if not fields or (fields["checks"] and not book.table.get("checkCounting")):
        raise bad_fen(f"{shown(' '.join(rest))} is not what follows w or b, as in {book.start}")
    if fields["limit"] and not book.table.get("countingRule"):
        raise bad_fen(f"{fields['limit']} is no square for en passant")
    rights = CastlingRights(book, pieces, hands, fields["rights"] or "-")
    limit, clock, move = (
        int((fields[key] or "").strip("-") or 0) for key in ("limit", "clock", "move")
    )
    white, black = map(int, (fields["checks"] or "0+0").split("+"))
    return Setup(
        pieces,
        hands,
        side,
        rights.castlings,
        (rights.gates[0], rights.gates[1]),
        _read_en_passant(book, pieces, side, fields["passed"] or ""),
        (white, black),
        (limit, clock if limit else 0),
        0 if limit else clock,
        2 * max(move - 1, 0) + side,
        is_shuffled or rights.is_shuffled(),
    )


def require_kings(book: Rulebook, fen: str) -> None:
    """Raises an error unless each side has a king if it has one at the start, and has no more."""
    for king, side in zip(book.kings, ("White", "Black"), strict=False):
        count, needed = (text.split()[0].count(king) for text in (fen, book.start))
        if count != needed:
            raise bad_fen(f"{side} has {count} kings, not {needed}")


def _read_placement(book: Rulebook, placement: str) -> tuple[dict[int, int], dict[int, int]]:
    """Returns the pieces by their squares, and the count of each in hand."""
    if not (parts := _PLACEMENT.fullmatch(placement)):
        raise bad_fen(f"{shown(placement)} is not a board, followed by any hands in brackets")
    ranks, held, rows = parts[1].split("/"), parts[2], len(book.board.rows)
    if book.hand_order and held is None and len(ranks) == rows + 1:  # as Lichess writes hands
        held = ranks.pop()
    if len(ranks) != rows:
        raise bad_fen(f"it has {len(ranks)} ranks, not {rows}")
    if held is not None and not book.hand_order:
        raise bad_fen("this game has no pieces in hand")
    pieces = {}
    for row, rank in zip(book.board.rows, ranks, strict=True):
        file = 0
        for gap, text in re.findall(r"([0-9]+)|(\+?.~?)", rank):
            if text:
                pieces[SQUARES[book.board.columns[file] + row]] = _piece(book, text)
            file += int(gap or 1)
    hands = Counter(_piece(book, letter) for letter in (held or "").replace("-", ""))
    if strange := hands.keys() - book.hand_order:
        raise bad_fen(f"{book.texts[min(strange)]} cannot be in hand")
    if len(pieces) + hands.total() > MOST_PIECES:
        raise bad_fen(f"it has more than {MOST_PIECES} pieces")
    return pieces, dict(hands)


def _piece(book: Rulebook, text: str) -> int:
    """Returns a piece's number. Its `~` counts only where it would be captured as a pawn."""
    if piece := book.numbers.get(text) or book.numbers.get(text.rstrip("~")):
        return piece
    raise bad_fen(f"{text} is no piece of this game")


def _read_en_passant(
    book: Rulebook, pieces: dict[int, int], side: int, text: str
) -> tuple[int, int] | None:
    """Returns the square that was passed and the pawn's, unless no pawn can have made that step."""
    squares = [SQUARES.get(cell, -1) for cell in re.findall(CELL, text)]
    if not book.board.everywhere.issuperset(squares):
        raise bad_fen(f"{shown(text)} is no square for en passant")
    if len(squares) == 1:
        squares.append(squares[0] + SQUARES["a2"] * (1 if side else -1))
    if len(squares) != 2 or not book.table["doubleStep"]:
        return None
    passed, passer = sorted(squares, reverse=not side)
    origin = 2 * passed - passer
    is_pawn = pieces.get(passer) in book.pawns and pieces[passer] & 1 != side
    return (passed, passer) if is_pawn and origin not in pieces else None
