"""A review's comments. A later review knows them by their words, and removes them."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from turnwire.engine.records.record import Record, RecordedPly
from turnwire.engine.review.judging import MoveMark
from turnwire.engine.rules.game import Game
from turnwire.engine.rules.presentation import Presentation

END_OF_LINE = "The engine's line."
"""The comment on the last move of a better line. A line that someone has extended is theirs."""

_MARKED = "|".join(mark.name.title() for mark in MoveMark)
_ON_MOVE = re.compile(
    rf"\s?(?:(?P<marked>{_MARKED})|The engine sees an? \w+): from \d+% to \d+%\. \S+ was best\."
)
_ON_GAME = re.compile(
    r"\s?Turnwire's review with .{1,200}?\."
    r"(?: [^:\n]{1,80}: accuracy \d+%, \d+ inaccurac(?:y|ies), \d+ mistakes?, \d+ blunders?\.)+"
)
_PLURALS = {"inaccuracy": "inaccuracies", "mistake": "mistakes", "blunder": "blunders"}


class Performance(NamedTuple):
    """How well one side played."""

    accuracy: float
    marks: Counter[MoveMark]

    def __str__(self) -> str:
        counts = ((self.marks[mark], mark.name.lower()) for mark in MoveMark)
        words = (f"{count} {noun if count == 1 else _PLURALS[noun]}" for count, noun in counts)
        return f"accuracy {self.accuracy:.0f}%, {', '.join(words)}"


def summarise(game: Game, performances: Mapping[str, Performance]) -> str:
    sides = Presentation.of(game).sides
    return " ".join(f"{sides[player].title()}: {how}." for player, how in performances.items())


def remark_on_game(record: Record, engine: str, summary: str) -> Record:
    """Returns a record whose first comment ends with the summary of each player's accuracy."""
    if not summary:
        return record
    name = " ".join(engine[:200].split()) or "an engine"
    remark = f"Turnwire's review with {name}. {summary}"
    return replace(record, comment=_joined(record.comment, remark))


def remark_on_move(
    ply: RecordedPly, mark: MoveMark, chances: tuple[float, float], best: str
) -> RecordedPly:
    """Returns a ply with a mark and a comment on it. A mark that the ply has already stays."""
    if any(nag <= max(MoveMark) for nag in ply.nags):
        article = "an" if mark == MoveMark.INACCURACY else "a"
        verdict = f"The engine sees {article} {mark.name.lower()}"
    else:
        verdict, ply = mark.name.title(), ply._replace(nags=(mark.value, *ply.nags))
    remark = f"{verdict}: from {chances[0]:.0%} to {chances[1]:.0%}. {best} was best."
    return ply._replace(comment=_joined(ply.comment, remark))


def without_review(record: Record) -> Record:
    """Returns a record without the comments, marks and lines that a review has added."""
    plies = tuple(map(_without_remark, record.plies))
    return replace(record, comment=_ON_GAME.sub("", record.comment), plies=plies)


def _without_remark(ply: RecordedPly) -> RecordedPly:
    if not (found := _ON_MOVE.search(ply.comment)):
        return ply
    ours = MoveMark[found["marked"].upper()] if found["marked"] else None
    return ply._replace(
        comment=_ON_MOVE.sub("", ply.comment),
        nags=tuple(nag for nag in ply.nags if nag != ours),
        variations=tuple(line for line in ply.variations if not _is_untouched(line)),
    )


def _is_untouched(line: tuple[RecordedPly, ...]) -> bool:
    """Tells whether a variation is an engine's line to which nobody has added anything."""
    bare = [RecordedPly(ply.player, ply.move, evaluation=ply.evaluation) for ply in line]
    return line == (*bare[:-1], bare[-1]._replace(comment=END_OF_LINE))


def _joined(comment: str, remark: str) -> str:
    return f"{comment}\n{remark}" if comment else remark
