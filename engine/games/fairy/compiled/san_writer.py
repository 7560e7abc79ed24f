"""Writes a legal move in standard algebraic notation, as Fairy-Stockfish extends it."""

from turnwire.engine.games.fairy.compiled.rulebook import Rulebook
from turnwire.engine.games.fairy.kernels.position import LegalMoves
from turnwire.engine.games.fairy.kernels.values import MoveFacts, piece_number
from turnwire.engine.games.fairy.notation import FairyMove, origin_hint, read_move


def write_san(book: Rulebook, moves: LegalMoves, move: str) -> str:
    parts, facts = read_move(move), moves.facts(move)
    if facts.wing is not None:
        text = ("O-O", "O-O-O")[facts.wing] + (
            parts.suffix and f"/{parts.suffix.upper()}{parts.origin}"
        )
    elif parts.dropped:
        text = f"{book.letters[facts.piece]}@{parts.target}"
    else:
        text = _mover(book, parts, facts) + "x" * facts.is_capture + parts.target
        text += parts.suffix and _change(book, parts.suffix, facts.piece)
    text += parts.wall and f",{parts.wall}"
    after = moves.play(move)
    return text + ("+" if LegalMoves(after).texts else "#") if after.in_check else text


def _mover(book: Rulebook, parts: FairyMove, facts: MoveFacts) -> str:
    """Returns the letter of the piece that moves, and as much of its square as tells it apart."""
    letter = book.letters[facts.piece]
    rivals = {cell for cell, piece in facts.rivals.items() if book.letters[piece] == letter}
    if facts.piece not in book.chess_pawns:
        return letter + origin_hint(parts.origin, rivals)
    if facts.is_capture:
        return parts.origin[0]
    if parts.suffix and parts.origin != parts.target and book.table.get("sittuyinPromotion"):
        return parts.origin
    return origin_hint(parts.origin, rivals)


def _change(book: Rulebook, suffix: str, piece: int) -> str:
    """Returns the piece that the mover becomes, or that it gates."""
    if suffix.isalpha():
        return ("=" if piece in book.pawns else "/") + suffix.upper()
    plain = book.texts[piece].strip("+")
    return "=" + book.letters[piece_number(f"+{plain}" if suffix == "+" else plain)]
