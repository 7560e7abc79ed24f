"""The `Game` of a variant, whether our kernels referee it or the library does."""

from typing import Self

from turnwire.engine.games.fairy import drawing
from turnwire.engine.games.fairy.compiled.board import CompiledBoard
from turnwire.engine.games.fairy.core.board import VariantBoard
from turnwire.engine.games.fairy.core.facts import VariantFacts
from turnwire.engine.games.fairy.core.library_board import LibraryBoard
from turnwire.engine.games.fairy.core.material import WinningMaterial
from turnwire.engine.games.fairy.core.queries import Queries
from turnwire.engine.games.fairy.core.variant_rules import VariantRules
from turnwire.engine.games.fairy.notation import from_library, to_library
from turnwire.engine.games.fairy.san import SanPosition
from turnwire.engine.rules.families import ChessLike, XBoardSetup
from turnwire.engine.rules.refusals import Refusals
from turnwire.engine.rules.scoring import Scoring, leader
from turnwire.protocol.errors import TurnwireError, illegal
from turnwire.protocol.options import Settings
from turnwire.protocol.values import Outcome
from turnwire.protocol.view import View


class FairyGame(VariantFacts, ChessLike):
    _searcher = "turnwire.engine.games.fairy.searcher:ShallowSearcher"

    def setup(self, position: str | None) -> None:
        rules = VariantRules.of(self)
        fen = None if position is None else rules.to_fen(" ".join(position.split()))
        if self.library:
            queries = Queries(self.library, self.library_name, type(self).castles_onto_rook)
            self._board: VariantBoard = LibraryBoard(queries, rules, fen)
        else:
            self._board = CompiledBoard(type(self), fen)
        self.castles_onto_rook = self._board.is_shuffled
        self._note_change()

    def _note_change(self) -> None:
        """Forgets the outcome. While only the library could give it, the game is not `quick`."""
        self._outcome: tuple[Outcome | None] | None = None
        if self.quick == self._board.verdict_is_slow and type(self).quick:
            vars(self)["quick"] = not self._board.verdict_is_slow

    def position(self) -> str:
        return self._board.fen()

    @property
    def turn(self) -> str:
        return self.players[self._board.side]

    def legal(self) -> list[str]:
        board = self._board
        return [*board.legal(), *board.forbidden()] if self.is_replay else board.legal().copy()

    def check(self, move: str) -> str:
        board = self._board
        if board.allows(move):
            return move
        move = from_library(move)
        if move in board.forbidden() and not self.is_replay:
            raise illegal(move, board.forbidden()[move])
        if board.is_shuffled and not board.allows(move):
            move = board.onto_rook(move)
        try:
            return super().check(move)
        except TurnwireError as error:
            raise Refusals.of(self).explained(self, move, error) from None

    def make(self, move: str) -> None:
        self._board.push(move)
        self._note_change()

    def unmake(self) -> None:
        self._board.pop()
        self._note_change()

    def copy(self) -> Self:
        twin = self._shallow_copy()
        twin._board = self._board.copy()
        return twin

    @property
    def over(self) -> bool:
        return self._board.verdict_is_slow or self.outcome() is not None

    def outcome(self) -> Outcome | None:
        if self._outcome is None:
            self._outcome = (self._find_outcome(),)
        return self._outcome[0]

    def _find_outcome(self) -> Outcome | None:
        board = self._board
        if verdict := board.verdict():
            value, reason = verdict
            winner = self.turn if value > 0 else self.opponent(self.turn)
            reason = VariantRules.of(self).name_ending(self, value, reason)
            return Outcome(winner if value else self._winner_of_a_draw(), reason)
        is_lacking = board.lacks_material(0) and board.lacks_material(1)
        if is_lacking and not any(map(self._has_material, self.players)):
            return Outcome(self._winner_of_a_draw(), "material")
        return None

    def can_win(self, player: str) -> bool:
        return self._has_material(player) or self._winner_of_a_draw() == player

    def _winner_of_a_draw(self) -> str | None:
        scoring = Scoring.of(self)
        return scoring.draw_odds() or leader(scoring.points(self))

    def _has_material(self, player: str) -> bool:
        side = self.players.index(player)
        is_lacking = self._board.lacks_material(side)
        return WinningMaterial.of(self).can_win(self.position(), side, is_lacking)

    def score(self) -> dict[str, float]:
        return Scoring.of(self).points(self) or super().score()

    def in_check(self) -> bool:
        return self._board.in_check()

    def view(self) -> View:
        return drawing.draw(self, self.ancestor, self._board.start, self.in_check())

    def move_for_programs(self, move: str) -> str:
        return to_library(move)

    def move_from_program(self, text: str) -> str:
        return from_library(text)

    @property
    def variant(self) -> str:
        return self.library_name

    @property
    def optional_rules(self) -> Settings:
        return {}

    def san(self, move: str) -> str:
        return self._board.san(self.check(move))

    def read_san(self, san: str) -> str:
        return SanPosition(self).read(san)

    def xboard_setup(self) -> XBoardSetup:
        return drawing.xboard_setup(self.ancestor, self._board.start)
