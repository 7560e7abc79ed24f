"""Keeping tokens and passwords out of what is stored, printed and logged."""

import os
import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

from turnwire.engine.support.word_search import WordSearch

HIDDEN = "***"

# A name is judged by its words, joined with hyphens.
_SECRET_NAME = re.compile(
    r"""(^|-)(o?auth|authori[sz]ation|authentication|bearer|cookies?|cred(ential)?s?|jwt|pwd)(-|$)
    |passw(or)?d|passphrase|passcode|secret|(api|access|auth|private|licen[cs]e)-?key
    |(token|(^|-)(key|pass|pw|licen[cs]e|signature|session-?id))(-(value|id|hex|\d+))*$""",
    re.VERBOSE,
)
_PLACE_NAME = re.compile(r"-(file|path|dir|folder)$")
"""An option that says where a secret is kept is not itself a secret."""
_PREFIXES = ("sk-", "ghp_", "gho_", "github_pat_", "glpat-", "lip_", "hf_", "xoxb-", "AKIA", "eyJ")
"""The beginnings of the tokens of well-known services."""
_STEMS = WordSearch(
    [
        *("auth", "bearer", "cookie", "cred", "jwt", "pw", "pass", "secret", "key", "token"),
        *("licen", "signature", "session", "://", *_PREFIXES),
    ]
)
"""A line that has none of these matches no pattern, and this is far quicker to check."""

_QUOTED = r""""[^"]*"|'[^']*'"""
_VALUE = re.compile(rf"{_QUOTED}|[^\s&]+")
_NAMED = re.compile(
    r"""(?<![\w.-])(?:([\w.-]+)=|(--?[\w.-]+)[ \t]+(?!--|-\w\b)|"([\w -]+)":[ \t]*(?="))"""
)
"""This matches what comes before a value: `name=`, `--name ` or JSON's `"name": `."""
_SELF_EVIDENT = re.compile(
    r"""://(?!git@)([^/@\s]+)@
    |(?i:\b(?:authorization|cookie|api-?key|x-[\w-]{1,40}-(?:key|token)):[ \t]*)([^"'\n]+)
    |(?i:\bbearer[ \t]+)([\w.~+/=-]{8,})
    """
    rf"|\b((?:{'|'.join(_PREFIXES)})[\w-]{{16,}}(?:\.[\w-]{{16,}})*)",
    re.VERBOSE,
)
"""This matches credentials in an address or an HTTP header, and well-known forms of token."""
_IN_DIALECTS = re.compile(
    r"""\bname\ (.{1,80}?)\ (?:value|type\ string\ default)\ |\boption="(.{1,80}?)\ -string[ ]
    |\boption\ ([^=\n]{1,80})=|\bset-option\ ("[^"]{1,80}"|\S{1,80})\ """,
    re.VERBOSE,
)
"""This matches how UCI, CECP and our own dialect set an option, or declare its default."""
_SWITCH = re.compile(r"true|false|on|off|yes|no|<empty>|", re.IGNORECASE)
_SETTING = re.compile(r"[-+]?[\d.,]{1,5}|.{0,3}")
"""This matches a value that would turn up by chance in any engine's output."""
_SHORTEST, _MOST_KNOWN = 3, 1000

_CLIPPED = re.compile(r"(?<![^\s'\"])([^\s'\"]{1,400}?)\.\.\.")
_known: dict[str, re.Pattern[str]] = {}


def words_of(name: str) -> list[str]:
    """Splits a name into words in lower case: `APIKey2` gives `api`, `key` and `2`."""
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", name)]


def is_secret(name: str, value: object = "?") -> bool:
    """Tells whether an option, a flag or a variable may be a secret. An on-off value never is."""
    return _is_secret_name(name) and not _SWITCH.fullmatch(str(value).strip("\"' "))


@lru_cache(1024)
def _is_secret_name(name: str) -> bool:
    joined = "-".join(words_of(name))
    return bool(_SECRET_NAME.search(joined)) and not _PLACE_NAME.search(joined)


def conceal(text: str) -> str:
    """Hides the secrets in a command or an address, which it knows by their names or their form."""
    parts, shown = list[str](), 0
    for start, end in sorted(_secret_spans(text)):
        if start >= shown:
            parts += text[shown:start], HIDDEN
        shown = max(shown, end)
    return "".join(parts) + text[shown:]


def _secret_spans(text: str) -> Iterator[tuple[int, int]]:
    for found in _SELF_EVIDENT.finditer(text):
        if not found[found.lastindex or 0].startswith(HIDDEN):
            yield found.span(found.lastindex or 0)
    for found in _NAMED.finditer(text):
        name = found[found.lastindex or 0]
        value = _is_secret_name(name) and _VALUE.match(text, found.end())
        if not value or not is_secret(name, value[0]):
            continue
        quote = text[found.start() - 1 : found.start()]
        if (
            found[1]
            and quote in ("'", '"')
            and (end := text.find(quote, found.end())) > value.end()
        ):
            yield found.end(), end  # as in '--key=two words'
        elif not value[0].startswith(HIDDEN):
            yield value.span()


def learn_secrets(command: str, values: Mapping[str, object]) -> None:
    """Remembers the secrets that a program is given, so that they stay hidden if it echoes them."""
    for start, end in _secret_spans(command):
        _learn(command[start:end])
    for name, value in values.items():
        if is_secret(name, value) and not _is_place(str(value)):
            _learn(str(value))


def learn_private(value: str) -> None:
    """Remembers a value that is not named as a secret, unless it looks like an ordinary setting."""
    if not _SETTING.fullmatch(value):
        _learn(value)


def conceal_traffic(text: str) -> str:
    """Hides every secret in a program's lines, whether they name it or it has been remembered."""
    if _STEMS.is_in(text):
        text = "\n".join(map(_conceal_line, text.split("\n")))
    for secret in sorted(_known, key=len, reverse=True):
        if secret in text:
            text = _known[secret].sub(HIDDEN, text)
    return _CLIPPED.sub(_conceal_clipped, text) if _known and "..." in text else text


def _conceal_clipped(found: re.Match[str]) -> str:
    """Hides the start of a secret that was cut off, where a message quotes part of a long text."""
    text = found[1]
    for start in range(len(text) - _SHORTEST):
        if any(secret.startswith(text[start:]) for secret in _known):
            return f"{text[:start]}{HIDDEN}..."
    return found[0]


def _conceal_line(line: str) -> str:
    if not _STEMS.is_in(line):
        return line
    for found in _IN_DIALECTS.finditer(line):
        if is_secret(found[found.lastindex or 0], value := line[found.end() :]):
            _learn(value)
            return conceal(line[: found.end()]) + HIDDEN
    return conceal(line)


def _is_place(value: str) -> bool:
    """Tells whether a value is the path of something that exists, as `SSH_AUTH_SOCK` is."""
    return os.path.isabs(value) and os.path.exists(value)


def _learn(value: str) -> None:
    """Remembers each line of a secret. The shortest secrets are hidden only as whole words."""
    for line in value.splitlines():
        secret = re.sub(r"(?i)^(bearer|basic) +", "", line.strip("\"' "))
        is_telling = len(secret) >= _SHORTEST and secret != HIDDEN and not _SWITCH.fullmatch(secret)
        if is_telling and len(_known) < _MOST_KNOWN:
            pattern = re.escape(secret)
            is_short = len(secret) == _SHORTEST
            _known[secret] = re.compile(rf"(?<!\w){pattern}(?!\w)" if is_short else pattern)
