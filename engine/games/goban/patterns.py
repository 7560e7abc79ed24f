"""The 3x3 patterns that playouts favour: MoGo's (Gelly, Wang, Munos and Teytaud), as in Michi.

The centre is empty, and either colour may be X. `x` is anything but X, `o` is anything but O, `#`
is the edge and `?` is anything.
"""

_SHAPES = (
    "XOX ... ???",  # hane
    "XO. ... ?.?",
    "XO? X.. x.?",
    ".O. X.. ...",
    "XO? O.o ?o?",  # cuts
    "XO? O.X ???",
    "?X? O.O ooo",
    "OX? o.O ???",
    "X.? O.? ###",  # on the edge
    "OX? X.O ###",
    "?X? x.O ###",
    "?XO x.x ###",
    "?OX X.O ###",
)
_COLOURS = {
    ".": (0,),
    "X": (1,),
    "O": (2,),
    "#": (3,),
    "x": (0, 2, 3),
    "o": (0, 1, 3),
    "?": (0, 1, 2, 3),
}
_AROUND = ((-1, 0), (1, 0), (0, -1), (0, 1), (-1, -1), (1, 1), (-1, 1), (1, -1))
"""The neighbours' row and column offsets, in the order of a point's `pattern`."""


def shape_table() -> bytes:
    """Returns a bit for every possible `pattern`, which says whether it matches a shape."""
    table = bytearray(1 << 13)
    for rows in {turned for shape in _SHAPES for turned in _symmetries(shape)}:
        patterns = [0]
        for place, (row, column) in enumerate(_AROUND):
            colours = _COLOURS[rows[row + 1][column + 1]]
            patterns = [pattern | colour << 2 * place for pattern in patterns for colour in colours]
        for pattern in patterns:
            table[pattern >> 3] |= 1 << (pattern & 7)
    return bytes(table)


def _symmetries(shape: str) -> list[tuple[str, ...]]:
    found = []
    for coloured in (shape, shape.translate(str.maketrans("XOxo", "OXox"))):
        rows = tuple(coloured.split())
        for _ in range(4):
            rows = tuple(map("".join, zip(*reversed(rows), strict=True)))
            found += [rows, rows[::-1]]
    return found
