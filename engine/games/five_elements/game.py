"""The ruleset `five-elements`."""

from functools import cache
from pathlib import Path
from typing import Self

from turnwire.engine.games.five_elements.levels import reader
from turnwire.engine.games.five_elements.rules import playout, steps
from turnwire.engine.games.five_elements.rules.board import LevelBoard
from turnwire.engine.games.five_elements.rules.moves import check_move
from turnwire.engine.games.five_elements.rules.position import read_position
from turnwire.engine.games.five_elements.view import draw
from turnwire.engine.rules.families import Level, Puzzle
from turnwire.engine.support.signal import Signal
from turnwire.protocol.options import Option
from turnwire.protocol.values import Outcome
from turnwire.protocol.view import View


@cache
def _pack() -> tuple[Level, ...]:
    text = (Path(__file__).parent / "levels/pack.txt").read_text(encoding="utf-8")
    return tuple(reader.read_levels(text))


class FiveElements(Puzzle):
    name = "five-elements"
    quick = True
    title = "Five Elements"
    summary = "A puzzle of pushing and matching, on the cycles of the Chinese five elements."
    _searcher = "turnwire.engine.games.five_elements.solver.searcher:Solver"
    _level_tools = "turnwire.engine.games.five_elements.level_tools:ElementsLevelTools"
    options = (Option("level", "int", 1, "The level of the pack.", 1, len(_pack())),)

    @classmethod
    def levels(cls) -> tuple[Level, ...]:
        return _pack()

    @classmethod
    def read_levels(cls, text: str) -> list[Level]:
        return reader.read_levels(text)

    def setup(self, position: str | None) -> None:
        if position is None:
            position = _pack()[int(self.settings["level"]) - 1].position
        self._first = LevelBoard(read_position(position))
        self._board = self._first.copy()
        self._played: list[int] = []

    def position(self) -> str:
        return str(self._board.position())

    @property
    def turn(self) -> str:
        return self.players[0]

    def legal(self) -> list[str]:
        return list(self._board.legal())

    def check(self, move: str) -> str:
        return check_move(self._board, move)

    def make(self, move: str) -> None:
        self._played.append(self._board.legal()[move])
        self._board.play(self._played[-1])

    def unmake(self) -> None:
        self._board = self._before_last_move()
        self._played.pop()

    def _before_last_move(self) -> LevelBoard:
        """Replays all but the last move. That takes some 50 ns a move, so no boards are kept."""
        board = self._first.copy()
        for move in self._played[:-1]:
            board.play(move)
        return board

    def copy(self) -> Self:
        twin = self._shallow_copy()
        twin._board, twin._played = self._board.copy(), list(self._played)
        return twin

    def outcome(self) -> Outcome | None:
        return Outcome(self.turn, "solved") if self._board.solved else None

    def score(self) -> dict[str, float]:
        return {"turns": len(self.history)}

    def explain(self) -> list[steps.Step]:
        if not self.history:
            return []
        return steps.explain(self._before_last_move(), self.history[-1].move)

    def view(self) -> View:
        start = str(self._first.copy().position())
        level = next((level for level in _pack() if level.position == start), None)
        last = self.history[-1].move if self.history else None
        return draw(self._board.position(), self.legal(), last, level)

    def perft(self, depth: int, signal: Signal) -> int:
        return playout.perft(self._board, depth, signal)
