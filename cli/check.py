"""`turnwire check`"""

import json
import shlex
import sys
from collections import Counter
from functools import partial

import click

from turnwire.cli import options
from turnwire.cli.rules import flags_for, refereed
from turnwire.clients.check.connection import RemoteChannel
from turnwire.clients.check.engines import DIALECTS, run_checks
from turnwire.clients.check.rules import check_ruleset
from turnwire.clients.check.verdict import Advice, Breach, Verdict
from turnwire.clients.check.wire import Dial
from turnwire.engine.players.foreign.process import Process
from turnwire.engine.players.spec import create_engine
from turnwire.engine.support.address import Address
from turnwire.engine.support.event_loop import run

_COLOURS = {"pass": "green", Breach.status: "red", Advice.status: "yellow"}


class _Spec(click.Argument):
    """Required, unless there are rules to check instead."""

    def value_is_missing(self, value: object) -> bool:
        context = click.get_current_context()
        rules = context.params.get("ruleset") or refereed(context)
        return super().value_is_missing(value) and not rules


@click.command("check")
@click.argument("spec", cls=_Spec)
@click.option(
    "--ruleset",
    help="The game to check it in; with no SPEC, the rules to check.  [default: its dialect's own]",
)
@click.option("--only", multiple=True, metavar="CHECK", help="Run this check. May be repeated.")
@options.seconds(
    "--timeout", 5, "For an answer. Starting gets twice this; a clock, a tenth as its margin.", 0.1
)
@click.option("--json", "as_json", is_flag=True, help="One JSON line for each check.")
@options.log
def command(
    spec: str | None, ruleset: str | None, only: tuple[str, ...], seconds: float, as_json: bool
) -> None:
    """Tell where an engine breaks its dialect, or a ruleset its contract. Exits 1 if one does."""
    if spec is not None:
        verdicts = run_checks(*_reach(spec, ruleset), ruleset, seconds, only)
    else:
        verdicts = check_ruleset(str(ruleset), only)

    async def report() -> Counter[str]:
        statuses: Counter[str] = Counter()
        async for verdict in verdicts:
            statuses[verdict.status] += 1
            click.echo(json.dumps(verdict._asdict()) if as_json else _text(verdict))
        return statuses

    statuses = run(report())
    if not as_json:
        click.echo("\n" + ", ".join(f"{count} {status}" for status, count in statuses.items()))
    sys.exit(int(Breach.status in statuses))


def _reach(spec: str, ruleset: str | None) -> tuple[str, Dial]:
    """An engine with no wire of its own is checked behind `turnwire engine`."""
    scheme, _, program = spec.partition(":")
    if scheme.lower() in DIALECTS and program.strip():
        return scheme.lower(), partial(Process, program)
    if scheme.lower() in ("tcp", "tls"):
        return "turnwire", partial(RemoteChannel, Address.read(spec))
    create_engine(spec)  # refuses a bad spec once, and not in every check
    words = [sys.executable, "-m", "turnwire.cli", "engine", "--engine", spec]
    words += flags_for(ruleset) if ruleset else []
    return "turnwire", partial(Process, shlex.join(words))


def _text(verdict: Verdict) -> str:
    status = click.style(verdict.status, fg=_COLOURS.get(verdict.status), bold=True)
    lines = [f"{status}  {verdict.check:<14} {verdict.message}"]
    return "\n".join(
        lines + [click.style(f"        {line}", dim=True) for line in verdict.transcript]
    )
