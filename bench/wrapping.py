"""What Stockfish loses behind `connect` and a loopback server: `python -m bench.wrapping`.

Each round measures it directly and wrapped, in alternating order.
"""

import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from statistics import median, quantiles

import click

from bench.programs import TURNWIRE
from bench.served import server
from turnwire.engine.support.processes.programs import find_program

POSITION = "position startpos moves e2e4 c7c5 g1f3 d7d6"
_THINKING = 0.02
"""Seconds from `go infinite` to `stop`."""


class Gui:
    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        assert process.stdin and process.stdout
        self._input, self._output = process.stdin, process.stdout

    def until(self, start: bytes, *lines: str) -> None:
        self._input.write("".join(f"{line}\n" for line in lines).encode())
        self._input.flush()
        while not (line := self._output.readline()).startswith(start):
            if not line:
                raise click.ClickException("the engine has ended")

    def speed(self, nodes: int) -> float:
        """Nodes a second as the GUI sees them. The same nodes are searched each time."""
        self.until(b"readyok", "ucinewgame", POSITION, "isready")
        self.until(b"bestmove", "go depth 1")  # a pooled program is prepared at its first search
        began = time.perf_counter()
        self.until(b"bestmove", f"go nodes {nodes}")
        return nodes / (time.perf_counter() - began)

    def stopping(self) -> float:
        """Milliseconds from `stop` to `bestmove`."""
        self.until(b"info depth", "go infinite")
        time.sleep(_THINKING)
        self.until(b"readyok", "isready")
        began = time.perf_counter()
        self.until(b"bestmove", "stop")
        return 1000 * (time.perf_counter() - began)


@contextmanager
def gui(*command: str) -> Iterator[Gui]:
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        (one := Gui(process)).until(b"uciok", "uci")
        yield one


@click.command(help=__doc__)
@click.option("--rounds", type=click.IntRange(2), default=20, show_default=True)
@click.option("--nodes", default=1_000_000, show_default=True, help="For each search.")
@click.option("--stops", default=10, show_default=True, help="In each round.")
def main(rounds: int, nodes: int, stops: int) -> None:
    with ExitStack() as stack:
        _, urls = stack.enter_context(server("serve", "--port", "0", "--engine", "uci:stockfish"))
        direct = stack.enter_context(gui(*find_program("stockfish")))
        wrapped = stack.enter_context(gui(TURNWIRE, "connect", urls[0]))
        ratios, waits = [], {direct: list[float](), wrapped: list[float]()}
        for number in range(rounds):
            order = (direct, wrapped) if number % 2 else (wrapped, direct)
            speeds = {one: one.speed(nodes) for one in order}
            ratios.append(speeds[wrapped] / speeds[direct])
            for one in order * stops:
                waits[one].append(one.stopping())
    low, middle, high = quantiles(ratios)
    click.echo(f"nodes a second, wrapped to direct: {middle:.3f} (quartiles {low:.3f}, {high:.3f})")
    for name, pick in (("median", median), ("least", min)):
        before, after = pick(waits[direct]), pick(waits[wrapped])
        click.echo(f"stop to bestmove, {name}: {before:.2f} ms direct, {after:.2f} ms wrapped")


if __name__ == "__main__":
    main()
