"""Telling the user how to install an optional part of Turnwire."""

import sys
from pathlib import Path

from turnwire.protocol.errors import Code, TurnwireError


def missing_extra(needer: str, extra: str) -> TurnwireError:
    """Returns the error for a feature whose extra is not installed."""
    command = install_command(extra)
    message = f"{needer} needs the extra turnwire[{extra}]; install it with: {command}"
    return TurnwireError(Code.UNSUPPORTED, message)


def install_command(extra: str) -> str:
    """Returns a command for the tool that installed Turnwire, with no local path to leak."""
    from importlib.metadata import distribution  # It is slow to import.

    wanted = f'"turnwire[{extra}]"'
    if Path(sys.prefix).with_name("run").is_file():
        return f"./run --extra {extra} turnwire --version"
    if Path(sys.prefix, "pipx_metadata.json").exists():
        return f"pipx runpip turnwire install {wanted}"
    if Path(sys.prefix, "uv-receipt.toml").exists():
        return f'uv pip install --python "$(uv tool dir)/turnwire" {wanted}'
    is_uv = distribution("turnwire").read_text("INSTALLER") == "uv"
    return f"{'uv ' if is_uv else ''}pip install {wanted}"
