"""`turnwire launcher`"""

import os
import tempfile
from pathlib import Path

import click
from distlib.scripts import ScriptMaker

from turnwire.engine.support import system
from turnwire.engine.support.redaction import conceal
from turnwire.protocol.errors import Code, TurnwireError

_MARK = "# This program was written by `turnwire launcher`."
_SCRIPT = """{mark}
import os
import sys

del sys.path[0]  # Files beside this program must not be imported.
if os.path.isdir(folder := {folder!a}):
    os.chdir(folder)
os.environ["PATH"] = os.pathsep.join(filter(None, [{path!a}, os.environ.get("PATH")]))

from turnwire.cli import main

if __name__ == "__main__":
    main({arguments!a}, "turnwire")
"""
_MOST_BYTES = 1 << 20


@click.command("launcher")
@click.argument("path", type=click.Path(dir_okay=False, path_type=Path))
@click.argument("arguments", nargs=-1, required=True)
@click.pass_context
def command(context: click.Context, path: Path, arguments: tuple[str, ...]) -> None:
    """Write a program at PATH that runs `turnwire ARGUMENTS`, for a GUI that takes only a file.

    Put `--` before the arguments: turnwire launcher my-engine -- engine --ruleset chess

    The program runs in the present folder and with the present PATH, wherever it is started. On
    Windows it is an .exe.
    """
    _check_arguments(context.find_root(), arguments)
    if system.IS_WINDOWS and path.suffix.lower() != ".exe":
        path = path.with_name(f"{path.name}.exe")
    try:
        if path.exists() and not _is_launcher(path):
            raise TurnwireError(Code.BAD_FILE, f"{path} exists, and is not a launcher")
        _write_launcher(path, list(arguments))
    except OSError as error:
        raise TurnwireError(Code.BAD_FILE, f"cannot write {path}: {error.strerror}") from None
    click.echo(path.absolute())


def _check_arguments(root: click.Context, arguments: tuple[str, ...]) -> None:
    """Refuses an unknown command or flag now, since a GUI would hide the error."""
    assert isinstance(root.command, click.Group)
    name, subcommand, flags = root.command.resolve_command(root, list(arguments))
    assert subcommand
    subcommand.make_parser(click.Context(subcommand, root, name)).parse_args(flags)


def _is_launcher(path: Path) -> bool:
    is_small = path.is_file() and path.stat().st_size < _MOST_BYTES
    return is_small and _MARK.encode() in path.read_bytes()


def _write_launcher(path: Path, arguments: list[str]) -> None:
    script = _SCRIPT.format(
        mark=_MARK, folder=os.getcwd(), path=os.environ.get("PATH", ""), arguments=arguments
    )
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        maker = ScriptMaker(None, folder)
        maker.script_template, maker.variants = script.replace("%", "%%"), {""}
        # On Windows, a "gui" program is one that opens no console window.
        [draft] = maker.make("launcher = turnwire.cli:main", {"gui": system.IS_WINDOWS})
        line = " ".join(arguments)
        os.chmod(draft, 0o755 if conceal(line) == line else 0o700)
        system.replace_file(Path(draft), path)
