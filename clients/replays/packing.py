"""Packs games with the view of each position, so that a page needs no rules to replay them.

A game is a record in the format `jsonl`. The record and each ply also have a `position`: the
change to `{view, turn}` since the position before. `game/unpacking.js` reads all this.
"""

import base64
import textwrap
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress

import msgspec

from turnwire.engine.records.codec import encode_json_line
from turnwire.engine.records.record import Record, RecordedPly
from turnwire.engine.review.assessment import assess
from turnwire.engine.rules.families import Markable
from turnwire.engine.rules.game import Game
from turnwire.engine.rules.notation import with_last_move
from turnwire.engine.support.differences import difference
from turnwire.protocol.native.fields import Fields
from turnwire.protocol.view import View

_NO_POSITION = "The rules cannot show this position."
_TEXT_WIDTH = 28


def with_views(record: Record, title: str, *, counted: bool = True) -> Fields:
    """Returns a game as a page takes it. If the rules fail on the way, `broken` is true.

    With `counted`, a `judged` game shows its count in the last position, which takes a search.
    """
    fields: Fields = encode_json_line(record) | {"title": title}
    walk = _Walk(record.first_position)
    start = walk.position(record.plies)
    before_last = walk.along(record.plies, fields.get("plies", []), start)
    with suppress(Exception):
        if any(ply.evaluation for ply in record.plies):
            fields["assessment"] = assess(record)
    with suppress(Exception):
        if counted and (game := walk.game) and game.judged and game.over and record.plies:
            if record.dead is not None and isinstance(game, Markable):
                game.mark(record.dead)
            last = {"view": game.view(), "turn": game.turn}
            fields["plies"][-1]["position"] = difference(before_last, last)
    return fields | {"position": difference(None, start), "broken": walk.game is None}


def pack(games: object) -> str:
    """Returns games as text that is safe within quotes, in HTML or JavaScript."""
    return base64.b64encode(zlib.compress(msgspec.json.encode(games))).decode()


class _Walk:
    """Plays through a game's lines. Rules that fail cost only the positions from there on."""

    def __init__(self, begin: Callable[[], Game]) -> None:
        self.game: Game | None = None
        """None once the rules have failed."""
        with suppress(Exception):
            self.game = begin()

    def along(self, line: Sequence[RecordedPly], encoded: list[Fields], now: Fields) -> Fields:
        """Adds a `position` to each encoded ply, and returns the position before the last."""
        before = now
        for place, (ply, fields) in enumerate(zip(line, encoded, strict=True)):
            if self.game and ply.variations:
                for variation, own in zip(ply.variations, fields["variations"], strict=True):
                    _Walk(self.game.copy).along(variation, own["plies"], now)
            try:
                if self.game:
                    self.game.play(ply.move, ply.player or None)
            except Exception:
                self.game = None
            before, now = now, self.position(line[place + 1 : place + 2])
            fields["position"] = difference(before, now)
        return before

    def position(self, following: Sequence[RecordedPly]) -> Fields:
        """Returns the present position. Without a view, it shows the position's text."""
        if game := self.game:
            for moves in (_first_moves(following), []):
                try:
                    view = with_last_move(game.replay_view(moves), game)
                    return {"view": view, "turn": game.turn}
                except Exception:  # The rules may refuse to name a move.
                    continue
            with suppress(Exception):
                return _as_text(game.position()) | {"turn": game.turn}
        self.game = None
        return _as_text(_NO_POSITION)


def _first_moves(line: Sequence[RecordedPly]) -> list[str]:
    """Returns a line's first move, and the moves that its variations play instead."""
    moves = [line[0].move] if line else []
    for variation in line[0].variations if line else ():
        moves += _first_moves(variation)
    return moves


def _as_text(text: str) -> Fields:
    """Returns a position that has only text, which the ruleset's own hooks could not draw."""
    lines = "\n".join(textwrap.wrap(text, _TEXT_WIDTH))
    view = View(grid="squares", columns=[], rows=[], kinds={}, pieces=[], gestures=[])
    return {"view": view | {"diagram": lines}, "turn": None, "is_text": True}
