import sys
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, TextIO

import click

from turnwire.cli import events, options
from turnwire.clients.annotating.formats import SUFFIXES, format_of, require_fit
from turnwire.clients.annotating.inputs import Inputs
from turnwire.clients.annotating.output import OutputPaths, require_apart
from turnwire.clients.annotating.run import MOVE_TIME, ReviewRequest, annotate
from turnwire.clients.reports.progress import counting_bar
from turnwire.clients.searching import searching_player
from turnwire.clients.tournament.config.planning import make_players
from turnwire.clients.tournament.config.request import EventRequest, PlayerRequest
from turnwire.clients.tournament.config.settings import LIMITS

_HELP = {
    "ruleset": "The ruleset of games that name none. [chess]",
    "time": "A clock that is full in each position. The engine chooses how much of it to use.",
    "move-time": f"The time for each position. [{MOVE_TIME:g}, unless another limit is given]",
    "concurrency": "Searches at once. [as many as fill the cores]",
    "cores": "Pin each search to its share of these cores: 0-7,12 or all.",
}
"""The help for those settings of `match` that mean something else in a review."""


@click.command("annotate")
@click.argument(
    "files",
    nargs=-1,
    required=True,
    metavar="FILE...",
    type=click.Path(exists=True, path_type=Path),
)
@click.option("--out", required=True, type=options.FILE, help=f"It ends in {SUFFIXES}.")
@options.engine
@options.engine_option
@events.flags("ruleset", *LIMITS, "timeout", "concurrency", "cores", "log", helps=_HELP)
def command(
    files: tuple[Path, ...], out: Path, spec: str, settings: dict[str, Any], **flags: object
) -> None:
    """Review games: mark bad moves, add better lines, and give each player's accuracy.

    After an interruption, the same command goes on from where it was.
    """
    request = EventRequest([PlayerRequest(spec, options=settings)])
    events.apply_flags(request, flags, [], needed=[])
    values, player = request.values, searching_player(make_players(request)[0], MOVE_TIME)
    format_name, paths = format_of(out), OutputPaths.beside(out)
    logs = [values["log"]] if "log" in values else []
    require_apart([*paths, *logs], files)
    if any(log.resolve() == out.resolve() for log in logs):
        raise click.UsageError("--log and --out must be different files")
    inputs = Inputs(values.get("ruleset"), format_name, lambda line: _print(line, sys.stderr))
    with paths.locked(), closing(inputs):
        for file in files:
            inputs.add(file)
        if not inputs.count:
            raise click.ClickException("no game could be read, so nothing was written")
        require_fit(format_name, inputs.samples.values())
        with counting_bar("Reviewing", inputs.positions) as advance:
            reviewing = ReviewRequest(
                files, inputs, paths, format_name, player, values, advance, _print
            )
            events.run_event(annotate(reviewing), "the review")


def _print(line: str, file: TextIO | None = None) -> None:
    """Prints above the progress bar. The review goes on even if the reader has gone."""
    with suppress(OSError):
        print(line, file=file, flush=True)
