"""The results and annotation symbols, such as `1-0` and `!?`, that people type among moves."""

import re

DASHES = "-‐‑‒–—―−"
"""The hyphen, and all that word processors and web pages put in its place."""
_DASH = f"[{DASHES}]"
_TO_ASCII = str.maketrans(dict.fromkeys(DASHES, "-") | {"⁄": "/"})

_SEPARATOR = rf"(?:{_DASH}|:|[^\S\n]{_DASH}[^\S\n])"
_HALF = "(?:1[/⁄]2|½)"
RESULT = (
    rf"(?:(?P<white>1{_SEPARATOR}0)|(?P<black>0{_SEPARATOR}1)"
    rf"|(?P<draw>{_HALF}(?:{_SEPARATOR}{_HALF})?|0[.,]5{_SEPARATOR}0[.,]5|={_DASH}=)|\*)"
)
"""A pattern for the result that ends a game's moves."""
_RESULT = re.compile(RESULT)

_NAGS = {"!": 1, "?": 2, "!!": 3, "‼": 3, "??": 4, "⁇": 4, "!?": 5, "⁉": 5, "?!": 6, "⁈": 6}
_NAGS |= {"□": 7, "=": 10, "∞": 13, "+=": 14, "+/=": 14, "⩲": 14, "=+": 15, "=/+": 15, "⩱": 15}
_NAGS |= {"±": 16, "+/-": 16, "∓": 17, "-/+": 17, "+-": 18, "-+": 19, "⊙": 22, "⨀": 22, "⟳": 32}
_NAGS |= {"↑": 36, "→": 40, "=/∞": 44, "=∞": 44, "⯹": 44, "⇆": 132, "⇄": 132, "⊕": 138, "⨁": 138}
_NAGS |= {"∆": 140, "Δ": 140, "⌓": 142}
_SYMBOL = re.compile("|".join(map(re.escape, sorted(_NAGS, key=len, reverse=True))))
_CHECKS = "+#†‡"
SYMBOL_CHARACTERS = "".join(sorted({*"".join(_NAGS), *DASHES, *_CHECKS}))
"""Every character that occurs in a symbol, including those for check and mate."""


def read_winner(*results: str) -> str | None:
    """Returns the winner by the first text that is a result: `white`, `black`, or `""` if drawn."""
    for result in results:
        found = _RESULT.fullmatch("".join(result.split()))
        if side := found and found.lastgroup:
            return "" if side == "draw" else side
    return None


def split_symbols(word: str) -> tuple[str, str]:
    """Splits a word of a game like chess into its move and the symbols that follow it.

    A `+` or `-` that begins no symbol stays with the move, since in shogi it turns the piece over.
    """
    end = len(word.rstrip(SYMBOL_CHARACTERS))
    if word.startswith(("+", "-"), end) and not _SYMBOL.match(word[end:].translate(_TO_ASCII)):
        end += 1
    return word[:end], word[end:]


def is_symbols(word: str) -> bool:
    """Returns whether a word consists of symbols alone. Dashes alone are a null move instead."""
    return not word.strip(SYMBOL_CHARACTERS) and bool(word.strip(DASHES))


def read_symbols(symbols: str) -> list[int]:
    """Returns the NAGs for a run of symbols, such as `!?+-`. Check and mate have none."""
    return [_NAGS[sign] for sign in _SYMBOL.findall(symbols.translate(_TO_ASCII))]
