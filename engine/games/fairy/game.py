"""The `Game` of a pyffish variant. Each fact costs a call to the library, so facts are cached."""

from typing import Self

from turnwire.engine.games.fairy import drawing
from turnwire.engine.games.fairy.core.endings import claimable_verdict, final_verdict
from turnwire.engine.games.fairy.core.facts import VariantFacts
from turnwire.engine.games.fairy.core.fen import read_fen
from turnwire.engine.games.fairy.core.line import KnownMoves, PositionLine
from turnwire.engine.games.fairy.core.material import WinningMaterial
from turnwire.engine.games.fairy.core.queries import Queries, amended
from turnwire.engine.games.fairy.core.variant_rules import VariantRules
from turnwire.engine.games.fairy.notation import COMMA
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
        self.queries = Queries(self.library, self.library_name, type(self).castles_onto_rook)
        if amendments := rules.amendments():
            self.queries = amended(self.library_name, amendments)
        self._known: PositionLine | None = None
        if position is not None:
            text = rules.to_fen(" ".join(position.split()))
            self.queries, fen = read_fen(self.queries, text, rules.to_validate)
            self._known = PositionLine(fen)
        self.castles_onto_rook = self.queries.shuffled
        if self.library_name != self.ancestor:
            self.position()  # a user's variant may give Black the first move

    @property
    def _line(self) -> PositionLine:
        """The positions so far. The start is fetched lazily, so listing games starts no library."""
        self._known = self._known or PositionLine(self.queries.start)
        return self._known

    def position(self) -> str:
        return self._line.last.fen

    @property
    def turn(self) -> str:
        return self.players[self._known is not None and self._known.last.key[-1] == "b"]

    def legal(self) -> list[str]:
        moves = self._moves()
        return [*moves.legal, *moves.forbidden] if self.is_replay else moves.legal.copy()

    def _moves(self) -> KnownMoves:
        here = self._line.last
        if here.moves is None:  # two passes running end some games
            listed = list(map(self.move_from_program, self.queries.legal(*self._line.since(2))))
            forbidden = VariantRules.of(self).forbidden(self.queries, here.fen, listed)
            here.moves = KnownMoves([move for move in listed if move not in forbidden], forbidden)
        return here.moves

    def check(self, move: str) -> str:
        move, moves = self.move_from_program(move), self._moves()
        if move in moves.forbidden and not self.is_replay:
            raise illegal(move, moves.forbidden[move])
        if self.queries.shuffled and move not in moves.legal:
            move = self.queries.onto_rook(self.position(), move)
        try:
            return super().check(move)
        except TurnwireError as error:
            raise Refusals.of(self).explained(self, move, error) from None

    def make(self, move: str) -> None:
        move, (fen, moves) = self.move_for_programs(move), self._line.since(1)
        self._line.push(move, self.queries.fen(fen, [*moves, move]))

    def unmake(self) -> None:
        self._line.pop()

    def copy(self) -> Self:
        twin = self._shallow_copy()
        twin._known = self._known and self._known.copy()
        return twin

    def outcome(self) -> Outcome | None:
        here = self._line.last
        if here.outcome is None:
            here.outcome = (self._find_outcome(),)
        return here.outcome[0]

    def _find_outcome(self) -> Outcome | None:
        judge = claimable_verdict if self._moves().legal else final_verdict
        if verdict := judge(self.queries, self._line):
            value, reason = verdict
            winner = self.turn if value > 0 else self.opponent(self.turn)
            reason = VariantRules.of(self).name_ending(self._line, value, reason)
            return Outcome(winner if value else None, reason)
        if all(self._lacking()) and not any(map(self._has_material, self.players)):
            return Outcome(self._winner_of_a_draw(), "material")
        return None

    def can_win(self, player: str) -> bool:
        return self._has_material(player) or self._winner_of_a_draw() == player

    def _winner_of_a_draw(self) -> str | None:
        scoring = Scoring.of(self)
        return scoring.draw_odds() or leader(scoring.points(self))

    def _has_material(self, player: str) -> bool:
        side = self.players.index(player)
        return WinningMaterial.of(self).can_win(self.position(), side, self._lacking()[side])

    def _lacking(self) -> list[bool]:
        here = self._line.last
        if here.lacking is None:
            here.lacking = self.queries.lacks_material(here.fen)
        return here.lacking

    def score(self) -> dict[str, float]:
        return Scoring.of(self).points(self) or super().score()

    def in_check(self) -> bool:
        return self.queries.in_check(self.position())

    def view(self) -> View:
        return drawing.draw(self, self.ancestor, self.queries.start, self.in_check())

    def move_for_programs(self, move: str) -> str:
        return move.replace(COMMA, ",")

    def move_from_program(self, text: str) -> str:
        return text.replace(",", COMMA)

    @property
    def variant(self) -> str:
        return self.library_name

    @property
    def optional_rules(self) -> Settings:
        return {}

    def san(self, move: str) -> str:
        spelt, fen = self.move_for_programs(self.check(move)), self.position()
        return self.queries.san(fen, spelt)

    def read_san(self, san: str) -> str:
        return SanPosition(self).read(san)

    def xboard_setup(self) -> XBoardSetup:
        return drawing.xboard_setup(self.ancestor, self.queries.start)
