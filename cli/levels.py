import sys
from collections.abc import Callable, Sequence

import click
from rich.table import Table

from turnwire.cli import options, puzzles
from turnwire.cli.puzzles import LEVEL_TOOLS
from turnwire.clients.terminal.console import console_for
from turnwire.engine.support.signal import Signal
from turnwire.protocol.errors import Code, TurnwireError

_target = click.argument("target", nargs=-1, metavar="[POSITION|LEVEL|FILE]")


@click.group(invoke_without_command=True)
@click.pass_context
def command(context: click.Context) -> None:
    """List, show, check and generate Five Elements levels.

    With no subcommand, it lists the built-in pack.
    """
    if context.invoked_subcommand is None:
        context.invoke(list_levels, target=())


@command.command("list")
@_target
def list_levels(target: Sequence[str]) -> None:
    """Print one line for each level of the pack, or of a file."""
    levels = puzzles.find_levels(target)
    table = Table("#", "Name", *LEVEL_TOOLS.describe(levels[0]), "Par", box=None, pad_edge=False)
    for number, level in enumerate(levels, 1):
        par = "" if level.par is None else str(level.par)
        table.add_row(str(number), level.name, *LEVEL_TOOLS.describe(level).values(), par)
    console_for(sys.stdout).print(table)


@command.command()
@_target
def show(target: Sequence[str]) -> None:
    """Draw a level, or every level of a file or of the pack."""
    console = console_for(sys.stdout)
    for level in puzzles.find_levels(target):
        puzzles.show(console, level)


@command.command()
@_target
@options.seconds("--time", 60, "Seconds for each level.")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
def check(target: Sequence[str], seconds: float, strict: bool) -> None:
    """Prove each level's par, and warn of levels that are not worth playing.

    It exits with 1 if a level is not shown to be solvable, or its par is wrong or unproved.
    A level with a text is a lesson, and gets no warnings.
    """
    console, failed = console_for(sys.stdout), False
    for number, level in enumerate(puzzles.find_levels(target), 1):
        with puzzles.progress(f"Checking level {number}"):
            assessment = LEVEL_TOOLS.check(level, Signal(hard=seconds))
        verdict = assessment.text if assessment.sound else f"error: {assessment.text}"
        console.print(f"{number}. {level.name}: {verdict}")
        for warning in assessment.warnings:
            console.print(f"   warning: {warning}")
        failed |= not assessment.sound or (strict and bool(assessment.warnings))
    raise SystemExit(int(failed))


def _recipe_flags(function: Callable[..., None]) -> Callable[..., None]:
    """Adds a flag for each option of the level generator."""
    for option in reversed(LEVEL_TOOLS.recipe):
        kind = click.Choice(option.choices, case_sensitive=False) if option.choices else None
        flag, default, about = f"--{option.name}", option.default, option.help
        add = click.option(flag, type=kind, default=default, show_default=True, help=about)
        function = add(function)
    return function


@command.command()
@click.option("--seed", type=int, default=1, show_default=True, help="Picks the levels.")
@click.option("--count", type=click.IntRange(1), default=1, show_default=True, help="How many.")
@_recipe_flags
@options.seconds("--time", 120, "Seconds for each level, after which it gives up.")
def generate(seed: int, count: int, seconds: float, **recipe: str | None) -> None:
    """Print a file of new levels. Each has a proved par, and `check` has no warning for it."""
    try:
        next_level = LEVEL_TOOLS.generator({k: v for k, v in recipe.items() if v is not None}, seed)
    except TurnwireError as error:
        if error.code == Code.BAD_OPTION:
            raise click.UsageError(error.message) from None
        raise
    click.echo(LEVEL_TOOLS.file_header)
    for number in range(1, count + 1):
        with puzzles.progress(f"Generating level {number} of {count}"):
            level = next_level(Signal(hard=seconds))
        click.echo(f"\n{LEVEL_TOOLS.write(level)}", nl=False)
