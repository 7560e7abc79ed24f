"""The flags that load a user's own rules: `--ruleset FILE.py`, `--variants` and `--referee`."""

from pathlib import Path

import click

from turnwire.engine.rules.registry import UNCHECKED

_NO_RULESET_FLAG = ("report", "export", "rulesets")
"""Commands that define no `--ruleset`, but may need to load one that a stored game names."""
_TAKE_UGI_REFEREES = ("match", "tune", *_NO_RULESET_FLAG)


def add_ruleset_flags(command: click.Command) -> None:
    """Lets a command's `--ruleset` name a file, and adds `--variants` and `--referee`.

    The flags load the rules, so the command receives only a ruleset's name. Call this once for each
    command.
    """
    flags = {param.name: param for param in command.params}
    if "ruleset" not in flags and command.name not in _NO_RULESET_FLAG:
        return
    if "ruleset" not in flags:
        about = "The file of a ruleset that is not installed."
        flag = click.Option(["--ruleset"], metavar="FILE.py", help=about, expose_value=False)
        command.params.append(flags.setdefault("ruleset", flag))
    is_required, flags["ruleset"].required = flags["ruleset"].required, False

    def load_ruleset(context: click.Context, flag: click.Parameter, text: str | None) -> str | None:
        if context.resilient_parsing:
            return text
        name = referee_ruleset(context)
        if not (text or name or is_required):
            return text
        from turnwire.engine.rules import user_rules  # It would slow an engine's start.

        if name and text:
            user_rules.require_refereed(name, text)
        if is_required and not (text or name):
            raise click.MissingParameter(ctx=context, param=flag)
        return user_rules.load_ruleset(text) if text else name or text

    flags["ruleset"].callback = load_ruleset
    command.params += [
        click.Option(
            ["--variants"],
            metavar="FILE.ini",
            multiple=True,
            is_eager=True,
            expose_value=False,
            callback=_load_variants,
            help="Add the variants of a Fairy-Stockfish file, as fairy:NAME.",
        ),
        click.Option(
            ["--referee"],
            metavar="SPEC",
            is_eager=True,
            expose_value=False,
            callback=_load_referee,
            help="Take the rules from a program: turnwire:CMD, or in matches ugi:CMD.",
        ),
    ]


def _load_variants(context: click.Context, _: click.Parameter, paths: tuple[str, ...]) -> None:
    for path in () if context.resilient_parsing else paths:
        from turnwire.engine.rules.user_rules import load_variants

        load_variants(Path(path))


def _load_referee(context: click.Context, _: click.Parameter, spec: str | None) -> None:
    if spec is not None and not context.resilient_parsing:
        if spec.lower().startswith(UNCHECKED) and context.command.name not in _TAKE_UGI_REFEREES:
            raise click.UsageError("a UGI referee lists no moves, so it serves only in matches")
        from turnwire.engine.rules.user_rules import load_referee

        context.meta[__name__] = load_referee(spec)


def referee_ruleset(context: click.Context) -> str | None:
    """Returns the name of the ruleset that `--referee` has loaded, if any."""
    return context.meta.get(__name__)


def flags_for(ruleset: str) -> list[str]:
    """Returns the flags that give another `turnwire` command the same rules."""
    from turnwire.engine.rules import user_rules

    name, _, options = ruleset.partition(" ")
    others = [s for s in user_rules.sources() if s.kind != "ruleset"]
    if (source := user_rules.source_of(name)) and source.kind == "ruleset":
        ruleset = f"{source.where} {options}".rstrip()
    return [*(f"--{s.kind}={s.where}" for s in others), "--ruleset", ruleset]
