"""Telling a failure of the rules from a bad move, so that no player pays for the rules."""

from collections.abc import Iterator
from contextlib import contextmanager

from turnwire.engine.rules.game import Game
from turnwire.protocol.errors import Code, TurnwireError, illegal, shown

NO_MOVE = "the rules list no legal move in a game that is not over"


class RulesError(TurnwireError):
    """The rules, or the referee program that keeps them, have failed.

    This is a class and not an error code, because a player can send any code that it likes.
    """

    @classmethod
    def of(cls, error: BaseException) -> "RulesError":
        if isinstance(error, TurnwireError):
            return cls(error.code, error.message)
        raised = f"the rules raised {type(error).__name__}: {shown(str(error), 200)}"
        return cls(Code.INTERNAL, raised)


@contextmanager
def blaming_the_rules() -> Iterator[None]:
    """Turns whatever goes wrong in the block into a `RulesError`, even a call of `sys.exit`."""
    try:
        yield
    except (Exception, SystemExit) as error:
        raise RulesError.of(error) from error


def check_move(game: Game, move: str) -> str:
    """Calls `game.check`, and raises `RulesError` only if the rules fail on a move that they list.

    Rules that crash on a nonsensical move are taken to have refused it. Otherwise a player could
    make a lost game void by sending nonsense.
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
    """Returns the legal moves, or None if a referee cannot list them. Raises `RulesError`."""
    try:
        return game.legal()
    except (Exception, SystemExit) as error:
        if isinstance(error, TurnwireError) and error.code == Code.UNSUPPORTED:
            return None
        raise RulesError.of(error) from error
