"""The Five Elements solver against breadth-first search, and the memory that it takes.

`plain` runs the pack against a search of the plain Python model. `hard` runs hard generated
levels against the compiled search without its bound and its beam. Times are CPU seconds.
"""

import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import click

from tests.five_elements import plain as model
from turnwire.engine import Limit
from turnwire.engine.games.families import Level
from turnwire.engine.games.five_elements.attempt import Attempt
from turnwire.engine.games.five_elements.board import Board
from turnwire.engine.games.five_elements.game import FiveElements
from turnwire.engine.games.five_elements.position import read_position
from turnwire.engine.games.five_elements.search import Proof
from turnwire.engine.search.signal import Signal

T = TypeVar("T")
HARD = Path(__file__).with_name("elements_hard.txt")
FOREVER = 2**31


def timed(work: Callable[[Level], T], level: Level) -> tuple[T, float]:
    started = time.process_time()
    return work(level), time.process_time() - started


def solve(level: Level) -> Attempt:
    attempt = Attempt(Board(read_position(level.position)), Limit(), Signal())
    status, moves, _ = attempt.run()
    assert (status, len(moves)) == ("optimal", level.par), level
    return attempt


def breadth_first(level: Level, nodes: int = FOREVER) -> Proof:
    proof = Proof(Board(read_position(level.position)), 2 << 30, FOREVER, None)
    proof.run(nodes, Signal())
    assert not proof.ended or len(proof.solution()) == level.par, level
    return proof


def plain_search(level: Level) -> None:
    assert model.fewest_turns(model.read(level.position)) == level.par, level


@click.group(invoke_without_command=True)
@click.pass_context
def main(context: click.Context) -> None:
    """With no command, runs them all."""
    if context.invoked_subcommand is None:
        for command in (memory, plain, hard):
            context.invoke(command)


@main.command()
def memory() -> None:
    """Bytes a stored position, index included, and the slowest level of the pack."""
    runs = [timed(solve, level) for level in FiveElements.levels()]
    worst = max(attempt.bytes_used / attempt.stored for attempt, _ in runs)
    mean = sum(attempt.bytes_used for attempt, _ in runs) / sum(a.stored for a, _ in runs)
    print(f"pack: {mean:.1f} bytes a stored position, {worst:.1f} on the worst level")
    print(f"pack: the slowest of {len(runs)} levels takes {max(s for _, s in runs):.3f} s")


@main.command()
@click.option("--most", default=100_000, help="Skip levels that need more positions than this.")
def plain(most: int) -> None:
    """The pack, but for levels that would keep the plain model for too long."""
    levels = [level for level in FiveElements.levels() if breadth_first(level, most).ended]
    theirs, unaided, ours = (
        sum(timed(search, level)[1] for level in levels)
        for search in (plain_search, breadth_first, solve)
    )
    print(f"{len(levels)} levels: the plain model takes {theirs:.1f} s")
    print(f"  compiled breadth-first search {unaided:.3f} s, {theirs / unaided:.0f} times as fast")
    print(f"  the solver {ours:.3f} s, {theirs / ours:.0f} times as fast")


@main.command()
def hard() -> None:
    """What the bound and the beam gain, on the same kernels."""
    old, new = [], []
    for level in FiveElements.read_levels(HARD.read_text(encoding="utf-8")):
        old.append(timed(breadth_first, level)[1])
        new.append(timed(solve, level)[1])
        print(f"{level.name:24} par {level.par:2}  {old[-1]:7.3f} s  {new[-1]:7.3f} s")
    ratios = [before / after for before, after in zip(old, new, strict=True)]
    print(f"breadth first {sum(old):.2f} s, the solver {sum(new):.2f} s: ", end="")
    print(f"{sum(old) / sum(new):.1f} times as fast")
    print(f"by level: median {statistics.median(ratios):.1f}, least {min(ratios):.1f}")


if __name__ == "__main__":
    main()
