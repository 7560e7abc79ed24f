"""Adjudication by Syzygy's endgame tables, which python-chess reads."""

import os
import struct
from collections.abc import Sequence
from functools import cache

from turnwire.clients.tournament.chess_library import python_chess, require_chess
from turnwire.engine.records.record import RecordedPly
from turnwire.engine.rules.game import Game
from turnwire.protocol.errors import Code, TurnwireError
from turnwire.protocol.values import Outcome

TABLEBASE = "tablebase"
_FIFTY_MOVES = 100
_WIN = 2
"""A table's value for a win within the fifty-move rule. A win that the rule prevents has 1."""


class Tablebase:
    """An `Adjudicator` that looks positions up. Play goes on if the tables cannot tell."""

    def __init__(self, folders: str) -> None:
        self._chess = chess = python_chess("syzygy")
        self._tables = chess.syzygy.Tablebase()
        for folder in folders.split(os.pathsep):
            try:
                self._tables.add_directory(folder)
            except OSError as error:
                raise TurnwireError(Code.BAD_FILE, f"{folder}: {error.strerror}") from None
        if not self._tables.wdl:
            raise TurnwireError(Code.BAD_FILE, f"{folders}: it holds no Syzygy table (.rtbw)")
        for table in [*self._tables.wdl.values(), *self._tables.dtz.values()]:
            if os.path.getsize(table.path) % 64 != 16:  # This holds for every valid table.
                raise TurnwireError(Code.BAD_FILE, f"{table.path}: it is cut short, or no table")
        self._most_pieces = max(map(len, self._tables.wdl)) - len("v")

    def __call__(self, game: Game, plies: Sequence[RecordedPly]) -> Outcome | None:
        position = game.position()
        if sum(map(str.isalpha, position.partition(" ")[0])) > self._most_pieces:
            return None
        board = self._chess.Board(position, chess960=True)
        try:
            value = self._tables.probe_wdl(board)
            if abs(value) == _WIN and board.halfmove_clock:
                # DTZ counts the plies to the next capture or pawn move, and may be one too few.
                plies_in_all = board.halfmove_clock + abs(self._tables.probe_dtz(board))
                if plies_in_all == _FIFTY_MOVES:
                    return None
                value *= plies_in_all < _FIFTY_MOVES
        except (LookupError, OSError, struct.error):
            return None
        winner = {_WIN: game.turn, -_WIN: game.opponent(game.turn)}.get(value)
        return Outcome(winner, TABLEBASE)


@cache
def tablebase(folders: str, ruleset: str) -> Tablebase:
    require_chess(ruleset, "Syzygy's tables")
    return Tablebase(folders)
