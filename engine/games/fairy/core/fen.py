"""Checks a FEN, which the library would trust, and fills in what it leaves out."""

import re
from collections.abc import Callable, Iterable

from turnwire.engine.games.fairy.core.queries import Queries
from turnwire.engine.games.fairy.notation import from_library, read_layout, read_move, widths
from turnwire.protocol.errors import Code, TurnwireError, shown

MAX_FEN_LENGTH = 1000
LEFT_IN_CHECK = "the side that is not to move is in check"
_CHECKS_LEFT = re.compile(r"([0-9])\+([0-9])")
_CHECKS_GIVEN = re.compile(r"\+([0-9])\+([0-9])")
"""Lichess counts the checks that have been given, at the end of a FEN."""


def read_fen(queries: Queries, text: str, to_validate: Callable[[str], str]) -> tuple[Queries, str]:
    """Returns the queries that a position needs, and its FEN as the library writes it."""
    text = well_formed(text, queries.start)
    try:
        if fault := queries._replace(shuffled=True).fault(to_validate(text)):
            raise bad_fen(fault)
        queries = queries._replace(shuffled=queries.shuffled or _is_shuffled(queries, text))
        fen = queries.fen(text)
        if queries.fen(fen) != fen:
            raise bad_fen("the library does not read it as it writes it")
        pieces, side, _ = fen.split(maxsplit=2)
        if queries.in_check(f"{pieces} {'w' if side == 'b' else 'b'} - - 0 1"):
            require_safe_king(fen, map(from_library, queries.legal(fen)))
    except TurnwireError as error:
        raise (error if error.code == Code.BAD_POSITION else bad_fen(error.message)) from None
    return queries, fen


def bad_fen(reason: str) -> TurnwireError:
    return TurnwireError(Code.BAD_POSITION, f"bad FEN: {reason}")


def well_formed(fen: str, start: str) -> str:
    """Returns a FEN with its count of checks, if it has the same shape as the variant's start."""
    if len(fen) > MAX_FEN_LENGTH or not re.fullmatch(r"[!-~]+ [wb]( [!-~]+)*", fen):
        raise bad_fen("it needs the pieces, then w or b, in at most 1000 plain characters")
    if re.search("[0-9]{7}", fen):
        raise bad_fen("a number has more than 6 digits")
    # A rank that is too wide makes the library write out of bounds. Hands may follow the ranks.
    for width, files in zip(widths(fen), widths(start), strict=False):
        if width != files:
            raise bad_fen(f"a rank has {width} squares, not {files}")
    return _with_checks(fen, start)


def require_safe_king(fen: str, moves: Iterable[str]) -> None:
    """Raises an error if a move captures a king, since some variants let one stand attacked."""
    is_white = fen.split()[1] == "w"
    kings = {cell for cell, piece in read_layout(fen).pieces.items() if piece == "Kk"[is_white]}
    if any(read_move(move).target in kings for move in moves):
        raise bad_fen(LEFT_IN_CHECK)


def _with_checks(fen: str, start: str) -> str:
    """Adds the checks that are left to give. Without them, the library would take one each."""
    needed, fields = _CHECKS_LEFT.search(start), fen.split()
    if not needed:
        return fen
    given = _CHECKS_GIVEN.fullmatch(fields[-1])
    fields = fields[:-1] if given else fields
    if counts := [field for field in fields[2:] if "+" in field]:
        if given or not _CHECKS_LEFT.fullmatch(counts[0]):
            raise bad_fen(
                f"checks are counted once, as {needed[0]} or +0+0, not {shown(counts[0])}"
            )
        return fen
    left = [int(needed[side]) - int(given[side] if given else 0) for side in (1, 2)]
    if min(left) < 0:
        raise bad_fen("more checks have been given than the game needs")
    if fields[2:] and fields[2].isdigit():
        fields[2:2] = "--"
    head = [*fields, "-", "-"][:4]
    return " ".join([*head, f"{left[0]}+{left[1]}", *(fields[4:] or "01")])


def _is_shuffled(queries: Queries, text: str) -> bool:
    """Tells whether a king or a rook may castle from a square that is not its usual one.

    `KQkq` could also be a mistake after a king's move, so it needs both sides to be set up alike.
    """
    if not (rights := "".join(text.split()[2:3]).strip("-0123456789")):
        return False
    shuffled, plain = queries._replace(shuffled=True), queries.fen(text)
    if shuffled.fen(plain) != shuffled.fen(text):  # An inner rook has the right.
        return True
    pieces, side, castling = plain.split()[:3]
    without_gates = re.sub("[^KQkq]", "", castling) or "-"
    fault = queries.fault(f"{pieces} {side} {without_gates}")
    ranks = pieces.partition("[")[0].split("/")
    if fault and not rights.strip("KQkq") and ranks[0] != ranks[-1].swapcase():
        raise bad_fen(fault)
    return bool(fault)
