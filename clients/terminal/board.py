"""Draws any `View` with rich. Colour adds to the characters, but is never needed to read them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from rich.cells import cell_len
from rich.table import Table
from rich.text import Text

from turnwire.protocol.view import Mark, Piece, View, captions

_WOOD, _LIGHT, _DARK, _FLOOR = "#d7af5f", "#d7af87", "#af875f", "#303030"
_WHITE, _BLACK, _FAINT = "bold #000000 on #ffffff", "bold #ffffff on #000000", "#5f5f5f"
_KIND_COLOURS = ("#87d787", "#ff875f", "#ffd75f", "#e4e4e4", "#5fafff", "#d787ff", "#5fd7d7")
# For each mark: the characters around its cell, its background and its meaning. Later marks win.
_FRAMES = {
    "highlight": ("{}", "#87afd7", "highlighted"),
    "last": ("()", "#afaf5f", "last move"),
    "dead": ("~~", "#a8a8a8", "dead"),
    "check": ("!!", "#ff8787", "in check"),
    "hint": ("[]", "#5faf87", "hint"),
}


def draw(
    view: View,
    players: Sequence[str] = ("white", "black"),
    *,
    flipped: bool = False,
    hints: Iterable[str] = (),
    sides: Mapping[str, str] | None = None,
) -> Table:
    """Draws the board, with its notes and a legend beside it. `hints` are cells to point out.

    The first player's pieces are capitals. `sides` has what the game calls each player.
    """
    painter = _Painter(view, players, hints)
    notes = [Text.assemble((f"{k}: ", "dim"), text) for k, text in captions(view, sides).items()]
    margin = [Text(), *notes, *[Text()] * bool(notes), *painter.legend()]
    page = Table.grid(padding=(0, 2))
    page.add_column(no_wrap=True)
    board = painter.board(-1 if flipped else 1) if view["rows"] else Text(view.get("diagram", ""))
    page.add_row(board, Text("\n").join(margin))
    return page


class _Painter:
    def __init__(self, view: View, players: Sequence[str], hints: Iterable[str]) -> None:
        self._view, self._players = view, players
        self._white = "white" if "white" in players else players[0]
        self._has_sides = len(players) > 1 and all("player" in p for p in view["pieces"])
        self._glyphs = {piece["cell"]: self._glyph(piece) for piece in view["pieces"]}
        self._marks: dict[str, dict[str, Mark]] = defaultdict(dict)
        for mark in [*view.get("marks", ()), *(Mark(cell=cell, type="hint") for cell in hints)]:
            self._marks[mark["cell"]][mark["type"]] = mark
        words = [*view["columns"], *(glyph for glyph, _ in self._glyphs.values())]
        self._width = max(map(cell_len, words), default=1)
        self._missing = set(view.get("missing", ()))
        self._slant = 0
        if view["grid"] == "hex":  # Half a cell must be a whole number of characters.
            self._width += self._width % 2
            self._slant = self._width // 2 + 1

    def board(self, step: int) -> Text:
        columns, rows = self._view["columns"][::step], self._view["rows"][::step]
        indent = max(map(len, rows), default=0)
        header = Text(" " * (indent + 1) + "".join(f" {self._pad(c)} " for c in columns), "dim")
        lines = []
        for y, row in enumerate(rows):
            cells = (self._cell(name + row, (x + y) % 2 == 1) for x, name in enumerate(columns))
            label = f"{row:>{indent + y * self._slant}} "
            lines.append(Text.assemble((label, "dim"), *cells, (f" {row}", "dim")))
        footer = Text(" " * (len(rows) - 1) * self._slant) + header
        return Text("\n").join([header, *lines, footer])

    def legend(self) -> Iterator[Text]:
        """Yields lines that explain the characters on the board."""
        kinds = self._view["kinds"]
        present = {(piece["kind"], piece.get("player", "")) for piece in self._view["pieces"]}
        offered = {gesture.get("kind") for gesture in self._view["gestures"]}
        if self._has_sides and kinds and set(self._players) != {"black", "white"}:
            for player in self._players:
                glyph = self._glyph(Piece(cell="", kind=next(iter(kinds)), player=player))
                yield Text.assemble(glyph, f" is {player}'s")
        by_letter: dict[str, dict[str, Text]] = defaultdict(dict)
        for kind, about in kinds.items() if len(kinds) > 1 else ():
            owners = [player for player in ("", *self._players) if (kind, player) in present]
            for owner in owners or [self._players[0]] * (kind in offered):
                glyphs = by_letter[about["letter"].upper()].setdefault(about["name"], Text())
                glyphs.append(*self._glyph(Piece(cell="", kind=kind, player=owner))).append(" ")
        for names in by_letter.values():
            yield Text(", ").join(glyphs + name for name, glyphs in names.items())
        marks = [mark for cell in self._marks.values() for mark in cell.values()]
        for player in self._players:
            if any(m["type"] == "territory" and m.get("player") == player for m in marks):
                yield Text(f"{self._territory(player)} {player}'s territory", "dim")
        for kind, (sides, _, meaning) in _FRAMES.items():
            if any(mark["type"] == kind for mark in marks):
                yield Text(f"{sides} {meaning}", "dim")

    def _cell(self, name: str, is_dark: bool) -> Text:
        marks = self._marks[name]
        if name in self._missing:
            return Text(" " * (self._width + 2))
        if "wall" in marks:
            return Text("#" * (self._width + 2), "#767676 on #626262")
        sides, background = "  ", self._background(is_dark)
        for kind, frame in _FRAMES.items():
            if kind in marks:
                sides, background = frame[0], frame[1] if self._has_sides else background
        glyph, style = self._glyphs.get(name) or (self._empty_glyph(marks), _FAINT)
        cell = Text(sides[0], f"{'#000000' if self._has_sides else '#ffffff'} on {background}")
        return cell.append(glyph, style).append(self._pad(glyph)[len(glyph) :] + sides[1])

    def _glyph(self, piece: Piece) -> tuple[str, str]:
        """Returns a piece's characters and their style."""
        kinds, label = self._view["kinds"], piece.get("label", "")
        letter = kinds[piece["kind"]]["letter"]
        if len(self._players) < 2 or not piece.get("player"):
            style = _KIND_COLOURS[list(kinds).index(piece["kind"]) % len(_KIND_COLOURS)]
            return letter + label, f"bold {style}"
        is_white, is_first = piece["player"] == self._white, piece["player"] == self._players[0]
        if len(kinds) == 1:
            letter = "O" if is_white else "X"
        elif letter.upper() == letter.lower():
            letter += "" if is_first else "'"
        else:
            letter = letter.upper() if is_first else letter.lower()
        return letter + label, _WHITE if is_white else _BLACK

    def _empty_glyph(self, marks: dict[str, Mark]) -> str:
        if "territory" in marks:
            return self._territory(marks["territory"].get("player"))
        return "+" if "star" in marks else "."

    def _territory(self, player: str | None) -> str:
        return "-" if player == self._white else "="

    def _background(self, is_dark: bool) -> str:
        if not self._has_sides:
            return _FLOOR
        if self._view["grid"] == "checkers":
            return _DARK if is_dark else _LIGHT
        return _WOOD

    def _pad(self, word: str) -> str:
        return word + " " * (self._width - cell_len(word))
