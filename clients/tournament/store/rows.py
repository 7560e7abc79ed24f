"""Converts a game's `Result` to a row of the table `games`, and back."""

import json
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from turnwire.clients.tournament.results import Fixture, PackedResult, Result
from turnwire.engine.support.tuples import new_tuple

_FIELDS = [*Fixture._fields, *(name for name in Result._fields if name != "fixture")]
RESULT_COLUMNS = ", ".join(_FIELDS).replace("moves_hash", "fingerprint")
"""Each field has a column of its own name, except that `moves_hash` is stored as `fingerprint`."""
INSERT_GAME = (
    f"INSERT INTO games ({RESULT_COLUMNS}, record, times) VALUES ({'?, ' * len(_FIELDS)}?, ?)"
)
_VERSIONS = _FIELDS.index("versions") - _FIELDS.index("winner")
"""The place of `versions` among the columns that follow `players`."""

_read_players = lru_cache(1 << 14)(json.loads)
_write_numbers = lru_cache(1024)(json.dumps)


def game_row(game: PackedResult) -> list[object]:
    """Returns the parameters of `INSERT_GAME`."""
    result = game.result
    fields = result._asdict() | result.fixture._asdict()
    fields["seats"] = _write_numbers(result.fixture.seats)
    fields["versions"] = _write_numbers(result.versions)
    fields["players"] = json.dumps(result.players)
    return [*map(fields.get, _FIELDS), game.record, game.times]


def read_result(row: Sequence[Any]) -> Result:
    """Returns the result in a row that begins with `RESULT_COLUMNS`."""
    round_, board, leg, seats, number, players, *rest = row[: len(_FIELDS)]
    rest[_VERSIONS] = _read_numbers(rest[_VERSIONS])
    fixture = new_tuple(Fixture, (round_, board, leg, _read_numbers(seats)))
    return new_tuple(Result, (number, fixture, _read_players(players).copy(), *rest))


@lru_cache(1 << 14)
def _read_numbers(text: str) -> tuple[int, ...]:
    return tuple(json.loads(text))
