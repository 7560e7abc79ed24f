# mypy: warn-return-any=False
"""Reads what a program of the UCI family says during a search."""

from collections.abc import Callable

import cython

from turnwire.engine.players.foreign.spelling import PLAIN, Spelling
from turnwire.engine.search.control import Control
from turnwire.protocol.chess import uci
from turnwire.protocol.values import Info

if not cython.compiled:
    from turnwire.engine.players.foreign.uci.info import read_info


class UciReader:
    """Keeps the latest `info` line of each rank, and parses it only when asked."""

    stop_lines: tuple[str, ...] = ("stop",)
    must_stop = True

    def __init__(
        self, control: Control, ranks: int, dialect: uci.Dialect, spelling: Spelling
    ) -> None:
        self.control = control
        self.words: list[str] = []
        """The words of the program's `bestmove` line."""
        self.on_nodes: Callable[[int], None] | None = None
        """This is called with each count of nodes that the program reports."""
        self._to_uci = None if type(dialect) is uci.Dialect else dialect.to_uci
        self._spelling, self._ranks = spelling, ranks
        self._latest: dict[int, str] = {}
        self._work = ""
        """The latest line that counts nodes and has no variation, as UCCI's lines do."""

    def read(self, line: str) -> str | None:
        if "bestmove" in line and (words := self._translate(line).split())[0] == "bestmove":
            self.words = words
            return words[1] if len(words) > 1 else ""
        if not line.startswith("info") or line.startswith(("info string", "info message")):
            return None
        if " pv " in line or " score " in line:
            rank = 1 if self._ranks == 1 else read_info(line)[0]
            if 1 <= rank <= self._ranks:
                self._latest[rank] = line
                if self.control.listener and rank == max(self._latest):
                    self.control.report(self.info())
        elif " nodes " in line:
            self._work = line
        if self.on_nodes:
            self.on_nodes(read_info(line)[1].nodes)
        return None

    def info(self) -> Info:
        if len(self._latest) <= 1:
            info = self._parse(self._latest.get(1, ""))
        else:
            infos = [self._parse(line) for _, line in sorted(self._latest.items())]
            info = infos[0]._replace(lines=tuple([line for each in infos for line in each.lines]))
        if self._work and (work := self._parse(self._work)).nodes > info.nodes:
            return info._replace(nodes=work.nodes, seconds=max(work.seconds, info.seconds))
        return info

    def _translate(self, line: str) -> str:
        return line if self._to_uci is None else self._to_uci(line)

    def _parse(self, line: str) -> Info:
        info = read_info(self._translate(line))[1]
        return info if self._spelling is PLAIN else self._spelling.read_info(info)
