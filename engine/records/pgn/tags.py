"""The PGN tags that have a meaning to us, and which game each tag belongs to."""

from typing import Generic, TypeVar

T = TypeVar("T")

ROSTER = {"Event": "?", "Site": "?", "Date": "????.??.??", "Round": "?"}
"""The first of the seven required tags, and how each says `unknown`."""
DERIVED = {
    *("white", "black", "result", "setup", "fen", "variant", "termination"),
    *("ruleset", "position", "reason", "margin", "dead", "unstated", "turnwire"),
}
"""Those that a record's own fields decide, in lower case."""
TERMINATIONS = {
    "time": "time forfeit",
    "illegal": "rules infraction",
    "refusal": "rules infraction",
    "crash": "abandoned",
    "refused": "unterminated",
    "adjudication": "adjudication",
}
"""The standard's words for a reason. For any other it is `normal`."""
_ONCE = ("event", "white", "black")
"""No game has two of these."""


class TagSection(Generic[T]):
    """The tags that have come since the last move.

    A game may have tags and no moves, so these may belong to several games. The next one shows
    by a second `Event`, `White` or `Black`, or by a second `FEN` after a blank line. Other tags
    are sometimes written twice for one game.
    """

    def __init__(self) -> None:
        self._tags: list[tuple[str, T]] = []
        self._places: dict[str, int] = {}
        """Where each name first stands in `_tags`."""
        self._paragraph = 0
        """The place of the first tag after the last blank line."""

    def __bool__(self) -> bool:
        return bool(self._tags)

    def add(self, name: str, tag: T, *, after_blank_line: bool) -> list[T]:
        """Returns the tags of the game before, if this tag shows that another has begun."""
        name, place = name.lower(), len(self._tags)
        if after_blank_line:
            self._paragraph = place
        self._tags.append((name, tag))
        first = self._places.setdefault(name, place)
        is_apart = first < self._paragraph
        if first == place or not (name in _ONCE or (name == "fen" and is_apart)):
            return []
        start = self._paragraph if is_apart else place
        while self._places[self._tags[start - 1][0]] < start - 1:  # it began with another tag
            start -= 1
        return self._cut(start)

    def take(self) -> list[T]:
        """The tags of the last game, once its moves or the end of the file have come."""
        return self._cut(len(self._tags))

    def _cut(self, start: int) -> list[T]:
        taken, self._tags = self._tags[:start], self._tags[start:]
        self._places, self._paragraph = {}, max(self._paragraph - start, 0)
        for place, (name, _) in enumerate(self._tags):
            self._places.setdefault(name, place)
        return [tag for _, tag in taken]
