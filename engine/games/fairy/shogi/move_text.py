"""Shogi's notation. It writes Hodges's `P-7f`, and also reads `P-76`, `7g7f` and `７六歩`."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache

from turnwire.engine.games.fairy.notation import read_layout, read_move
from turnwire.engine.games.fairy.san import gives_check
from turnwire.engine.games.fairy.shogi import japanese
from turnwire.engine.rules.families import ChessLike
from turnwire.engine.rules.game import Game
from turnwire.engine.rules.notation import MoveReader, Notation, only_move
from turnwire.protocol.chess import usi
from turnwire.protocol.errors import illegal

_SQUARE = "(?:10|[1-9])[a-j]|[1-9][1-9]"
_WESTERN = re.compile(
    rf"(\+?[A-Z])?\(?({_SQUARE})?\)?(?:([*'’])|[-–x×])?({_SQUARE})([-+=]?)[#!?]*", re.IGNORECASE
)
_SAN_WITH_PLUS = re.compile(r"\+?[A-Z][a-lx0-9-]*[a-l][0-9]+\+[!?]*")
_usi_square = cache(usi.write_move)


class ShogiNotation(Notation):
    def write(self, game: Game, move: str) -> str:
        return _Hodges(game).write(move)

    def write_legal(self, game: Game) -> dict[str, str]:
        position = _Hodges(game)
        return {move: position.write(move) for move in game.legal()}

    def read(self, game: Game, text: str) -> str:
        plain = unicodedata.normalize("NFKC", text).strip().lstrip(japanese.SIDE_MARKS)
        if written := japanese.MOVE.fullmatch(plain):
            position = _Hodges(game)
            return only_move(text, japanese.matches(game, written), position.write)
        western = _WESTERN.fullmatch(plain)
        if western and (western[1] or western[2]):
            position = _Hodges(game)
            return only_move(text, position.matches(*western.groups("")), position.write)
        return super().read(game, text)

    def conventions(self, words: Sequence[str]) -> Mapping[str, MoveReader]:
        """In SAN, a last `+` is a check to Fairy-Stockfish and a promotion to Cute Chess."""
        if not any(map(_SAN_WITH_PLUS.fullmatch, words)):
            return super().conventions(words)
        return {"+ is a check": self._read_check, "+ is a promotion": self._read_promotion}

    def _read_check(self, game: Game, text: str) -> str:
        assert isinstance(game, ChessLike)
        if not _SAN_WITH_PLUS.fullmatch(text):
            return self.read(game, text)
        move = self.read(game, text.rstrip("+!?"))
        if not gives_check(game, move):
            raise illegal(text, "it gives no check")
        return move

    def _read_promotion(self, game: Game, text: str) -> str:
        move = self.read(game, text)
        return game.check(move.removesuffix("+") + "+") if _SAN_WITH_PLUS.fullmatch(text) else move


class _Hodges:
    """The moves of one position, with their squares as USI names them."""

    def __init__(self, game: Game) -> None:
        layout = read_layout(game.position())
        self._pieces, self._size = layout.pieces, (len(layout.columns), len(layout.rows))
        self._moves = {move: read_move(move) for move in game.legal()}
        self._origins: dict[str, set[str]] = defaultdict(set)
        for parts in self._moves.values():
            self._origins[parts.target].add(parts.origin)

    def write(self, move: str) -> str:
        dropped, origin, target, suffix, _ = read_move(move)
        if dropped:
            return f"{dropped}*{self._square(target)}"
        piece = self._pieces[origin]
        has_rival = piece in map(self._pieces.get, self._origins[target] - {origin})
        departure = piece.upper() + self._square(origin) * has_rival
        sign = "=" if f"{move}+" in self._moves else suffix
        return f"{departure}{'x' if target in self._pieces else '-'}{self._square(target)}{sign}"

    def matches(self, piece: str, origin: str, drop: str, target: str, sign: str) -> list[str]:
        """Returns the moves that fit. With no sign, a piece is turned over only if it must be."""
        origin, target = self._cell(origin), self._cell(target)
        moves = {
            move: parts.suffix
            for move, parts in self._moves.items()
            if parts.target == target
            and bool(parts.dropped) == bool(drop)
            and origin in ("", parts.origin)
            and piece.upper() in ("", parts.dropped or self._pieces[parts.origin].upper())
        }
        signed = [move for move, suffix in moves.items() if suffix == sign.strip("=")]
        return signed if signed or sign or not piece else list(moves)

    def _square(self, cell: str) -> str:
        return _usi_square(cell, *self._size)

    def _cell(self, square: str) -> str:
        if square.isdigit():
            square = square[0] + "abcdefghi"[int(square[1]) - 1]
        return usi.read_move(square.lower(), *self._size)
