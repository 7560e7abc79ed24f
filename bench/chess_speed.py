"""Perft, search speed and the time to stop, beside Stockfish and Fairy-Stockfish, all over UCI.

Rates are by each engine's own CPU time, so that other work on the machine matters less.
"""

import statistics
import subprocess
import time
from collections.abc import Callable
from contextlib import ExitStack
from typing import Self

import psutil

from bench.programs import TURNWIRE, peer

ROUNDS = 3
POSITIONS = [
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
    "r1bq1rk1/pp2bppp/2n1pn2/3p4/2PP4/2N2N2/PP2BPPP/R1BQ1RK1 w - - 0 9",
    "2r3k1/5pp1/1p2p2p/p2n4/P2P4/1P3NP1/5P1P/3R2K1 w - - 0 30",
    "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 50",
]


class Uci:
    def __init__(self, *command: str) -> None:
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, bufsize=1)
        self.ask("uci", "uciok")
        self.ask("setoption name Hash value 16\nposition startpos\ngo depth 1", "bestmove")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._process.kill()
        self._process.communicate()

    def ask(self, commands: str, last: str) -> list[str]:
        """The lines of the reply, up to the one that starts with `last`."""
        assert self._process.stdin and self._process.stdout
        self._process.stdin.write(commands + "\n")
        lines = []
        for line in self._process.stdout:
            lines.append(line)
            if line.startswith(last):
                return lines
        raise SystemExit(f"{self._process.args!r} has gone")

    def _cpu_seconds(self) -> float:
        return sum(psutil.Process(self._process.pid).cpu_times()[:2])

    def perft_rate(self, variant: str | None = None) -> float:
        choice = f"setoption name UCI_Variant value {variant}\n" if variant else ""
        self.ask(f"{choice}position startpos\nisready", "readyok")
        started = self._cpu_seconds()
        leaves = int(self.ask("go perft 6", "Nodes searched")[-1].split()[-1])
        return leaves / (self._cpu_seconds() - started)

    def search_rate(self, threads: int | None = None) -> float:
        """By the wall clock, if a number of threads is given."""
        self.ask(f"setoption name Threads value {threads or 1}\nisready", "readyok")
        nodes, seconds, clock = 0, 0.0, time.perf_counter if threads else self._cpu_seconds
        for fen in POSITIONS:
            self.ask(f"ucinewgame\nposition fen {fen}\nisready", "readyok")
            started = clock()
            words = "".join(self.ask("go movetime 1000", "bestmove")).split()[::-1]
            seconds += clock() - started
            nodes += int(words[words.index("nodes") - 1])
        return nodes / seconds

    def stop_delay(self, fen: str) -> float:
        self.ask(f"position fen {fen}\ngo infinite", "info")
        time.sleep(0.05)
        started = time.perf_counter()
        self.ask("stop", "bestmove")
        return time.perf_counter() - started


def compare(title: str, ours: Callable[[], float], theirs: Callable[[], float]) -> None:
    readings = [(ours(), theirs()) for _ in range(ROUNDS)]
    ratios = sorted(mine / other for mine, other in readings)
    mine, other = (statistics.median(side) / 1e6 for side in zip(*readings, strict=True))
    print(
        f"{title}: {mine:.2f} M/s against {other:.2f} M/s, "
        f"{statistics.median(ratios):.2f}× (from {ratios[0]:.2f} to {ratios[-1]:.2f})"
    )


def main() -> None:
    with ExitStack() as stack:
        ours, fantasy = (stack.enter_context(Uci(TURNWIRE, "engine")) for _ in range(2))
        stockfish = stack.enter_context(Uci(peer("stockfish")))
        fairy = stack.enter_context(Uci(peer("fairy-stockfish")))
        compare("perft 6, beside Stockfish", ours.perft_rate, stockfish.perft_rate)
        compare("elf-orc perft 6", lambda: fantasy.perft_rate("elf-orc"), stockfish.perft_rate)
        compare("search, beside Fairy-Stockfish", ours.search_rate, fairy.search_rate)
        compare("search, beside Stockfish", ours.search_rate, stockfish.search_rate)
        compare("two threads, beside one", lambda: ours.search_rate(2), lambda: ours.search_rate(1))
        for name, engine in (("Turnwire", ours), ("Stockfish", stockfish)):
            delays = [1000 * engine.stop_delay(fen) for fen in POSITIONS * 6]
            median = statistics.median(delays)
            print(f"stop to bestmove, {name}: median {median:.2f} ms, worst {max(delays):.2f} ms")


if __name__ == "__main__":
    main()
