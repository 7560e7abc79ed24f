"""Settling which stones are dead, after both players have passed at Go."""

from collections.abc import Iterable

from turnwire.engine.contest.judging import Ruling, judge
from turnwire.engine.rules.families import Markable
from turnwire.protocol.errors import Code, TurnwireError


class Marking:
    """The marks on dead stones, and who has accepted them. They begin as our judge's proposal.

    The stones have been judged already, so nothing here takes long.
    """

    def __init__(self, game: Markable, verdict: Ruling) -> None:
        self._game = game
        self.agreed: list[str] = []
        self.ruling = self._proposal = self._count(verdict.dead)
        """The count under the present marks."""

    @property
    def is_in_doubt(self) -> bool:
        """Whether the winner depends on stones that our judge is unsure of."""
        return bool(self._proposal.doubtful)

    @property
    def is_agreed(self) -> bool:
        return len(self.agreed) == len(self._game.players)

    @property
    def is_proposal_safe(self) -> bool:
        """Whether our judge's count may decide the game although the players have not agreed.

        It may if the judge is sure, or if one player accepts it and the other has not objected.
        Marks that only one player has made never decide a game.
        """
        return not self.is_in_doubt or (bool(self.agreed) and self.ruling == self._proposal)

    def restore(self, dead: Iterable[str] | None, agreed: Iterable[str]) -> None:
        self.ruling, self.agreed = self._count(dead), list(agreed)

    def return_to_proposal(self) -> None:
        self.ruling = self._count(self._proposal.dead)

    def mark(self, cell: str, dead: bool | None) -> bool:
        """Marks one group dead or alive. Returns whether that is a change, which ends any
        agreement.
        """
        if is_change := self._game.mark_group(cell, dead):
            self.ruling, self.agreed = judge(self._game), []
        return is_change

    def agree(self, player: str, seen: Iterable[str] | None) -> bool:
        """Accepts the marks, if they are still those `seen`. Returns whether that is a change."""
        if seen is not None and tuple(sorted(seen)) != self.ruling.dead:
            raise TurnwireError(Code.FORBIDDEN, "the marks have changed; look at them again")
        if is_change := player not in self.agreed:
            self.agreed.append(player)
        return is_change

    def declare(self, player: str, dead: Iterable[str]) -> bool:
        """Replaces the marks with a player's whole list, to which that player then agrees.

        Returns False if the list names a point with no stone, or contradicts the other player.
        """
        try:
            ruling = self._count(dead)
        except TurnwireError:
            return False
        if self.agreed and ruling != self.ruling:
            self._count(self.ruling.dead)
            return False
        self.ruling = ruling
        self.agree(player, None)
        return True

    def _count(self, dead: Iterable[str] | None) -> Ruling:
        self._game.mark(dead)
        return judge(self._game)
