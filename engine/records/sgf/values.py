"""Reads and writes the values of SGF's properties: points, moves, colours, numbers and results."""

import re
from collections.abc import Iterable
from contextlib import suppress
from string import ascii_lowercase

from turnwire.engine.records.reading import bad_file, read_number
from turnwire.engine.records.record import UNKNOWN, VOID, sides
from turnwire.engine.records.writing import decimal
from turnwire.engine.rules.families import GoLike, Territorial
from turnwire.engine.rules.game import Game
from turnwire.protocol.errors import TurnwireError, shown
from turnwire.protocol.values import PASS, RESIGN, Outcome

SCORE = "score"
_COLUMNS = ascii_lowercase.replace("i", "").upper()
_FORFEITS = "illegal", "crash", "refusal", "abandoned", "forfeit"
_ENDINGS = {RESIGN: "R", "time": "T", **dict.fromkeys(_FORFEITS, "F")}
_REASONS = {"R": RESIGN, "T": "time", "F": "forfeit"}
_WIN = re.compile(r"([BW])[A-Z]*+\s*+(?:\+|\b(?:WINS|WON)\b(?:\s++(?:BY|ON))?)\s*+(.*)")
_RESIGNS = re.compile(r"(?:BLACK|WHITE) RESIGN")
_COUNT = re.compile(
    r"([-+]?[\d.,]*+)\s*+(½|1/2)?\s*+(?:points?|pts?\.?|moku|目|집)?", re.IGNORECASE
)
_VERTEX = re.compile(r"[A-Za-z]\d\d?")


def colours(game: Game) -> dict[str, str]:
    """Returns the players whom `B` and `W` stand for."""
    return {side[0].upper(): player for side, player in sides(game).items()}


def board_size(game: Territorial) -> int:
    return int(game.settings["size"])


def write_point(vertex: str, size: int) -> str:
    if vertex == PASS:
        return ""
    column, row = _COLUMNS.index(vertex[0].upper()), size - int(vertex[1:])
    return ascii_lowercase[column] + ascii_lowercase[row]


def write_move(move: str, game: Game) -> str:
    return write_point(move, board_size(game)) if isinstance(game, GoLike) else move


def read_move(value: str, game: Game) -> str:
    if not isinstance(game, GoLike):
        return value
    size = board_size(game)
    if value.lower() in ("", PASS) or (value.lower() == "tt" and size <= 19):
        return PASS
    return value if _VERTEX.fullmatch(value) else read_point(value, size)


def read_point(value: str, size: int) -> str:
    return _vertex(*_point(value, size), size)


def read_points(value: str, size: int) -> list[str]:
    """Returns the vertex of a point such as `aa`, or those of a rectangle such as `aa:cc`."""
    first, _, last = value.partition(":")
    columns, rows = map(sorted, zip(_point(first, size), _point(last or first, size), strict=True))
    across, down = range(columns[0], columns[1] + 1), range(rows[0], rows[1] + 1)
    return [_vertex(column, row, size) for row in down for column in across]


def valid_points(texts: Iterable[str], game: Territorial) -> set[str]:
    """Returns the vertices of a list that only decorates the board, so a bad point is dropped."""
    points: set[str] = set()
    for value in set(texts):
        with suppress(TurnwireError):
            points.update(read_points(value, board_size(game)))
    return points


def _point(value: str, size: int) -> tuple[int, int]:
    letters = value.strip().lower()
    if len(letters) != 2 or not set(letters) <= set(ascii_lowercase[:size]):
        raise bad_file(f"[{shown(value)}] is not a point of the {size}x{size} board")
    return ascii_lowercase.index(letters[0]), ascii_lowercase.index(letters[1])


def _vertex(column: int, row: int, size: int) -> str:
    return f"{_COLUMNS[column]}{size - row}"


def read_count(text: str) -> float | None:
    """Reads a komi or a margin: `6.5`, `6,5`, `6½` or `6.5 points`."""
    count = _COUNT.fullmatch(text)
    if count and count[2]:
        return read_number(f"{count[1]}.5")
    return read_number(count[1] if count else text)


def write_result(game: Game, outcome: Outcome, margin: float | None) -> str:
    if outcome.winner is None:
        return "Void" if outcome == VOID else "0"
    colour = next(key for key, player in colours(game).items() if player == outcome.winner)
    return f"{colour}+{_ENDINGS.get(outcome.reason, '') if margin is None else decimal(margin)}"


def read_winner(result: str) -> tuple[str | None, str]:
    """Returns the winner in an `RE`, as `B` or `W`, and the words that say how it won.

    The winner is empty for a draw, and None if we do not understand the result.
    """
    result = result.upper()
    if result in ("0", "DRAW", "JIGO"):
        return "", ""
    if result in ("B", "W"):
        return result, ""
    if _RESIGNS.match(result):
        return "W" if result[0] == "B" else "B", "R"
    win = _WIN.match(result)
    return (win[1], win[2]) if win else (None, "")


def read_result(game: Game, result: str) -> tuple[Outcome | None, float | None]:
    """Returns the outcome and the margin in an `RE`. Both are None if we do not understand it."""
    winner, how = read_winner(result)
    if winner == "":
        return Outcome(None, SCORE), None
    if winner not in colours(game):
        return VOID if result.upper() == "VOID" else None, None
    margin = read_count(how)
    reason = _REASONS.get(how[:1], UNKNOWN) if margin is None else SCORE
    return Outcome(colours(game)[winner], reason), margin
