"""Turnwire's only error type, and its stable codes."""

import reprlib
from enum import StrEnum


class Code(StrEnum):
    UNKNOWN_COMMAND = "unknown-command"
    BAD_ARGUMENT = "bad-argument"
    BAD_OPTION = "bad-option"
    BAD_POSITION = "bad-position"
    BAD_FILE = "bad-file"
    ILLEGAL_MOVE = "illegal-move"
    CANNOT_UNDO = "cannot-undo"
    GAME_OVER = "game-over"
    NOT_FOUND = "not-found"
    UNSUPPORTED = "unsupported"
    UNAUTHORIZED = "unauthorized"
    FORBIDDEN = "forbidden"
    LIMIT = "limit"
    STOPPED = "stopped"
    ENGINE_CRASH = "engine-crash"
    ENGINE_TIMEOUT = "engine-timeout"
    ENGINE_ILLEGAL = "engine-illegal"
    ENGINE_REFUSED = "engine-refused"
    INTERNAL = "internal"


class TurnwireError(Exception):
    """A refused request. `code` is stable, while `message` gives the cause and may be reworded."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = str(code)
        self.message = message

    def __str__(self) -> str:
        return self.message


def illegal(move: str, rule: str) -> TurnwireError:
    """Returns the error for an illegal move, which names the rule that the move breaks."""
    return TurnwireError(Code.ILLEGAL_MOVE, f"{shown(move)} is illegal: {rule}")


def shown(value: object, width: int = 60) -> str:
    """Returns untrusted input in a form that an error message can quote: short, on one line."""
    text = value if isinstance(value, str) else reprlib.repr(value)
    clipped = text if len(text) <= width else text[:width] + "..."
    return clipped if clipped.isprintable() and clipped.strip() else ascii(clipped)
