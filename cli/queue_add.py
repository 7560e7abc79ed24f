"""`turnwire queue add`, which reads a test exactly as `match` or `tune` would."""

from pathlib import Path
from typing import Any

import click

from turnwire.cli import events, tune
from turnwire.clients.matches.starting import request_for
from turnwire.clients.queue.figures import first_figures
from turnwire.clients.queue.folder import QueueFolder
from turnwire.clients.queue.summaries import default_name
from turnwire.clients.queue.workload import Workload
from turnwire.clients.tournament.config.planning import make_plan
from turnwire.clients.tournament.config.request import EventRequest
from turnwire.clients.tournament.config.settings import PLAYER_NAME
from turnwire.clients.tournament.openings.book import Book
from turnwire.clients.tournament.plan import Plan
from turnwire.clients.tuning.tuner import with_tuning
from turnwire.engine.records.writing import one_line
from turnwire.engine.support.event_loop import run
from turnwire.engine.support.redaction import conceal

_QUEUES_OWN = ("out", "concurrency", "processes", "cores", "scheduler", "feed", "web-port")
"""The settings that a test may not have."""
_TUNES_OUTPUTS = {"page": "html", "details": "details", "as_json": "json"}
"""The flags that say what `tune` prints, by their parameters' names."""

queue_folder = click.argument(
    "folder", type=click.Path(file_okay=False, path_type=Path), metavar="DIR"
)


@click.command("add", context_settings={"ignore_unknown_options": True})
@queue_folder
@click.argument("kind", type=click.Choice(["match", "tune"]), metavar="-- match|tune")
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
@click.option(
    "--priority",
    type=click.IntRange(-1_000_000, 1_000_000),
    default=0,
    metavar="N",
    help="Higher priorities run first, and equal ones share the cores.  [default: 0]",
)
@click.option("--name", help="What the list and the page call it.  [default: its players]")
@click.pass_context
def command(
    context: click.Context,
    folder: Path,
    kind: str,
    arguments: tuple[str, ...],
    priority: int,
    name: str | None,
) -> None:
    """Check a test, queue it and print its id.

    The ARGUMENTS are those of `turnwire match` or `turnwire tune`, without --out and --concurrency.
    """
    name = name if name is None else one_line(conceal(PLAYER_NAME.read(name)))
    root = context.find_root()
    assert isinstance(root.command, click.Group)
    reader = root.command.get_command(root, kind)
    assert reader
    with reader.make_context(kind, list(arguments), root) as given:
        workload, book = (_read_tune if kind == "tune" else _read_match)(given.params, folder)
        run(workload.try_engines(book))
    plan = workload.plan
    with QueueFolder.open(folder, create=True) as queue:
        click.echo(queue.add(name or default_name(plan), priority, workload, first_figures(plan)))


def _read_match(given: dict[str, Any], folder: Path) -> tuple[Workload, Book]:
    request, descriptions = request_for(given.pop("specs")), given.pop("descriptions")
    events.apply_flags(request, given, descriptions, needed=["ruleset"])
    plan, book = _make_plan(request, folder)
    return Workload.of(plan, request.values), book


def _read_tune(given: dict[str, Any], folder: Path) -> tuple[Workload, Book]:
    for parameter, flag in _TUNES_OUTPUTS.items():
        if given.pop(parameter):
            raise click.UsageError(f"a queued test prints nothing; give --{flag} to `report`")
    request, parameters = tune.read_request([], **given)
    plan, book = _make_plan(request, folder)
    return Workload.of(with_tuning(plan, parameters, None), request.values), book


def _make_plan(request: EventRequest, folder: Path) -> tuple[Plan, Book]:
    if name := next(filter(request.values.__contains__, _QUEUES_OWN), None):
        cause = "the queue decides where a test is played, stored and shown"
        raise click.UsageError(f"a queued test cannot have --{name}: {cause}")
    if "submissions" in request.values:
        raise click.UsageError("--submissions cannot be queued; give it to `turnwire match`")
    request.values["out"] = folder  # This hides the whole queue from confined players.
    return make_plan(request)
