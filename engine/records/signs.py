"""The results and the signs of judgement that people type among chess moves."""

import re

DASHES = "-‐‑‒–—―−"
"""The hyphen, and all that word processors and web pages put in its place."""
_DASH = f"[{DASHES}]"
_PLAIN = str.maketrans(dict.fromkeys(DASHES, "-") | {"⁄": "/"})

_APART = rf"(?:{_DASH}|:|[^\S\n]{_DASH}[^\S\n])"
_HALF = "(?:1[/⁄]2|½)"
RESULT = (
    rf"(?:(?P<white>1{_APART}0)|(?P<black>0{_APART}1)"
    rf"|(?P<draw>{_HALF}(?:{_APART}{_HALF})?|0[.,]5{_APART}0[.,]5|={_DASH}=)|\*)"
)
"""A pattern for the result that ends a game's moves."""
_RESULT = re.compile(RESULT)

_NAGS = {"!": 1, "?": 2, "!!": 3, "‼": 3, "??": 4, "⁇": 4, "!?": 5, "⁉": 5, "?!": 6, "⁈": 6}
_NAGS |= {"□": 7, "=": 10, "∞": 13, "+=": 14, "+/=": 14, "⩲": 14, "=+": 15, "=/+": 15, "⩱": 15}
_NAGS |= {"±": 16, "+/-": 16, "∓": 17, "-/+": 17, "+-": 18, "-+": 19, "⊙": 22, "⨀": 22, "⟳": 32}
_NAGS |= {"↑": 36, "→": 40, "=/∞": 44, "=∞": 44, "⯹": 44, "⇆": 132, "⇄": 132, "⊕": 138, "⨁": 138}
_NAGS |= {"∆": 140, "Δ": 140, "⌓": 142}
_SIGN = re.compile("|".join(map(re.escape, sorted(_NAGS, key=len, reverse=True))))
_CHECKS = "+#†‡"
SIGN_CHARACTERS = "".join(sorted({*"".join(_NAGS), *DASHES, *_CHECKS}))
"""All that signs are made of, with those for check and mate."""


def read_winner(*results: str) -> str | None:
    """`white` or `black`, or empty for a draw, by the first of these results that is decided."""
    for result in results:
        found = _RESULT.fullmatch("".join(result.split()))
        if side := found and found.lastgroup:
            return "" if side == "draw" else side
    return None


def split_signs(word: str) -> tuple[str, str]:
    """A move of a game like chess, and the signs that are written on to its end.

    A `+` or `-` that begins no sign stays with the move, since in shogi it turns the piece over.
    """
    end = len(word.rstrip(SIGN_CHARACTERS))
    if word.startswith(("+", "-"), end) and not _SIGN.match(word[end:].translate(_PLAIN)):
        end += 1
    return word[:end], word[end:]


def is_signs(word: str) -> bool:
    """Whether a word is made of signs alone. Dashes alone are a null move."""
    return not word.strip(SIGN_CHARACTERS) and bool(word.strip(DASHES))


def read_signs(signs: str) -> list[int]:
    """PGN's numbers for a run of signs, such as `!?+-`. Those for check and mate have none."""
    return [_NAGS[sign] for sign in _SIGN.findall(signs.translate(_PLAIN))]
