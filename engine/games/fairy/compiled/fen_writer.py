"""Writes a FEN, letter for letter as Fairy-Stockfish does."""

import re

from turnwire.engine.games.fairy.compiled.rulebook import Rulebook
from turnwire.engine.games.fairy.kernels.spelling import CELL_NAMES
from turnwire.engine.games.fairy.kernels.values import Setup

_GAP = re.compile(" +")


def write_fen(book: Rulebook, setup: Setup) -> str:
    limit, counted = setup.counting
    fields = [
        _placement(book, setup),
        "wb"[setup.side],
        _rights(book, setup, 0).upper() + _rights(book, setup, 1) or "-",
        str(limit) if limit else _en_passant(book, setup),
        *(["{}+{}".format(*setup.checks)] if book.table.get("checkCounting") else []),
        str(counted if limit else setup.clock),
        str(1 + setup.ply // 2),
    ]
    return " ".join(fields)


def _placement(book: Rulebook, setup: Setup) -> str:
    texts, pieces, files = book.texts, setup.pieces, len(book.board.columns)
    cells = [texts[pieces[at]] if at in pieces else " " for at in book.board.squares]
    ranks = ["".join(cells[at : at + files]) for at in range(0, len(cells), files)]
    board = _GAP.sub(lambda gap: str(len(gap[0])), "/".join(reversed(ranks)))
    if not book.hand_order:
        return board
    held = (texts[piece] * setup.hands[piece] for piece in book.hand_order if piece in setup.hands)
    return f"{board}[{''.join(held)}]"


def _rights(book: Rulebook, setup: Setup, side: int) -> str:
    """Returns a side's rights to castle, and the files of the gates that those do not imply."""
    letters, implied = "", set()
    for rook, king in setup.castlings.items():
        if setup.pieces[king] & 1 == side:
            file = CELL_NAMES[rook][0]
            letters += file if setup.is_shuffled else "kq"[rook < king]
            implied |= {file} if setup.is_shuffled else {file, CELL_NAMES[king][0]}
    gates = (file for bit, file in enumerate(book.board.columns) if setup.gates[side] >> bit & 1)
    return letters + "".join(file for file in gates if file not in implied)


def _en_passant(book: Rulebook, setup: Setup) -> str:
    """Returns the square that was passed. A pawn that is not that of chess adds its own."""
    if not setup.en_passant:
        return "-"
    passed, passer = setup.en_passant
    squares = [passed] if setup.pieces[passer] in book.chess_pawns else sorted([passed, passer])
    return "".join(CELL_NAMES[square] for square in squares)
