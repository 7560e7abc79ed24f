"""Writes tiny tables in Syzygy's format, for python-chess to read.

The format has a short form for a table in which every position has the same value. A test gives
the true values of its own position, and the tables then claim them for all positions.
"""

WDL_MAGIC, DTZ_MAGIC = b"\x71\xe8\x23\x5d", b"\xd7\x66\x0c\xa5"
PIECES = {"P": 1, "R": 4, "Q": 5}
WHITE_KING, BLACK_KING = 6, 14
BOTH_SIDES, HAS_PAWNS = 1, 2
ONE_VALUE, MAPPED, IN_PLIES = 0x80, 2, 4 | 8


def write_tables(folder, wdl=2, dtz=None):
    """Writes KPvK, KRvK and KQvK, with these values when the stronger side is to move.

    `wdl` is 2 for a win, 1 for a win that the fifty-move rule prevents, and 0 for a draw. `dtz`
    counts the plies to mate, a capture or a pawn move. Without it, there are no DTZ tables.
    """
    for letter in PIECES:
        parts = 4 if letter == "P" else 1  # A pawn has one part for each of the files a to d.
        values = [ONE_VALUE, 2 + wdl, ONE_VALUE, 2 - wdl] * parts
        (folder / f"K{letter}vK.rtbw").write_bytes(_table(WDL_MAGIC, letter, parts, values))
        if dtz:
            # The one value is an index into a list of distances. Each kind of result has a list.
            values = [ONE_VALUE | MAPPED | IN_PLIES, 0] * parts + [1, dtz - 1] * 4 * parts
            (folder / f"K{letter}vK.rtbz").write_bytes(_table(DTZ_MAGIC, letter, parts, values))
    return str(folder)


def _table(magic, letter, parts, values):
    """Returns a file's bytes: its flags, the pieces of each part, and then the values."""
    pieces = [0, *(0x11 * piece for piece in (PIECES[letter], WHITE_KING, BLACK_KING))]
    flags = BOTH_SIDES | (HAS_PAWNS if letter == "P" else 0)
    data = magic + bytes([flags, *pieces * parts, 0, *values])
    return data.ljust(80, b"\0")  # A table's size must be 16 modulo 64.
