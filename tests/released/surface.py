"""What programs may rely on, as one fact a line.

A release stores the facts about the names that its manual shows, beside this file:

./run python -m tests.released.surface > tests/released/COMMIT.txt
"""

import enum
import inspect
import re
from collections.abc import Mapping

import click

import turnwire.clients
import turnwire.engine
from tests.support import ROOT
from turnwire.cli import main
from turnwire.engine import new_game
from turnwire.engine.players.builtin import BuiltinEngine
from turnwire.engine.players.random_mover import RandomMover
from turnwire.protocol.table import COMMANDS

RULESETS = ["asymmetric-chess", "belife", "chess", "five-elements", "go"]
DUNDERS = {"__init__", "__enter__", "__exit__", "__aenter__", "__aexit__"}


def facts():
    yield from subcommand("turnwire", main)
    for command in COMMANDS.values():
        yield from table_row(command)
    for name in RULESETS:
        game = new_game(name)
        yield f"ruleset {name}: players {' '.join(game.players)}"
        yield from options(f"ruleset {name}", game.options)
    yield from options("engine builtin", BuiltinEngine.options)
    yield from options("engine random", RandomMover.options)
    for package in (turnwire.clients, turnwire.engine):
        for name in package.__all__:
            yield from exported(f"{package.__name__}.{name}", getattr(package, name))


def subcommand(path, command):
    needed = [
        p.name.upper() if is_argument(p) else p.opts[-1] for p in command.params if p.required
    ]
    yield f"{path}: requires {' '.join(needed) or 'nothing'}"
    for place, _ in enumerate(filter(is_argument, command.params), 1):
        yield f"{path}: argument {place}"
    for flag in (p for p in command.params if not is_argument(p)):
        default = flag.default if isinstance(flag.default, str | int | float) else None
        for word in flag.opts + flag.secondary_opts:
            takes = 0 if flag.is_flag else flag.nargs
            yield f"{path} {word}: takes {takes}; repeats {flag.multiple}; default {default}"
            yield from (f"{path} {word}: choice {c}" for c in getattr(flag.type, "choices", ()))
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from subcommand(f"{path} {name}", command.get_command(context, name))


def is_argument(parameter):
    return isinstance(parameter, click.Argument)


def table_row(command):
    path, words = f"command {command.name}", command.usage.split()
    needed = [word for word in words if not word.startswith("[")]
    yield f"{path}: requires {' '.join(needed) or 'nothing'}; replies {command.reply}"
    for place, word in enumerate((word for word in words if "=" not in word), 1):
        yield f"{path}: word {place} {word}"
    yield from (f"{path}: key {word}" for word in words if "=" in word)


def options(path, declared):
    for option in declared:
        bounds = f"from {option.minimum} to {option.maximum}"
        yield f"{path} {option.name}: {option.kind} {bounds}; default {option.default}"
        yield from (f"{path} {option.name}: choice {choice}" for choice in option.choices)


def exported(path, thing):
    if not inspect.isclass(thing):
        yield from function(path, thing)
    elif issubclass(thing, enum.Enum):
        yield from (f"{path}.{member.name}: {member.value}" for member in thing)
    elif issubclass(thing, tuple):
        yield from function(path, thing)
        yield from members(path, thing, set(vars(thing)) - set(thing._fields))
    elif issubclass(thing, Mapping):
        yield from (f"{path}: key {key}" for key in thing.__annotations__)
        yield f"{path}: requires {' '.join(sorted(thing.__required_keys__))}"
    else:
        abstract = sorted(getattr(thing, "__abstractmethods__", ()))
        yield f"{path}: a subclass states {' '.join(abstract) or 'nothing'}"
        own = [base for base in thing.__mro__ if base.__module__.startswith("turnwire.")]
        names = {name for base in own for name in [*vars(base), *inspect.get_annotations(base)]}
        yield from members(path, thing, names)


def members(path, owner, names):
    for name in sorted(name for name in names if name in DUNDERS or not name.startswith("_")):
        member = getattr(owner, name, None)
        if inspect.isroutine(member):
            yield from function(f"{path}.{name}", member)
        else:
            yield f"{path}.{name}: a value"


def function(path, callable_):
    parameters = inspect.signature(callable_).parameters.values()
    needed = [p.name for p in parameters if p.default is p.empty]
    kind = "awaited" if inspect.iscoroutinefunction(callable_) else "called"
    yield f"{path}: {kind} with {' '.join(needed) or 'nothing'}"
    for place, parameter in enumerate(parameters, 1):
        where = "by name" if parameter.kind is parameter.KEYWORD_ONLY else place
        written = str(parameter.replace(annotation=parameter.empty))
        if hasattr(parameter.default, "_fields") and parameter.default == type(parameter.default)():
            written = f"{parameter.name}={type(parameter.default).__name__}()"  # it may gain fields
        yield f"{path}: parameter {where} {written}"


def documented_facts():
    """Leaves out the Python names that no code span or example in the manual shows."""
    pages = [ROOT / "README.md", ROOT / "SPEC.md", *ROOT.glob("docs/**/*.md")]
    manual = "\n".join(page.read_text(encoding="utf-8") for page in pages)
    code = " ".join(re.findall(r"(?s)```.*?```|`[^`]+`", manual))
    names = {*re.findall(r"[\w-]+", code), *DUNDERS}
    for fact in facts():
        package, _, name = fact.partition(": ")[0].rpartition(".")
        if not package or name in names or name.lower().replace("_", "-") in names:
            yield fact


if __name__ == "__main__":
    print(*documented_facts(), sep="\n")
