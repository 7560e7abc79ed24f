"""Imports python-chess for Polyglot books and Syzygy tables. It is an extra, under the GPL."""

from typing import Any

from turnwire.engine.rules.families import ORTHODOX, ChessLike
from turnwire.engine.rules.registry import new_game
from turnwire.engine.support.extras import missing_extra
from turnwire.protocol.errors import Code, TurnwireError


def python_chess(wanted_by: str) -> Any:
    """Returns the `chess` package, or raises an error that names the extra to install."""
    try:
        import chess.polyglot
        import chess.syzygy
    except ImportError:
        raise missing_extra(wanted_by, "books") from None
    return chess


def require_chess(ruleset: str, what: str) -> None:
    """Refuses a ruleset unless it has the pieces and endings of chess. Its start may differ."""
    game = new_game(ruleset)
    if isinstance(game, ChessLike) and not game.optional_rules:
        is_shuffled = game.castles_onto_rook and game.start_option
        if game.variant == ORTHODOX or is_shuffled:
            return
    raise TurnwireError(Code.UNSUPPORTED, f"{what} are for chess, not {game.ruleset}")
