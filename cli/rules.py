"""The flags by which the operator brings rules, which every command that reads rules shares."""

from pathlib import Path

import click

from turnwire.engine.rules.registry import UNCHECKED

_READERS = ("report", "export", "rulesets")
"""These take no ruleset of their own, but may meet the name of one that is brought."""
_MATCHES = ("match", "tune", *_READERS)


def offer_rules(command: click.Command) -> None:
    """Let a command's `--ruleset` be a file, and give it `--variants` and `--referee`.

    Call it once for a command, which is then handed only a ruleset's name.
    """
    flags = {param.name: param for param in command.params}
    if "ruleset" not in flags and command.name not in _READERS:
        return
    if "ruleset" not in flags:
        about = "The file of a ruleset that is not installed."
        flag = click.Option(["--ruleset"], metavar="FILE.py", help=about, expose_value=False)
        command.params.append(flags.setdefault("ruleset", flag))
    needed, flags["ruleset"].required = flags["ruleset"].required, False

    def name_ruleset(context: click.Context, flag: click.Parameter, text: str | None) -> str | None:
        if context.resilient_parsing:
            return text
        name = refereed(context)
        if not (text or name or needed):
            return text
        from turnwire.engine.rules import user_rules  # late, so that an engine starts quickly

        if name and text:
            user_rules.require_refereed(name, text)
        if needed and not (text or name):
            raise click.MissingParameter(ctx=context, param=flag)
        return user_rules.load_ruleset(text) if text else name or text

    flags["ruleset"].callback = name_ruleset
    command.params += [
        click.Option(
            ["--variants"],
            metavar="FILE.ini",
            multiple=True,
            is_eager=True,
            expose_value=False,
            callback=_add_variants,
            help="Add the variants of a Fairy-Stockfish file, as fairy:NAME.",
        ),
        click.Option(
            ["--referee"],
            metavar="SPEC",
            is_eager=True,
            expose_value=False,
            callback=_meet_referee,
            help="Take the rules from a program: turnwire:CMD, or in matches ugi:CMD.",
        ),
    ]


def _add_variants(context: click.Context, _: click.Parameter, paths: tuple[str, ...]) -> None:
    for path in () if context.resilient_parsing else paths:
        from turnwire.engine.rules.user_rules import load_variants

        load_variants(Path(path))


def _meet_referee(context: click.Context, _: click.Parameter, spec: str | None) -> None:
    if spec is not None and not context.resilient_parsing:
        if spec.lower().startswith(UNCHECKED) and context.command.name not in _MATCHES:
            raise click.UsageError("a UGI referee lists no moves, so it serves only in matches")
        from turnwire.engine.rules.user_rules import load_referee

        context.meta[__name__] = load_referee(spec)


def refereed(context: click.Context) -> str | None:
    """The name of the ruleset that `--referee` has brought."""
    return context.meta.get(__name__)


def flags_for(ruleset: str) -> list[str]:
    """What gives another `turnwire` command the same rules."""
    from turnwire.engine.rules import user_rules

    name, _, options = ruleset.partition(" ")
    others = [s for s in user_rules.sources() if s.kind != "ruleset"]
    if (source := user_rules.source_of(name)) and source.kind == "ruleset":
        ruleset = f"{source.where} {options}".rstrip()
    return [*(f"--{s.kind}={s.where}" for s in others), "--ruleset", ruleset]
