"""Standard algebraic notation in any variant. `Game.san` is asked little, as it may be slow."""

import re
from collections import defaultdict
from typing import NamedTuple

from turnwire.engine.games.fairy.notation import FairyMove, origin_hint, read_layout, read_move
from turnwire.engine.rules.families import ChessLike
from turnwire.engine.rules.notation import only_move
from turnwire.protocol.values import PASS

_MAX_LENGTH = 32
_TYPED = str.maketrans("♙♘♗♖♕♔♟♞♝♜♛♚×‐‑‒–—―−", "PNBRQKPNBRQKx-------")
_CELL = "[a-l][0-9]{1,2}"
_REMARKS = r"(?:\s*(?:[+#!?]|e\.?p\.?))*"
_CASTLING = re.compile(rf"(?i)[o0]-?[o0](-?[o0])?(?:/([a-z])({_CELL})?)?(?:,({_CELL}))?{_REMARKS}")
_MOVE = re.compile(
    rf"""(?P<piece>\+?[A-Z])? (?: (?P<drop>[@*'])
        | (?P<file>[a-l])? (?P<rank>[0-9]{{1,2}})? (?P<link>[-x:])? )
    (?P<target>{_CELL}) (?:[=/(]?(?P<becomes>[A-Za-z])\)?|=)?
    (?:[,/@](?:{_CELL})?(?P<wall>{_CELL}))? (?P<remarks>{_REMARKS})""",
    re.VERBOSE,
)

_letters: dict[tuple[type[ChessLike], str], str] = {}
"""The letter that the library writes for each piece of a variant. A pawn's is empty."""


class _Written(NamedTuple):
    """The groups of `_MOVE`."""

    piece: str
    drop: str
    file: str
    rank: str
    link: str
    target: str
    becomes: str
    wall: str
    remarks: str


class SanPosition:
    """Reads and writes the SAN of one position's moves."""

    def __init__(self, game: ChessLike) -> None:
        self._game, fen = game, game.position()
        self._pieces, self._en_passant = read_layout(fen).pieces, fen.split()[3]
        self._moves = {move: read_move(move) for move in game.legal()}

    def read(self, san: str) -> str:
        """Parses SAN, long algebraic, figurines, `0-0`, annotations and lower-case letters."""
        text = san.strip().translate(_TYPED) if len(san) <= _MAX_LENGTH else ""
        if text.lower() == PASS:
            return only_move(san, [move for move, parts in self._moves.items() if parts.is_pass])
        if castling := _CASTLING.fullmatch(text):
            return only_move(san, self._castlings(*castling.groups("")))
        # The text is first tried as written, because bxc3 and Bxc3 differ.
        for spelling in (text, text.capitalize(), text.lower()):
            found = _MOVE.fullmatch(spelling)
            if moves := found and self._matches(_Written(*found.groups(""))):
                return only_move(san, moves)
        return only_move(san, [])

    def write_all(self) -> dict[str, str]:
        """Returns the SAN of every legal move, without the sign of a check."""
        origins = defaultdict(set)
        for move, parts in self._moves.items():
            origins[self._letter(move), parts.target].add(parts.origin)
        return {
            move: self._write(move, origins[self._letter(move), parts.target] - {"", parts.origin})
            for move, parts in self._moves.items()
        }

    def _write(self, move: str, rivals: set[str]) -> str:
        parts = self._moves[move]
        dropped, origin, target, suffix, wall = parts
        if suffix or (origin and (self._may_castle(parts) or target in self._en_passant)):
            return self._game.san(move).rstrip("+#")
        letter, takes = self._letter(move), "x" * (target in self._pieces and target != origin)
        arrival = takes + target + (wall and f",{wall}")
        if dropped:
            return f"{letter}@{arrival}"
        return (
            letter + (origin[0] if takes and not letter else origin_hint(origin, rivals)) + arrival
        )

    def _piece(self, parts: FairyMove) -> str:
        """Returns the piece that moves as a FEN has it, but always as a capital."""
        return parts.dropped or self._pieces[parts.origin].upper()

    def _letter(self, move: str) -> str:
        """Returns the letter of the piece that moves, which in SAN may differ from the FEN's."""
        parts = self._moves[move]
        key = type(self._game), self._piece(parts) + "@" * bool(parts.dropped)
        if key not in _letters:
            san = self._game.san(move)
            if san.startswith("O-O"):
                return self._piece(parts)
            _letters[key] = san[0] if san[0].isupper() else ""
        return _letters[key]

    def _may_castle(self, parts: FairyMove) -> bool:
        """Tells whether a move runs along a rank as castling does. Only the referee can be sure."""
        if not parts.origin or parts.origin[1:] != parts.target[1:] or parts.is_pass:
            return False
        mover, met = self._pieces[parts.origin], self._pieces.get(parts.target)
        is_long = abs(ord(parts.origin[0]) - ord(parts.target[0])) > 1
        return met.isupper() == mover.isupper() if met else is_long and mover in "Kk"

    def _castlings(self, is_long: str, gated: str, gate: str, wall: str) -> list[str]:
        wanted = ("O-O-O" if is_long else "O-O") + (gated and f"/{gated.upper()}")
        return [
            move
            for move, parts in self._moves.items()
            if self._may_castle(parts)
            and wall.lower() in ("", parts.wall)
            and (san := re.match(f"([^a-l,+#]*)({_CELL})?", self._game.san(move)))
            and san[1] == wanted
            and gate.lower() in ("", san[2])
        ]

    def _matches(self, written: _Written) -> list[str]:
        moves = [
            move
            for move, parts in self._moves.items()
            if parts.target == written.target
            and bool(parts.dropped) == bool(written.drop)
            and written.file in ("", parts.origin[:1])
            and written.rank in ("", parts.origin[1:])
            and written.wall in ("", parts.wall)
        ]
        return self._by_suffix(self._by_piece(moves, written), written)

    def _by_piece(self, moves: list[str], written: _Written) -> list[str]:
        """Keeps the moves of the piece that is named: by its letter in a FEN, or else in SAN."""
        if not written.piece and written.file and written.rank:
            return moves
        named = [move for move in moves if self._piece(self._moves[move]) == (written.piece or "P")]
        named = named or [move for move in moves if self._letter(move) == written.piece]
        if written.piece or written.file or written.drop:
            return named
        takes = written.target in self._pieces or written.target in self._en_passant
        return [] if takes and written.link != "x" and not written.becomes else named

    def _by_suffix(self, moves: list[str], written: _Written) -> list[str]:
        """Keeps the moves that promote or gate as is written. A forced promotion needs no sign."""
        if becomes := written.becomes.upper():
            return [move for move in moves if self._becomes(move) == becomes]
        plain = [move for move in moves if not self._moves[move].suffix]
        turning = [move for move in moves if self._moves[move].suffix == "+"]
        if (
            turning
            and "+" in written.remarks
            and not any(gives_check(self._game, m) for m in plain)
        ):
            return turning
        return plain or moves

    def _becomes(self, move: str) -> str:
        suffix = self._moves[move].suffix
        if suffix in ("+", "-"):
            return self._game.san(move).partition("=")[2][:1]
        return suffix.upper()


def gives_check(game: ChessLike, move: str) -> bool:
    return game.san(move).endswith(("+", "#"))
