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
"""A table's value for a win within the fifty-move rule. One that the rule saves has 1."""


class Tablebase:
    """An `Adjudicator`. Play goes on wherever the tables are missing, or too coarse to tell."""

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
            if os.path.getsize(table.path) % 64 != 16:  # as every table's size is
                raise TurnwireError(Code.BAD_FILE, f"{table.path}: it is cut short, or no table")
        self._most_men = max(map(len, self._tables.wdl)) - len("v")

    def __call__(self, game: Game, plies: Sequence[RecordedPly]) -> Outcome | None:
        position = game.position()
        if sum(map(str.isalpha, position.partition(" ")[0])) > self._most_men:
            return None
        board = self._chess.Board(position, chess960=True)
        try:
            value = self._tables.probe_wdl(board)
            if abs(value) == _WIN and board.halfmove_clock:
                # The plies to the next capture or pawn's move, which a table may round down by one.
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
