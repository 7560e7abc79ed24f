"""Lets a Windows path stand between double quotes as people type it, with single backslashes.

JSON and TOML would refuse `"C:\\Program Files"`, and would read a tab into `"D:\\tb"`.
"""

import re

QUOTED = r'"[A-Za-z]:\\(?!\\)[^"\n]*+"|"(?:[^"\\\n]|\\.)*+"'
"""Matches a string in double quotes. A path with a drive may end in a backslash."""

_SIGN_OF_A_PATH = re.compile(
    r"""(?<!\w)[A-Za-z]:\\(?!")  # a drive
    | (?<![\w.])(?:\.\.?|~)\\\w\w  # the start of a relative path
    | \\(?![\\"/n]|u[0-9A-Fa-f]{4}|U[0-9A-Fa-f]{8})  # no escape, or one that no setting could mean
    | ^/[^\\/]+\\(?!")  # a network share
    | \\n\S*\.\w+$  # a file whose name begins with n""",
    re.VERBOSE,
)


def escape_path(quoted: str) -> str:
    """Doubles the backslashes in a quoted string if it holds such a path, and else leaves it."""
    body = quoted[1:-1]
    if not _SIGN_OF_A_PATH.search(body.replace("\\\\", "/")):
        return quoted
    return '"' + re.sub(r'\\(?!")', r"\\\\", body) + '"'


def escape_paths(words: str) -> str:
    """Applies `escape_path` to each quoted string among some words."""
    return re.sub(QUOTED, lambda found: escape_path(found[0]), words)
