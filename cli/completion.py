"""Shell completion for the parameters that are plain text, for which click offers nothing."""

import click
from click.shell_completion import CompletionItem

from turnwire.engine.rules.registry import ruleset_names

_ENGINES = ["builtin", "random"]


class _CompletedText(click.types.StringParamType):
    """Completes the name of a ruleset or an engine where one fits, and otherwise a file name."""

    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list[CompletionItem]:
        names = {"ruleset": ruleset_names(), "spec": _ENGINES, "specs": _ENGINES}
        fitting = [name for name in names.get(param.name or "", []) if name.startswith(incomplete)]
        return [*map(CompletionItem, fitting)] or [CompletionItem(incomplete, type="file")]


def add_completions(command: click.Command) -> None:
    for param in command.params:
        if param.type is click.STRING:
            param.type = _CompletedText()
    if isinstance(command, click.Group):
        for subcommand in command.commands.values():
            add_completions(subcommand)
