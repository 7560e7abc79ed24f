"""Reads a Polyglot book, which holds weighted moves for each position instead of whole games."""

import hashlib
from pathlib import Path
from random import Random

from turnwire.clients.tournament.chess_library import python_chess, require_chess
from turnwire.engine.rules.families import ChessLike
from turnwire.engine.rules.game import Game
from turnwire.engine.rules.registry import new_game
from turnwire.protocol.errors import Code, TurnwireError

SUFFIX = ".bin"
MOST_PLIES = 60
"""The limit if `opening-plies` is not given, since a book's moves may lead in a circle."""


class Polyglot:
    def __init__(self, path: Path, ruleset: str, plies: int | None) -> None:
        require_chess(ruleset, "Polyglot books")
        self._chess = python_chess("a Polyglot book")
        self._plies = MOST_PLIES if plies is None else plies
        try:
            with path.open("rb") as file:
                self.digest = f"sha256:{hashlib.file_digest(file, 'sha256').hexdigest()[:16]}"
            self._reader = self._chess.polyglot.open_reader(path)
        except OSError as error:
            cause = error.strerror or "not a Polyglot book, whose entries have 16 bytes each"
            raise TurnwireError(Code.BAD_FILE, cause) from None
        if not self._reader.get(self._chess.Board(new_game(ruleset).position(), chess960=True)):
            raise TurnwireError(Code.BAD_FILE, "the Polyglot book has no move from the start")

    def walk(self, game: Game, rng: Random) -> None:
        """Plays moves, drawn at random by their weights, for as long as the book has any."""
        assert isinstance(game, ChessLike)
        board = self._chess.Board(game.position(), chess960=True)
        for _ in range(self._plies):
            entries = list(self._reader.find_all(board))
            if not entries or game.over:
                return
            (entry,) = rng.choices(entries, [entry.weight for entry in entries])
            game.play(game.read_san(board.san_and_push(entry.move)))
