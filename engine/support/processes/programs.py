"""Finding the program that a command names."""

import os
import shutil
import sys

from turnwire.engine.support import system
from turnwire.protocol.errors import Code, TurnwireError, shown


def find_program(command: str, folder: str | None = None) -> list[str]:
    """Returns a command's words, with the first resolved to a path.

    A program that is to run in a `folder` is looked for there first. `/usr/games` is searched too,
    because Debian keeps engines there, off the usual PATH.
    """
    try:
        words = system.split_command(command)
    except ValueError as error:
        message = f"cannot split {shown(command, 200)}: {str(error).lower()}"
        raise TurnwireError(Code.BAD_ARGUMENT, message) from None
    if not words or "\0" in command:
        raise TurnwireError(Code.BAD_ARGUMENT, f"{shown(command)} names no program")
    program = os.path.expanduser(words[0])
    folders = [*os.get_exec_path(), os.path.dirname(sys.executable), "/usr/games"]
    within = folder and shutil.which(os.path.join(folder, program))
    if path := within or shutil.which(program, path=os.pathsep.join(folders)):
        return [os.path.abspath(path) if folder else path, *words[1:]]
    if os.path.dirname(program):
        cause = "it is not executable" if os.path.exists(program) else "there is no such file"
    else:
        absent = "it is not on the PATH; install it, or give its full path"
        cause = f"write ./{program}" if os.path.isfile(program) else absent
    raise TurnwireError(Code.NOT_FOUND, f"cannot start {shown(program, 200)}: {cause}")


def program_name(command: str) -> str:
    """Returns a program's name and its script's, without the folders and arguments.

    Those may be private, and remote clients see this name.
    """
    try:
        words = system.split_command(command)
    except ValueError:
        return "the program"
    return " ".join(map(os.path.basename, [*words[:1], *filter(os.path.isfile, words[1:2])]))
