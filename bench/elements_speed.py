"""The Five Elements solver against the plain model, on hard levels, and its memory.

`plain` runs the pack against a breadth-first search of the plain Python model. `hard` runs three
fixed sets: levels that the generator calls hard, levels grown until they are hard for
breadth-first search, and generated levels that were kept out of tuning. Times are CPU seconds.
"""

import statistics
import time
from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import TypeVar

import click

from tests.engine.games.five_elements import plain as model
from turnwire.engine import Limit
from turnwire.engine.games.five_elements.game import FiveElements
from turnwire.engine.games.five_elements.levels.draft import LevelDraft
from turnwire.engine.games.five_elements.levels.reader import FORMAT, write_level
from turnwire.engine.games.five_elements.rules.board import LevelBoard
from turnwire.engine.games.five_elements.rules.position import PositionError, read_position
from turnwire.engine.games.five_elements.solver.portfolio import Portfolio
from turnwire.engine.games.five_elements.solver.search import ProofSearch
from turnwire.engine.rules.families import Level
from turnwire.engine.support.signal import Signal

T = TypeVar("T")
HARD_SETS = ("generated", "grown", "held")
FOREVER = 2**31
EFFORT = range(1_000_000, 4_000_000)
"""The positions that breadth-first search tries on a level of the grown set."""


def timed(work: Callable[[Level], T], level: Level) -> tuple[T, float]:
    started = time.process_time()
    return work(level), time.process_time() - started


def solve(level: Level) -> Portfolio:
    portfolio = Portfolio(LevelBoard(read_position(level.position)), Limit(), Signal())
    status, moves, _ = portfolio.run()
    assert (status, len(moves)) == ("optimal", level.par), level
    return portfolio


def breadth_first(level: Level, nodes: int = FOREVER) -> ProofSearch:
    proof = ProofSearch(LevelBoard(read_position(level.position)), 2 << 30, FOREVER, None)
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
    worst = max(portfolio.bytes_used / portfolio.stored for portfolio, _ in runs)
    mean = sum(portfolio.bytes_used for portfolio, _ in runs) / sum(a.stored for a, _ in runs)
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
@click.option("--rounds", default=5, help="Each level counts with its median time.")
def hard(rounds: int) -> None:
    """From each level's text to its proved par."""
    for name in HARD_SETS:
        text = Path(__file__).with_name(f"elements_{name}.txt").read_text(encoding="utf-8")
        times = [
            statistics.median(timed(solve, level)[1] for _ in range(rounds))
            for level in FiveElements.read_levels(text)
        ]
        print(f"{name}: {len(times)} levels in {sum(times):.3f} s, the slowest {max(times):.3f} s")


@main.command()
def grow() -> None:
    """Print the grown set again: one level for each goal and kind. It takes a few minutes."""
    print(f"format: {FORMAT}\n\n; Made by `python -m bench.elements_speed grow`.")
    for level in seedlings():
        print(f"\n{write_level(grown(level))}", end="", flush=True)


def seedlings() -> list[Level]:
    last = {}
    for level in FiveElements.levels():
        position = read_position(level.position)
        last[position.goal.kind, bool(position.goal.elements), bool(position.keeper)] = level
    return list(last.values())


def grown(level: Level) -> Level:
    """Change a level at random until breadth-first search needs an `EFFORT` to solve it.

    If that takes too long, the hardest so far will do. The solver's speed has no say in the
    choice: it only skips what it proves unsolvable.
    """
    draft, effort = LevelDraft(read_position(level.position), Random(1)), 0
    spent = 0
    while effort < EFFORT.start and spent < 25 * EFFORT.stop:
        trial = draft.varied()
        try:
            board = LevelBoard(trial.position)
        except PositionError:
            continue
        if board.solved or Portfolio(board, Limit(nodes=50_000), Signal()).run()[0] == "unsolvable":
            continue
        proof = ProofSearch(board, 1 << 30, FOREVER, None)
        proof.run(min(EFFORT.stop, 8 * effort + 50_000) if effort else EFFORT.stop, Signal())
        spent += proof.nodes
        if (moves := proof.solution()) and proof.nodes > effort:
            draft, effort = trial, proof.nodes
            level = Level(level.name, str(trial.position), len(moves))
    return level._replace(name=f"After {level.name}")


if __name__ == "__main__":
    main()
