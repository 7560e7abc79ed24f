"""What the library leaves out of the rules of shogi and its relatives."""

import re
from collections.abc import Sequence

from turnwire.engine.games.fairy.core.board import MATING_DROP
from turnwire.engine.games.fairy.core.facts import facts_of
from turnwire.engine.games.fairy.core.fen import bad_fen
from turnwire.engine.games.fairy.core.queries import Queries
from turnwire.engine.games.fairy.core.variant_rules import VariantRules
from turnwire.engine.games.fairy.notation import read_layout
from turnwire.engine.rules.game import Game
from turnwire.protocol.chess.usi import read_sfen

_SFEN = re.compile(r"(?:sfen )?((\S+) [bw] (-|\S*[A-Za-z]\S*)(?: \S*[0-9])?)")
"""An SFEN has hands after the side to move. A FEN has them in brackets, or has more fields."""


class ShogiRules(VariantRules):
    def to_fen(self, position: str) -> str:
        if not (fields := _SFEN.fullmatch(position)):
            return position
        sfen, board, hands = fields.groups()
        if "[" in board and hands != "-":
            raise bad_fen("it has hands in brackets, as a FEN does, and after the side, as in SFEN")
        return position if "[" in board else read_sfen(sfen)

    def to_validate(self, fen: str) -> str:
        """Lends sente a king on the last empty square, since a mating problem has only gote's."""
        placement = fen.split()[0]
        gaps = list(re.finditer("[1-9][0-9]*", placement))
        if "K" in placement or "k" not in placement or not gaps:
            return fen
        left = int(gaps[-1][0]) - 1
        return f"{fen[: gaps[-1].start()]}{left or ''}K{fen[gaps[-1].end() :]}"

    def forbidden(self, queries: Queries, fen: str, moves: Sequence[str]) -> dict[str, str]:
        """Finds a mate by a dropped pawn. The library lists it, and then scores it as a loss."""
        pawn = "S@" if facts_of(self.rules).ancestor == "torishogi" else "P@"
        if not any(move.startswith(pawn) for move in moves):
            return {}
        king, step = ("k", -1) if fen.split()[1] == "w" else ("K", 1)
        kings = (cell for cell, piece in read_layout(fen).pieces.items() if piece == king)
        checks = (f"{pawn}{cell[0]}{int(cell[1:]) + step}" for cell in kings)
        return {
            drop: MATING_DROP
            for drop in checks
            if drop in moves
            and not queries.legal(fen, [drop])
            and queries.final_value(fen, [drop]) > 0
        }

    def name_ending(self, game: Game, value: int, reason: str) -> str:
        return "illegal" if reason == "checkmate" and value > 0 else reason
