import json
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import click

from turnwire.engine.ratings import MODELS, Estimate, Sprt, Tally, estimate
from turnwire.engine.ratings.elo import percentage


def _numbers(flag: str, form: str, kind: type[float], help: str) -> Callable[[Any], Any]:
    """Returns an option that takes as many numbers as `form` shows."""

    def read(_context: click.Context, _option: object, text: str | None) -> object:
        if text is None:
            return None
        words = re.findall(r"[^\s,;()[\]]+", text)
        with suppress(ValueError):
            if len(words) == len(form.split(",")):
                return tuple(map(kind, words))
        noun = "whole numbers" if kind is int else "numbers"
        raise click.BadParameter(f"expected the {noun} {form}, not {text!r}")

    return click.option(flag, metavar=form, callback=read, help=help)


@click.command("stats", context_settings={"show_default": True})
@_numbers("--wdl", "W,D,L", int, "Games won, drawn and lost.")
@_numbers("--pairs", "A,B,C,D,E", int, "Pairs of games that scored 0, 0.5, 1, 1.5 and 2.")
@_numbers("--sprt", "ELO0,ELO1", float, "Test H0, a lead of ELO0, against H1, a lead of ELO1.")
@click.option(
    "--model",
    type=click.Choice(MODELS, case_sensitive=False),
    default=Sprt.model,
    help="The kind of Elo that ELO0 and ELO1 are in.",
)
@click.option("--alpha", default=Sprt.alpha, help="The chance of accepting a false H1.")
@click.option("--beta", default=Sprt.beta, help="The chance of accepting a false H0.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with null for undefined.")
def command(
    wdl: tuple[int, int, int] | None,
    pairs: tuple[int, ...] | None,
    sprt: tuple[float, float] | None,
    model: str,
    alpha: float,
    beta: float,
    as_json: bool,
) -> None:
    """Compute Elo, LOS and an SPRT from a match's results.

    LOS is the likelihood of superiority.
    """
    if (wdl is None) == (pairs is None):
        raise click.UsageError("give either --wdl or --pairs")
    tally = Tally.of_games(*wdl) if wdl else Tally.of_pairs(pairs or ())
    if not tally.games:
        raise click.UsageError("the counts are all zero, so there are no games to judge")
    test = Sprt(*sprt, model, alpha, beta) if sprt else None
    click.echo((_json if as_json else _text)(tally, estimate(tally), test))


def _json(tally: Tally, figures: Estimate, test: Sprt | None) -> str:
    keys = "llr", "llr_bounds", "decision", "model", "games_left"
    verdict: dict[str, object] = dict.fromkeys(keys)
    if test:
        llr = test.llr(tally)
        values = llr, test.bounds, test.decision(llr), test.model, test.games_left(tally)
        verdict.update(zip(keys, values, strict=True))
    return json.dumps(figures._asdict() | verdict, allow_nan=False)


def _text(tally: Tally, figures: Estimate, test: Sprt | None) -> str:
    lines = [
        f"Games  {tally.games}",
        f"Elo    {_interval(figures.elo, figures.elo_error95)}",
        f"nElo   {_interval(figures.nelo, figures.nelo_error95)}",
        f"LOS    {'undefined' if figures.los is None else percentage(figures.los, 2)}",
    ]
    if test:
        llr = test.llr(tally)
        lines.append(f"SPRT   {test.decision(llr)}: {test.describe(llr)}")
        if left := test.games_left(tally):
            lines.append(f"Left   about {left} games, at this rate")
    return "\n".join(lines)


def _interval(value: float | None, error: float | None) -> str:
    if value is None:
        return "undefined"
    return f"{value:+.2f} " + ("(error unknown)" if error is None else f"+/- {error:.2f} (95%)")
