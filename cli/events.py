"""The flags and steps that `match`, `tune`, `suite`, `report`, `export` and `openings` share."""

import asyncio
from collections.abc import Callable, Coroutine, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from turnwire.cli import options
from turnwire.clients.tournament.config.request import EventRequest
from turnwire.clients.tournament.config.settings import SETTINGS
from turnwire.clients.tournament.fingerprints.rules import require_rules
from turnwire.clients.tournament.results import RULES, require_sound_rules
from turnwire.clients.tournament.store.event_store import EventStore
from turnwire.engine.support.event_loop import collect_seldom, run
from turnwire.engine.support.system import on_signals, raise_descriptor_limit
from turnwire.protocol.sanitize import without_bidi

if TYPE_CHECKING:  # Reports are slow to import, and `annotate` writes none.
    from turnwire.clients.reports.event.report import EventReport

Command = Callable[..., None]
Descriptions = Iterable[tuple[str, str]]
"""The two values of each `--player` flag."""

html = click.option(
    "--html", "page", type=options.FILE, help="Also write one self-contained page, with plots."
)
details = click.option(
    "--details",
    is_flag=True,
    help="Add engines' last lines, their stderr and local paths to the pages.",
)


def flags(*names: str, helps: Mapping[str, str] = {}) -> Callable[[Command], Command]:
    """Returns a decorator that adds a flag for each named setting, perhaps with other `helps`."""

    def decorate(function: Command) -> Command:
        for name, metavar, _, text in (SETTINGS[name] for name in reversed(names)):
            flag, text = f"--{name}", helps.get(name, text)
            add = click.option(flag, metavar=metavar, is_flag=not metavar, default=None, help=text)
            function = add(function)
        return function

    return decorate


def apply_flags(
    request: EventRequest, settings: dict[str, object], players: Descriptions, needed: Iterable[str]
) -> None:
    """Applies the settings and each `--player`, and then requires the `needed` settings."""
    request.override({k.replace("_", "-"): raw for k, raw in settings.items() if raw is not None})
    for who, words in players:
        request.describe_player(who, words)
    for name in needed:
        if name not in request.values:
            raise click.UsageError(f"--{name} is needed")


def warn(warnings: Iterable[str | None]) -> None:
    for warning in filter(None, warnings):
        click.echo(f"Warning: {warning}", err=True)


def require_rules_of(store: EventStore) -> None:
    """Checks that an event's rules are available for a replay, and warns if they have changed."""
    warn([require_rules(store.plan.ruleset, store.versions().get(RULES, []))])


def run_event(event: Coroutine[Any, Any, None], what: str = "the event") -> None:
    """Runs an event until it ends, or until SIGINT or SIGTERM interrupts it."""

    async def until_interrupted() -> None:
        task = asyncio.current_task()
        assert task
        with on_signals(task.cancel, "SIGINT", "SIGTERM"):
            await event

    raise_descriptor_limit()
    collect_seldom()
    try:
        run(until_interrupted())
    except asyncio.CancelledError:
        raise click.ClickException(f"interrupted; the same command resumes {what}") from None


def require_results(report: "EventReport") -> None:
    """Exits with an error if the rules failed in any game."""
    if report.standings.void:
        require_sound_rules(report.store.results())


def save(path: Path, text: str, sources: Iterable[Path]) -> None:
    """Writes a report to `path`, unless that is one of the `sources` that it was made from."""
    if path.exists() and any(source.exists() and path.samefile(source) for source in sources):
        raise click.UsageError(f"the report would overwrite the games in {path}")
    try:
        path.write_text(without_bidi(text), encoding="utf-8", errors="replace", newline="")
    except OSError as error:
        raise click.ClickException(f"cannot write {path}: {error.strerror}") from None
