import sys
from collections.abc import Mapping, Sequence

import click
from rich.console import Console

from turnwire.cli import options, puzzles
from turnwire.clients.reports.formatting import plural
from turnwire.clients.terminal.console import console_for
from turnwire.engine import Control, Engine, Game, Info, Limit, Solution, open_engine
from turnwire.engine.rules.families import Level
from turnwire.engine.support import event_loop
from turnwire.engine.support.system import on_signals
from turnwire.protocol.words import write_fields

_VERDICTS = {
    "optimal": "Solved in {turns}, and proved the shortest",
    "solved": "Solved in {turns}; a shorter way may exist",
    "unsolvable": "Proved unsolvable",
    "unknown": "No solution was found before time or memory ran out",
}


@click.command()
@click.argument("target", nargs=-1, required=True, metavar="POSITION|LEVEL|FILE")
@options.seconds("--time", 60, "Seconds for each level.")
@click.option(
    "--memory",
    type=click.IntRange(1, 65536),
    metavar="MIB",
    help="The most memory that the search takes.  [default: 256]",
)
@click.option("--brief", is_flag=True, help="Print one line a level, and no boards.")
@options.engine
@options.engine_option
def command(
    target: Sequence[str],
    seconds: float,
    memory: int | None,
    brief: bool,
    spec: str,
    settings: Mapping[str, str],
) -> None:
    """Solve levels of Five Elements.

    Give a position, a level of the pack, or a file of levels. The status is `optimal` or
    `unsolvable` if that was proved, and otherwise `solved` or `unknown`. Ctrl-C stops the search
    and prints the best result so far.
    """
    levels = puzzles.find_levels(target)
    settings = {**settings, "hash": str(memory)} if memory else settings
    event_loop.run(_solve_all(levels, spec, settings, Limit(time=seconds), brief))


async def _solve_all(
    levels: Sequence[Level], spec: str, settings: Mapping[str, str], limit: Limit, brief: bool
) -> None:
    console = console_for(sys.stdout)
    async with await open_engine(spec, settings) as engine:
        for level in levels:
            game, control = puzzles.PUZZLE.new_game(position=level.position), Control()
            if not brief:
                puzzles.show(console, level)
            solution = await _solve(engine, game, limit, control)
            if not brief:
                _print_solution(console, game, solution)
            click.echo(write_fields({"status": solution.status, "moves": solution.moves}))
            if control.stopped:
                raise SystemExit(130)


async def _solve(engine: Engine, game: Game, limit: Limit, control: Control) -> Solution:
    with puzzles.progress("Searching") as update, on_signals(control.stop, "SIGINT"):
        control.listener = lambda info: update(_progress(info))
        return await engine.solve(game, limit, control)


def _progress(info: Info) -> str:
    facts = [f"{info.nodes:,} positions in {info.seconds:.1f} s"]
    if info.depth:
        facts.append(f"needs at least {plural(info.depth, 'turn')}")
    if info.lines:
        facts.append(f"best so far {len(info.lines[0].moves)}")
    return ", ".join(facts)


def _print_solution(console: Console, game: Game, solution: Solution) -> None:
    for turn, move in enumerate(solution.moves, 1):
        console.print(f"{turn}. {game.play(move)}", style="bold")
        for step in game.explain():
            console.print(step["text"])
        puzzles.show_board(console, game)
    verdict = _VERDICTS[solution.status].format(turns=plural(len(solution.moves), "turn"))
    console.print(f"{verdict} ({solution.info.nodes:,} positions, {solution.info.seconds:.2f} s).")
