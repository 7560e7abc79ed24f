"""Hashes passwords with scrypt. Both functions are slow, so call them off the event loop."""

import hashlib
import hmac
import secrets
import unicodedata

_COST = 2**14, 8, 5
"""scrypt's N, r and p, which take 16 MiB. Each hash records its own, so these can be raised."""


def hashed(password: str) -> str:
    return _hash(password, secrets.token_hex(16), *_COST)


def matches(password: str, stored: str) -> bool:
    _, n, r, p, salt, _ = stored.split("$")
    return hmac.compare_digest(_hash(password, salt, int(n), int(r), int(p)), stored)


def _hash(password: str, salt: str, n: int, r: int, p: int) -> str:
    typed = unicodedata.normalize("NFKC", password).encode(errors="surrogatepass")
    key = hashlib.scrypt(typed, salt=bytes.fromhex(salt), n=n, r=r, p=p, maxmem=2**28, dklen=32)
    return f"scrypt${n}${r}${p}${salt}${key.hex()}"
