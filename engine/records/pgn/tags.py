"""The PGN tags that have a meaning to us, and which game each tag belongs to."""

import re
from typing import Generic, TypeVar

T = TypeVar("T")

ROSTER = {"Event": "?", "Site": "?", "Date": "????.??.??", "Round": "?"}
"""The first four of PGN's seven required tags, each with its value for "unknown"."""
DERIVED = {
    *("white", "black", "result", "setup", "fen", "variant", "termination"),
    *("ruleset", "position", "reason", "margin", "dead", "unstated", "turnwire"),
}
"""The tags that are derived from a record's own fields, in lower case."""
TERMINATIONS = {
    "time": "time forfeit",
    "illegal": "rules infraction",
    "refusal": "rules infraction",
    "crash": "abandoned",
    "refused": "unterminated",
    "adjudication": "adjudication",
}
"""The standard's `Termination` for each reason. Any other reason is `normal`."""
_ONCE = ("event", "white", "black")
"""The tags that no game has twice."""
_ESCAPE = re.compile(r'\\(["\\])')


def unescape_tag(value: str) -> str:
    return _ESCAPE.sub(r"\1", value)


class TagSection(Generic[T]):
    """Collects the tags that have come since the last move, and divides them into games.

    A game may have tags and no moves, so a run of tags may belong to several games. A new game is
    recognised by a second `Event`, `White` or `Black`, or by a second `FEN` after a blank line.
    Other tags are sometimes written twice for one game.
    """

    def __init__(self) -> None:
        self._tags: list[tuple[str, T]] = []
        self._places: dict[str, int] = {}
        """The index in `_tags` at which each name first occurs."""
        self._paragraph = 0
        """The index of the first tag after the last blank line."""

    def __bool__(self) -> bool:
        return bool(self._tags)

    def add(self, name: str, tag: T, *, after_blank_line: bool) -> list[T]:
        """Adds a tag. If it shows that a new game has begun, returns the previous game's tags."""
        name, place = name.lower(), len(self._tags)
        if after_blank_line:
            self._paragraph = place
        self._tags.append((name, tag))
        first = self._places.setdefault(name, place)
        is_apart = first < self._paragraph
        if first == place or not (name in _ONCE or (name == "fen" and is_apart)):
            return []
        start = self._paragraph if is_apart else place
        while self._places[self._tags[start - 1][0]] < start - 1:  # the new game began earlier
            start -= 1
        return self._cut(start)

    def take(self) -> list[T]:
        """Removes and returns the last game's tags, once its moves or the file's end have come."""
        return self._cut(len(self._tags))

    def _cut(self, start: int) -> list[T]:
        """Removes and returns the tags before an index."""
        taken, self._tags = self._tags[:start], self._tags[start:]
        self._places, self._paragraph = {}, max(self._paragraph - start, 0)
        for place, (name, _) in enumerate(self._tags):
            self._places.setdefault(name, place)
        return [tag for _, tag in taken]
