"""Xiangqi's moves by file and direction: `C2=5` in WXF notation, or `炮二平五` in Chinese.

Each side counts the files from its own right. `+` is forward, `-` is back and `=` is sideways.
"""

import re
import unicodedata
from collections import defaultdict

from turnwire.engine.games.fairy.notation import read_layout, read_move
from turnwire.engine.rules.game import Game

_NUMERALS = "一二三四五六七八九"
_WIDE_DIGITS = "１２３４５６７８９"
_CHARACTERS = {"K": "帅将帥將", "A": "仕士", "E": "相象", "H": "马马馬傌", "R": "车车車俥"}
_CHARACTERS |= {"C": "炮炮砲包", "P": "兵卒"}
"""The characters for each piece. The first two are those that we write for Red and for Black."""
_FROM_FEN = {"B": "E", "N": "H"}
_TO_WXF = str.maketrans(
    {character: letter for letter, characters in _CHARACTERS.items() for character in characters}
    | dict(zip(_NUMERALS, "123456789", strict=True))
    | dict(zip("前中后後进進退平.–−", "+=--++-==--", strict=True))
    | _FROM_FEN
)
_MOVE = re.compile(r"(?:([-+=1-5])([A-Z])|([A-Z])([-+=1-9])|([-+=1-5])([1-9]))([-+=])([1-9])")
"""A piece's place among those on its file may stand before or after it, or instead of it."""


def parse(text: str) -> tuple[str, ...] | None:
    """Returns a move's piece, place, file, direction and number, or None for another notation."""
    plain = unicodedata.normalize("NFKC", text).strip().rstrip("!?#+").upper().translate(_TO_WXF)
    if not (found := _MOVE.fullmatch(plain)):
        return None
    before, piece, other_piece, after, soldier_place, file, direction, number = found.groups("")
    place = before or soldier_place or after.strip("123456789")
    return piece or other_piece or "P", place, file or after.strip("+-="), direction, number


class WxfPosition:
    """Reads and writes the moves of one position."""

    def __init__(self, game: Game) -> None:
        layout = read_layout(game.position())
        self._is_red, self._files = game.turn == game.players[0], layout.columns
        self._moves = {move: read_move(move) for move in game.legal()}
        self._by_step: dict[str, list[str]] = defaultdict(list)
        for move in self._moves:
            self._by_step[self._step(move)].append(move)
        self._letters = {
            cell: _FROM_FEN.get(piece.upper(), piece.upper())
            for cell, piece in layout.pieces.items()
            if piece.isupper() == self._is_red
        }
        self._tandems: dict[tuple[str, str], list[str]] = defaultdict(list)
        """The mover's pieces of each kind on each file, from the front."""
        for cell in sorted(self._letters, key=self._rank, reverse=True):
            self._tandems[self._letters[cell], self._file(cell)].append(cell)

    def write(self, move: str) -> str:
        origin = self._moves[move].origin
        piece, file = self._letters[origin], self._file(origin)
        tandem, step = self._tandems[piece, file], self._step(move)
        if len(tandem) == 1 or piece in "AE":  # the direction tells these two apart
            return piece + file + step
        place = self._places(origin)[-1]
        is_alone = self._doubled(piece) == tandem
        return place + (piece if is_alone else file) + step

    def write_chinese(self, move: str) -> str:
        """Returns a move in simplified characters. Red's numbers are Chinese, and Black's not."""
        first, second, direction, number = list(self.write(move))
        digits = dict(zip("123456789", _NUMERALS if self._is_red else _WIDE_DIGITS, strict=True))
        names = digits | {piece: pair[not self._is_red] for piece, pair in _CHARACTERS.items()}
        names |= {"+": "前", "=": "中", "-": "后"}
        way = {"+": "进", "=": "平", "-": "退"}[direction]
        return names.get(first, first) + names.get(second, second) + way + digits[number]

    def matches(self, piece: str, place: str, file: str, direction: str, number: str) -> list[str]:
        """Returns the legal moves that fit what `parse` has found."""
        return [
            move
            for move in self._by_step[direction + number]
            if self._letters[origin := self._moves[move].origin] == piece
            and file in ("", self._file(origin))
            and (not place or place in self._places(origin))
        ]

    def _places(self, cell: str) -> str:
        """Returns the signs for a piece's place on its file, ending with the one that we write."""
        tandem = self._tandems[self._letters[cell], self._file(cell)]
        if len(tandem) == 1:
            return ""
        sign = "+" if cell == tandem[0] else "-" if cell == tandem[-1] else "=" * (len(tandem) == 3)
        return f"{self._doubled(self._letters[cell]).index(cell) + 1}{sign}"

    def _doubled(self, piece: str) -> list[str]:
        """Returns the pieces of a kind that share files, from the right and then from the front."""
        tandems = (cells for (kind, _), cells in sorted(self._tandems.items()) if kind == piece)
        return [cell for cells in tandems if len(cells) > 1 for cell in cells]

    def _step(self, move: str) -> str:
        _, origin, target, *_ = self._moves[move]
        advance = self._rank(target) - self._rank(origin)
        direction = "+" if advance > 0 else "-" if advance else "="
        return direction + (str(abs(advance)) if origin[0] == target[0] else self._file(target))

    def _file(self, cell: str) -> str:
        index = self._files.index(cell[0])
        return str(len(self._files) - index if self._is_red else index + 1)

    def _rank(self, cell: str) -> int:
        """Returns a number that grows towards the opponent."""
        return int(cell[1:]) if self._is_red else -int(cell[1:])
