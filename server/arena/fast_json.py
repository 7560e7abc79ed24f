"""Writes the JSON of each move, for the file and for the watchers."""

import json

from msgspec.json import Encoder

# The hook takes the subclasses of str and of numbers that a user's rules may give, such as NumPy's.
_encode = Encoder(enc_hook=lambda value: json.loads(json.dumps(value))).encode


def to_json(value: object) -> bytes:
    """Returns compact JSON in ASCII, as `json` writes it, but usually several times faster."""
    try:
        if (data := _encode(value)).isascii():
            return data
    except UnicodeEncodeError:
        pass
    return json.dumps(value, separators=(",", ":")).encode()
