"""Removes the characters with which untrusted text could alter the line that displays it."""

import re

_BIDI_CONTROLS = re.compile(r"[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")


def without_bidi(text: str) -> str:
    """Removes the invisible characters that reorder a line. Hebrew and Arabic do not need them."""
    return text if text.isascii() else _BIDI_CONTROLS.sub("", text)


def plain_name(text: str) -> str:
    """Returns another program's name, made short and safe to pass on in any dialect."""
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", without_bidi(text)).split())[:100]
