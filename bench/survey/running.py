"""Turns a command, as the survey's rows write it, into a timer."""

import os
import shlex
import sys
import tempfile
from pathlib import Path

from bench.programs import TURNWIRE, peer, usage
from bench.survey.inputs import WRITERS, input_file
from bench.survey.rows import Timer

_PROGRAMS = {
    "turnwire": [TURNWIRE],
    "python": [sys.executable],
    "script": [sys.executable, "-P", str(Path(__file__).resolve().with_name("scripts.py"))],
    "echo": [sys.executable, "-P", str(Path(__file__).resolve().with_name("echoes.py"))],
}


def words_of(command: str, size: int) -> list[str]:
    """Returns a command's words, with the size in place of `{N}`, and each input's path."""

    def expand(word: str) -> str:
        if word in WRITERS:
            return str(input_file(word, size))
        return word.format(N=size, stockfish=peer("stockfish"))

    program, *arguments = shlex.split(command)
    return [*(_PROGRAMS.get(program) or [peer(program)]), *map(expand, arguments)]


def run(*commands: str, stdin: str | None = None) -> Timer:
    """Returns a timer of the commands' processor time. They run in a new and empty folder."""

    def timer(size: int) -> float:
        source = input_file(stdin, size) if stdin else os.devnull
        with tempfile.TemporaryDirectory(dir=".") as folder, open(source) as file:
            runs = [usage(words_of(line, size), cwd=folder, stdin=file) for line in commands]
        return sum(used.seconds for used in runs)

    return timer


def imports(modules: str) -> dict[str, Timer]:
    """Returns the floor of a command that needs these libraries, and does little else."""
    return {f"`import {modules}`": run(f"python -c 'import {modules}'")}
