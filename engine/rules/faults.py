"""Telling a failure of the rules from a bad move, so that no player pays for the rules."""

from collections.abc import Iterator
from contextlib import contextmanager

from turnwire.engine.rules.game import Game
from turnwire.protocol.errors import Code, TurnwireError, illegal, shown

NO_MOVE = "the rules list no legal move in a game that is not over"


class RulesError(TurnwireError):
    """The rules, or the program that keeps them, have failed.

    It is a class and not a code, because a player can send any code that it likes.
    """

    @classmethod
    def of(cls, error: BaseException) -> "RulesError":
        if isinstance(error, TurnwireError):
            return cls(error.code, error.message)
        raised = f"the rules raised {type(error).__name__}: {shown(str(error), 200)}"
        return cls(Code.INTERNAL, raised)


@contextmanager
def blaming_the_rules() -> Iterator[None]:
    """Whatever goes wrong in the block is a `RulesError`, even a call of `sys.exit`."""
    try:
        yield
    except (Exception, SystemExit) as error:
        raise RulesError.of(error) from error


def check_move(game: Game, move: str) -> str:
    """`game.check`, which here raises `RulesError` only if the move is not what went wrong.

    Rules that stumble over a nonsensical move have still only refused it. Otherwise a player
    could void a lost game by sending nonsense.
    """
    try:
        return game.check(move)
    except RulesError:
        raise
    except Exception as error:
        if move in (listed_moves(game) or ()):
            cause = f"the rules list {shown(move)} as legal, and then fail on it: {error}"
            raise RulesError(Code.INTERNAL, cause) from error
        if isinstance(error, TurnwireError):
            raise
        raise illegal(move, "it is not among the legal moves") from error


def listed_moves(game: Game) -> list[str] | None:
    """The legal moves, or None under a referee that cannot list them. Raises `RulesError`."""
    try:
        return game.legal()
    except (Exception, SystemExit) as error:
        if isinstance(error, TurnwireError) and error.code == Code.UNSUPPORTED:
            return None
        raise RulesError.of(error) from error
