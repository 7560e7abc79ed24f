"""The rulesets `asymmetric-chess` and `chess`."""

from collections.abc import Sequence
from functools import cache
from itertools import permutations, product
from types import MappingProxyType
from typing import ClassVar, Self

from turnwire.engine.games.chess import drawing, san
from turnwire.engine.games.chess.armies import ARMIES, HUMAN
from turnwire.engine.games.chess.board import MAX_PERFT_DEPTH, Board
from turnwire.engine.games.chess.fen import COLOURS, array, bad_position, read_fen, write_fen
from turnwire.engine.games.chess.illegal_moves import broken_rule
from turnwire.engine.games.chess.mating import can_mate
from turnwire.engine.games.chess.strict_san import write_san
from turnwire.engine.rules.families import ChessLike, XBoardSetup
from turnwire.engine.support.signal import Signal
from turnwire.protocol.errors import Code, TurnwireError, illegal
from turnwire.protocol.options import Option, Settings
from turnwire.protocol.values import Outcome
from turnwire.protocol.view import View, playable

_OPTIONAL_RULES = (
    Option("stalemate", "choice", "draw", "the result for a player with no move",
           choices=("draw", "loss")),
    Option("setup", "choice", "standard", "free: each player first arranges its back rank",
           choices=("standard", "free")),
    Option("promotion", "choice", "any", "captured: only to a unit that the side has lost",
           choices=("any", "captured")),
)  # fmt: skip


@cache
def arrangements() -> tuple[str, ...]:
    return tuple(sorted({"".join(rank) for rank in permutations(HUMAN.back_rank)}))


class AsymmetricChess(ChessLike):
    name = "asymmetric-chess"
    quick = True
    title = "Asymmetric Chess"
    summary = "Dmitry Eskin's chess with three armies: human, elf and orc."
    _searcher = "turnwire.engine.games.chess.search.searcher:ChessSearcher"
    options: ClassVar[tuple[Option, ...]] = (
        Option("white", "choice", "human", "White's army", choices=tuple(ARMIES)),
        Option("black", "choice", "human", "Black's army", choices=tuple(ARMIES)),
        *_OPTIONAL_RULES,
    )
    variants = MappingProxyType(
        {f"{w}-{b}": {"white": w, "black": b} for w, b in product(ARMIES, repeat=2)}
    )

    def setup(self, position: str | None) -> None:
        white, black = (ARMIES[str(self.settings.get(player, "human"))] for player in self.players)
        self.armies = white, black
        self._stalemate_loses = self.settings.get("stalemate") == "loss"
        free = self.settings.get("setup") == "free"
        if position is not None:
            fields = read_fen(position, self.armies, free, self.castles_onto_rook)
        else:
            fields = array() if free else array(white.back_rank, black.back_rank)
        captured_only = self.settings.get("promotion") == "captured"
        board = Board(
            white.name, black.name, self._stalemate_loses, captured_only, self.castles_onto_rook
        )
        board.load(fields)
        if board.king_is_capturable:
            raise bad_position(f"{COLOURS[1 - board.turn]} is in check, but is not to move")
        if board.checks > 2 and self.armies[1 - board.turn] is HUMAN:
            raise bad_position(f"{COLOURS[board.turn]} is in check from more than two units")
        self.board = board

    def position(self) -> str:
        return write_fen(self.board.fields())

    @property
    def turn(self) -> str:
        return self.players[self.board.turn]

    def legal(self) -> list[str]:
        return list(arrangements()) if self.board.in_setup else self.board.legal()

    def check(self, move: str) -> str:
        if self.board.allows(move):
            return move
        if self.board.in_setup:
            if len(move) != 8 or sorted(move.upper()) != sorted(HUMAN.back_rank):
                rule = "the back rank must first be arranged, as eight letters such as RNBQKBNR"
                raise illegal(move, rule)
            return move.upper()
        if not self.board.allows(move.lower()):
            raise illegal(move, broken_rule(self.board, self.armies, move.lower()))
        return move.lower()

    def make(self, move: str) -> None:
        if not self.board.in_setup:
            self.board.push(move)
        elif self.board.turn:
            self.board.load(array(self.board.fields().squares[:8], move))
        else:
            self.board.load(array(move))

    def unmake(self) -> None:
        self.board.pop()

    def outcome(self) -> Outcome | None:
        reason = self.board.ending()
        if reason is None:
            return None
        decisive = reason == "checkmate" or (reason == "stalemate" and self._stalemate_loses)
        return Outcome(self.players[1 - self.board.turn] if decisive else None, reason)

    def can_win(self, player: str) -> bool:
        """Returns False for a bare king, and for orthodox material that can never give mate."""
        squares = self.board.fields().squares
        if player != self.players[0]:
            squares = squares.swapcase()
        ours = [letter for letter in squares if letter in "PNBRQ"]
        if not ours or self.board.drawn_by_material:
            return False
        if self._stalemate_loses or self.armies != (HUMAN, HUMAN):
            return True
        shades = {(at + at // 8) % 2 for at, letter in enumerate(squares) if letter in "Bb"}
        return can_mate(ours, squares.swapcase(), len(shades))

    def view(self) -> View:
        moves = self.legal()
        view = drawing.draw(self, self.board, self.armies, moves)
        return playable(view, drawing.gestures(self.board, self.armies, moves))

    def replay_view(self, moves: Sequence[str]) -> View:
        return drawing.draw(self, self.board, self.armies, moves)

    def copy(self) -> Self:
        twin = self._shallow_copy()
        twin.board = self.board.copy()
        return twin

    def perft(self, depth: int, signal: Signal) -> int:
        if depth > MAX_PERFT_DEPTH:
            raise TurnwireError(Code.LIMIT, f"perft goes at most {MAX_PERFT_DEPTH} plies deep")
        if depth < 1 or self.board.in_setup:
            return super().perft(depth, signal)
        return self.board.perft(depth, signal)

    @property
    def variant(self) -> str:
        white, black = self.armies
        return "chess" if white is black is HUMAN else f"{white.name}-{black.name}"

    @property
    def optional_rules(self) -> Settings:
        return {
            rule.name: self.settings[rule.name]
            for rule in _OPTIONAL_RULES
            if self.settings.get(rule.name, rule.default) != rule.default
        }

    def san(self, move: str) -> str:
        move = self.check(move)
        return move if self.board.in_setup else write_san(self.board, move)

    def read_san(self, text: str) -> str:
        if self.board.in_setup:
            return self.check(text.strip())
        return san.read_san(self.board, self.armies, text)

    def fullmove_number(self) -> int:
        return self.board.number

    def xboard_setup(self) -> XBoardSetup:
        return drawing.xboard_setup(self.armies)


class Chess(AsymmetricChess):
    name = "chess"
    quick = True
    title = "Chess"
    summary = "Orthodox chess."
    options: ClassVar[tuple[Option, ...]] = ()
    variants = MappingProxyType({"chess": {}})
