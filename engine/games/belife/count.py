"""Scores a Belife board."""

from typing import NamedTuple

from turnwire.engine.games.belife.rules import BelifeState
from turnwire.engine.games.goban.game import PLAYERS, points


class Parts(NamedTuple):
    """The parts of one player's score."""

    enclosed: int
    enterprises: int
    captured: int
    """The number of the player's own pieces that were captured."""

    @property
    def total(self) -> int:
        return self.enclosed + 3 * self.enterprises - self.captured


def totals(parts: dict[str, Parts], komi: float) -> dict[str, float]:
    return {"black": parts["black"].total, "white": points(parts["white"].total + komi)}


def count(state: BelifeState) -> dict[str, Parts]:
    owners = [state.colour_at(members[0]) for members in state.enterprises()]
    return count_of(state, list(state.territory().values()), owners)


def count_of(state: BelifeState, enclosed: list[int], owners: list[int]) -> dict[str, Parts]:
    """Counts a board, given the colour of each enclosed point and of each enterprise."""
    return {
        name: Parts(enclosed.count(colour), owners.count(colour), state.lost(colour))
        for colour, name in PLAYERS.items()
    }
