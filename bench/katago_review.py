"""What KataGo's review of a whole game loses behind `serve`: `python -m bench.katago_review`.

A machine's speed drifts by more than the loss, so the two take turns: each part of the game is
reviewed directly and wrapped, in alternating order. Every round has a komi of its own, so that
none is answered from KataGo's cache.
"""

import json
import random
import subprocess
import time
from contextlib import ExitStack
from itertools import product
from pathlib import Path
from statistics import quantiles
from tempfile import TemporaryDirectory
from typing import Any

import click
import psutil

from bench.programs import TURNWIRE, peer
from bench.served import server
from turnwire.engine import new_game
from turnwire.engine.support.system import join_command, own_group

_SETTINGS = """\
numAnalysisThreads = {threads}
numSearchThreads = 1
numEigenThreadsPerModel = {threads}
nnMaxBatchSize = {threads}
nnCacheSizePowerOfTwo = 18
nnMutexPoolSizePowerOfTwo = 12
"""
_TURNS_IN_A_PART = 10


class Reviewer:
    def __init__(self, stack: ExitStack, *command: str) -> None:
        pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        # A wrapped KataGo has a session of its own, which changes its share of a busy machine.
        self.process = stack.enter_context(
            subprocess.Popen(command, stderr=subprocess.DEVNULL, **pipes, **own_group())
        )

    def review(self, queries: list[dict[str, Any]]) -> float:
        """Returns the seconds until every turn of these queries has been answered."""
        assert self.process.stdin and self.process.stdout
        text = "".join(f"{json.dumps(query)}\n" for query in queries).encode()
        began = time.perf_counter()
        self.process.stdin.write(text)
        self.process.stdin.flush()
        for _ in range(sum(len(query["analyzeTurns"]) for query in queries)):
            if b'"rootInfo"' not in (line := self.process.stdout.readline()):
                raise click.ClickException(f"the review failed: {line!r}")
        return time.perf_counter() - began


def random_game(length: int) -> list[tuple[str, str]]:
    game, rng = new_game("go"), random.Random(1)
    for _ in range(length):
        game.play(rng.choice([move for move in game.legal() if move != "pass"]))
    return [(player[0].upper(), move) for player, move in game.history]


def processor_seconds(*processes: psutil.Process) -> float:
    return sum(sum(process.cpu_times()[:2]) for process in processes)


@click.command(help=__doc__)
@click.argument("model", type=click.Path(exists=True, dir_okay=False))
@click.option("--rounds", type=click.IntRange(1), default=3, show_default=True)
@click.option(
    "--moves", type=click.IntRange(10), default=200, show_default=True, help="The game's length."
)
@click.option("--visits", default=10, show_default=True, help="For each turn.")
@click.option("--threads", default=1, show_default=True, help="KataGo's analysis threads.")
@click.option("--apart", is_flag=True, help="Send a query for each turn, as KaTrain does.")
def main(model: str, rounds: int, moves: int, visits: int, threads: int, apart: bool) -> None:
    game, turns = random_game(moves), list(range(moves + 1))
    common = {"id": "review", "rules": "chinese", "boardXSize": 19, "boardYSize": 19}
    wanted = {"maxVisits": visits, "includeOwnership": True, "includePolicy": True}
    parts = [turns[first : first + _TURNS_IN_A_PART] for first in turns[::_TURNS_IN_A_PART]]

    def queries(part: list[int], komi: float) -> list[dict[str, Any]]:
        asked = [(game[:turn], [turn]) for turn in part] if apart else [(game, part)]
        return [common | wanted | {"komi": komi, "moves": m, "analyzeTurns": t} for m, t in asked]

    with ExitStack() as stack:
        config = Path(stack.enter_context(TemporaryDirectory()), "analysis.cfg")
        config.write_text(_SETTINGS.format(threads=threads))
        command = [peer("katago"), "analysis", "-config", str(config), "-model", model]
        spec = f"katago:{join_command(command)}"
        host, urls = stack.enter_context(server("serve", "--port", "0", "--engine", spec))
        direct, wrapped = Reviewer(stack, *command), Reviewer(stack, TURNWIRE, "connect", urls[0])
        for one in (direct, wrapped):
            one.review(queries([0], -1))
        ours = host, psutil.Process(wrapped.process.pid)
        [katago] = (child for child in host.children() if "katago" in child.name())
        groups = ours, [katago], [psutil.Process(direct.process.pid)]
        before = [processor_seconds(*group) for group in groups]
        times = {direct: list[float](), wrapped: list[float]()}
        for number, (komi, part) in enumerate(product(range(rounds), parts)):
            for one in (direct, wrapped) if number % 2 else (wrapped, direct):
                times[one].append(one.review(queries(part, komi)))
        spent = (processor_seconds(*g) - start for g, start in zip(groups, before, strict=True))
        own, behind, alone = spent
    low, middle, high = quantiles(a / b for a, b in zip(*times.values(), strict=True))
    click.echo(f"turns a second, directly: {rounds * len(turns) / sum(times[direct]):.1f}")
    click.echo(f"turns a second, wrapped to direct: {middle:.3f} (quartiles {low:.3f}, {high:.3f})")
    click.echo(f"processor time of serve and connect, against KataGo's: {own / behind:.1%}")
    click.echo(f"KataGo's processor time, wrapped to direct: {behind / alone:.3f}")
    click.echo(f"all processor time, wrapped to direct: {(own + behind) / alone:.3f}")


if __name__ == "__main__":
    main()
