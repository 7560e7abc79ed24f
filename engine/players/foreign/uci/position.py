"""Writes the `position` line. It is a kernel because a match sends one for every move."""

from typing import Any

import cython

from turnwire.engine.players.foreign.spelling import PLAIN, Spelling
from turnwire.engine.rules.game import Game
from turnwire.protocol.chess import uci


@cython.final
@cython.cclass
class PositionWriter:
    """Usually extends its last line by two moves, instead of spelling the whole game again."""

    def __init__(self, dialect: uci.Dialect) -> None:
        self._dialect, self._line, self._plies = dialect, "", 0
        self._last_ply: Any = None

    def write(self, game: Game, spelling: Spelling) -> str:
        history = game.history
        count: cython.Py_ssize_t = len(history)
        # A `Ply` is made by one move of one game, so the very same one has the same past.
        if 0 < self._plies <= count and history[self._plies - 1] is self._last_ply:
            words = [self._line]
            for ply in history[self._plies :]:
                words.append(ply.move if spelling is PLAIN else spelling.write(ply.move))
            self._line = " ".join(words)
        else:
            start, moves = spelling.write_start(game.start), map(spelling.write, game.moves)
            self._line = self._dialect.from_uci(uci.write_position(start, moves))
        self._plies, self._last_ply = count, history[count - 1] if count else None
        return self._line
