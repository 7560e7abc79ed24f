"""Reads and writes FEN. It refuses impossible positions, and drops rights that are merely stale."""

import re
from collections.abc import Sequence
from operator import itemgetter
from typing import NamedTuple

from turnwire.engine.games.chess.armies import SQUARES, Army
from turnwire.protocol.errors import Code, TurnwireError, shown

COLOURS = ("White", "Black")
MAX_LENGTH = 1000
MAX_COUNTER = 999_999_999
_CASTLING = {"K": ("K", 4, "R", 7), "Q": ("K", 4, "R", 0)}
_CASTLING |= {"k": ("k", 60, "r", 63), "q": ("k", 60, "r", 56)}
_ROOK_FILES = str.maketrans("HAha", "KQkq")
_CORNERS = tuple(corner for *_, corner in _CASTLING.values())
_RUNS = [(str(run), "." * run) for run in range(8, 0, -1)]
_ranks = itemgetter(*(slice(start, start + 8) for start in range(56, -1, -8)))
"""Returns the ranks of a board's squares, from the eighth down."""


class Fields(NamedTuple):
    squares: str
    """The 64 piece letters or dots, from a1 along the ranks."""
    turn: int = 0
    castling: str = ""
    ep_square: int = 0
    """The square that a double step has just passed, or 0."""
    ep_pawn: int = 0
    """The square of the pawn that made that double step."""
    clock: int = 0
    number: int = 1
    rooks: tuple[int, ...] = _CORNERS
    """The square of the rook that goes with each of `KQkq`."""


def bad_position(reason: str) -> TurnwireError:
    return TurnwireError(Code.BAD_POSITION, f"bad FEN: {reason}")


def array(white: str = "", black: str = "") -> Fields:
    """Returns the starting position. A back rank that is not given is still to be arranged."""
    squares = f"{white:.<8}{'P' * 8}{'.' * 32}{'p' * 8}{black.lower():.<8}"
    return Fields(squares, int(bool(white) and not black), _possible_rights(squares, "KQkq"))


def write_fen(fields: Fields) -> str:
    """Returns a FEN. As in X-FEN, a castling rook is named by file only if it is not outermost."""
    placement = "/".join(_ranks(fields.squares))
    for digit, dots in _RUNS:
        placement = placement.replace(dots, digit)
    ep_square = SQUARES[fields.ep_square] if fields.ep_square else "-"
    if fields.ep_square % 8 != fields.ep_pawn % 8:
        ep_square += SQUARES[fields.ep_pawn]
    rights = fields.castling
    if fields.rooks != _CORNERS:
        rights = "".join(_write_right(fields, right) for right in rights)
    counters = f"{fields.clock} {fields.number}"
    return f"{placement} {'wb'[fields.turn]} {rights or '-'} {ep_square} {counters}"


def _write_right(fields: Fields, right: str) -> str:
    rook = fields.rooks["KQkq".index(right)]
    if rook in _CORNERS or _castling_rooks(fields.squares, right) == {right: rook}:
        return right
    return SQUARES[rook][0].upper() if right.isupper() else SQUARES[rook][0]


def read_fen(text: str, armies: Sequence[Army], free_setup: bool, shuffled: bool = False) -> Fields:
    """Parses a FEN, whose last four fields are optional. The caller must validate any checks."""
    if len(text) > MAX_LENGTH:
        raise bad_position(f"it is longer than {MAX_LENGTH} characters")
    words = text.split()
    if not 2 <= len(words) <= 6:
        raise bad_position(
            f"it needs 2 to 6 fields (units, side to move, castling, en passant, and two "
            f"counters), and has {len(words)}"
        )
    words += ["-", "-", "0", "1"][len(words) - 2 :]
    placement, side, rights, ep_square, clock, number = words
    squares = _read_placement(placement)
    if side.lower() not in ("w", "b"):
        raise bad_position(f"the side to move must be w or b, not {shown(side)}")
    turn = "wb".index(side.lower())
    if not (free_setup and _is_in_setup(squares, turn)):
        _check_units(squares)
    if not re.fullmatch("-|[KQkqA-Ha-h]+", rights):
        raise bad_position(f"castling must be - or letters of KQkq, not {shown(rights)}")
    if shuffled:
        rooks = _castling_rooks(squares, rights.strip("-"))
    elif not free_setup and _is_chess960(squares, rights):
        raise bad_position(f"castling by {shown(rights)} here needs the ruleset chess960")
    else:
        possible = _possible_rights(squares, rights.translate(_ROOK_FILES))
        rooks = {right: _CASTLING[right][3] for right in possible}
    return Fields(
        squares,
        turn,
        "".join(right for right in _CASTLING if right in rooks),
        *_read_double_step(ep_square.lower(), squares, turn, armies),
        _read_counter(clock, "halfmove clock"),
        max(1, _read_counter(number, "move number")),
        tuple(rooks.get(right, corner) for right, corner in zip(_CASTLING, _CORNERS, strict=True)),
    )


def _read_placement(placement: str) -> str:
    if stray := re.search("[^PNBRQKpnbrqk1-8/]", placement):
        raise bad_position(f"{shown(stray[0])} is neither one of PNBRQK nor a count from 1 to 8")
    for digit, dots in _RUNS:
        placement = placement.replace(digit, dots)
    ranks = placement.split("/")[::-1]
    if len(ranks) != 8:
        raise bad_position(f"the board needs 8 ranks, and has {len(ranks)}")
    for number, rank in enumerate(ranks, 1):
        if len(rank) != 8:
            raise bad_position(f"rank {number} needs 8 squares, and has {len(rank)}")
    return "".join(ranks)


def _is_in_setup(squares: str, turn: int) -> bool:
    white = squares[:8] if turn else ""
    return squares == array(white).squares and (not turn or sorted(white) == sorted("RNBQKBNR"))


def _check_units(squares: str) -> None:
    for colour, letters in zip(COLOURS, ("PNBRQK", "pnbrqk"), strict=True):
        pawn, king = letters[0], letters[-1]
        if squares.count(king) != 1:
            raise bad_position(f"{colour} needs one king, and has {squares.count(king)}")
        if squares.count(pawn) > 8:
            raise bad_position(f"{colour} has more than 8 pawns")
        if sum(map(squares.count, letters)) > 16:
            raise bad_position(f"{colour} has more than 16 units")
        if pawn in squares[:8] + squares[56:]:
            raise bad_position(f"{colour} has a pawn on the first or last rank")


def _possible_rights(squares: str, rights: str) -> str:
    return "".join(
        right
        for right, (king, home, rook, corner) in _CASTLING.items()
        if right in rights and squares[home] == king and squares[corner] == rook
    )


def _castling_rooks(squares: str, letters: str) -> dict[str, int]:
    """Returns the rook's square for each valid castling right in X-FEN or Shredder-FEN letters."""
    found = {}
    for letter in letters:
        first, rights, rook = (0, "KQ", "R") if letter.isupper() else (56, "kq", "r")
        rank = squares[first : first + 8]
        king = rank.find(rights[0])
        outermost = {rights[0]: rank.rfind(rook, king), rights[1]: rank.find(rook, 0, king)}
        file = outermost.get(letter, "abcdefgh".find(letter.lower()))
        if 0 < king < 7 and file >= 0 and rank[file] == rook:
            found[rights[file < king]] = first + file
    return found


def _is_chess960(squares: str, rights: str) -> bool:
    """Returns whether rights that chess cannot honour are Chess960's, rather than stale."""
    if re.search("[B-Gb-g]", rights):
        return True
    rooks = _castling_rooks(squares, rights.strip("-"))
    if len(rooks) < 4 or len(_possible_rights(squares, "KQkq")) == 4:
        return False
    white = squares.find("K"), rooks["K"], rooks["Q"]
    return white == (squares.find("k") - 56, rooks["k"] - 56, rooks["q"] - 56)


def _read_double_step(
    field: str, squares: str, turn: int, armies: Sequence[Army]
) -> tuple[int, int]:
    """Returns the en passant square and the pawn's square, or zeros if they are impossible."""
    if field == "-":
        return 0, 0
    if not re.fullmatch("([a-h][1-8]){1,2}", field):
        raise bad_position(f"en passant must be - or a square, not {shown(field)}")
    ep_square = SQUARES.index(field[:2])
    if ep_square // 8 != (2 if turn else 5) or squares[ep_square] != ".":
        return 0, 0
    pawns = [
        ep_square + delta
        for files, _ in armies[1 - turn].pawn_steps
        for delta in [files + (8 if turn else -8)]
        if abs(files) <= ep_square % 8 <= 7 - abs(files)
        and squares[ep_square + delta] == "pP"[turn]
        and squares[ep_square - delta] == "."
        and field[2:] in ("", SQUARES[ep_square + delta])
    ]
    if len(pawns) > 1 and _can_be_taken(squares, ep_square, turn, armies[turn]):
        choices = " or ".join(field + SQUARES[ep_pawn] for ep_pawn in pawns)
        raise bad_position(f"two Fairies may have passed {field}: write {choices}")
    return (ep_square, pawns[0]) if len(pawns) == 1 else (0, 0)


def _can_be_taken(squares: str, ep_square: int, turn: int, army: Army) -> bool:
    return any(
        squares[ep_square - files - ranks * (-8 if turn else 8)] == "Pp"[turn]
        for files, ranks in army.pawn_captures
    )


def _read_counter(word: str, name: str) -> int:
    if word == "-":
        return 0
    if not (word.isascii() and word.isdigit() and int(word) <= MAX_COUNTER):
        raise bad_position(f"the {name} must be from 0 to {MAX_COUNTER}, not {shown(word)}")
    return int(word)
