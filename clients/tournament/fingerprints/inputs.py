"""What a program is given, word by word, and which file each word would name."""

import hashlib
import os
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from turnwire.clients.tournament.fingerprint import Fingerprint, Part
from turnwire.clients.tournament.fingerprints.files import (
    digest_of_file,
    imported_files,
    module_file,
)
from turnwire.engine.players.foreign.command import find_program
from turnwire.engine.support.redaction import HIDDEN, conceal, words_of
from turnwire.engine.support.system import split_command
from turnwire.protocol.errors import TurnwireError

_WRAPPERS = re.compile(r"(ba|da|z)?sh|env|nice|nohup|numactl|stdbuf|taskset|time(out)?|chrt|ionice")
"""Programs that run another, which they look for on the PATH."""
_CODE = (".py", ".pyz", ".js", ".mjs", ".ts", ".sh", ".rb", ".pl", ".lua", ".jar", ".exe", ".dll")
_LOGS = {"log", "logs", "logfile"}


class Input(NamedTuple):
    label: str
    text: str
    """Without secrets."""
    path: str = ""
    """Where its file is, if it names one. Most words name none."""
    secret: str = ""
    """All that `text` stands for, if that hides something."""
    is_log: bool = False

    @property
    def is_code(self) -> bool:
        """Whether it is a program or a script, which is never taken for an output."""
        is_named_so = self.label == "program" or self.path.lower().endswith(_CODE)
        return is_named_so or bool(shutil.which(os.path.abspath(self.path)))


def named_input(label: str, flag: str, value: str, folder: str | None) -> Input:
    """A value that is given under a flag or an option's name."""
    path = os.path.join(folder or "", os.path.expanduser(value)) if "\0" not in value else ""
    ending = words_of(value.removesuffix(".txt"))[-1:]
    return Input(label, value, path, is_log=not _LOGS.isdisjoint([*words_of(flag), *ending]))


def command_inputs(command: str, folder: str | None) -> Iterator[Input]:
    """The program, its arguments, and the modules that a Python script finds beside itself."""
    try:
        words = split_command(command)
        program = find_program(command, folder)[0]
    except (ValueError, TurnwireError):  # starting it will say what is wrong
        return
    yield Input("program", conceal(words[0]), program)
    is_wrapper = bool(_WRAPPERS.fullmatch(os.path.basename(program)))
    arguments = [part for word in words[1:] for part in _unpacked(word, folder, is_wrapper)]
    for number, (before, word) in enumerate(zip(["", *arguments], arguments, strict=False), 1):
        label = f"argument {number}"
        if not conceal(f"{before} {word}").endswith(f" {word}") or conceal(word) != word:
            yield Input(label, HIDDEN, secret=word)
            continue
        flag, equals, value = word.partition("=")
        if not equals:
            flag, value = before if before.startswith("-") else "", word
        found = named_input(label, flag, value, folder)._replace(text=word)
        root = Path(found.path).parent
        if before == "-m" and (source := _main_file(root := Path(folder or ""), word)):
            found = found._replace(path=str(source))
        elif is_wrapper and not equals and not os.path.isfile(found.path):
            with suppress(TurnwireError):
                found = found._replace(path=find_program(word)[0])
        yield found
        if found.path.endswith(".py"):
            yield from _module_inputs(imported_files(Path(found.path), root), root)


def plugin_inputs(module: str) -> Iterator[Input]:
    """The source of a `python:` player, and of its own modules that it imports. None is run."""
    for root in map(Path, [*sys.path, os.getcwd()]):
        if source := module_file(root, module):
            return _module_inputs([source, *imported_files(source, root)], root)
    return iter(())


def _module_inputs(paths: list[Path], root: Path) -> Iterator[Input]:
    for path in paths:
        name = path.relative_to(root).as_posix()
        yield Input(f"module {name}", name, str(path))


def _unpacked(word: str, folder: str | None, is_wrapper: bool) -> list[str]:
    """The words of a command that is itself an argument, as in `sh -c`."""
    if (
        is_wrapper
        and "=" not in word.partition(" ")[0]
        and not os.path.isfile(Path(folder or "", word))
    ):
        with suppress(ValueError):
            return [part.rstrip(";") for part in split_command(word)]
    return [word]


def _main_file(root: Path, module: str) -> Path | None:
    """What `python -m` would run."""
    return module_file(root, f"{module}.__main__") or module_file(root, module)


def module_parts(name: str) -> Fingerprint:
    """A module that has been imported, and those of its own that it imports."""
    return _module_parts(sys.modules[name]) if name in sys.modules else {}


@cache
def _module_parts(module: ModuleType) -> Fingerprint:
    """Taken once, since a process goes on running the code that it first imported."""
    if not (file := getattr(module, "__file__", None)):
        return {}
    source = Path(file)
    depth = module.__name__.count(".") + hasattr(module, "__path__")
    return source_parts(source, source.parents[min(depth, len(source.parents) - 1)])


def source_parts(source: Path, root: Path) -> Fingerprint:
    paths = {p.relative_to(root).as_posix(): p for p in [source, *imported_files(source, root)]}
    return {f"module {name}": Part(name, digest_of_file(str(p))) for name, p in paths.items()}


@cache
def seal(secret: str, salt: str) -> str:
    """Enough to notice a change. It is slow to make, and so short that many secrets share it."""
    cost = {"n": 2**14, "r": 8, "p": 1, "dklen": 2}
    return hashlib.scrypt(secret.encode(errors="replace"), salt=salt.encode(), **cost).hex()
