"""Limits on how often a client may do something, kept by token buckets."""

from collections import OrderedDict
from time import monotonic

from turnwire.server.hosting.limits import refusal

_MOST_REMEMBERED = 100_000


def take_token(full_at: float, now: float, count: int, seconds: float) -> tuple[float, float]:
    """Takes a token from a bucket that holds `count`, and refills steadily over `seconds`.

    A bucket's whole state is the time at which it will be full. Returns the new state, and the
    seconds until the token is really there. A caller that would have to wait keeps the old state.
    """
    full_at = max(full_at, now) + seconds / count
    wait = full_at - now - seconds
    return full_at, wait if wait > 1e-6 else 0.0  # Rounding must not cost the last token.


class RateLimit:
    """A bucket for each account, and a bucket `per_address` times as large for each address."""

    def __init__(self, what: str, count: int, seconds: float, per_address: int) -> None:
        self._what, self._seconds = what, seconds
        self._counts = {"account": count, "address": count * per_address}
        self._full_at: OrderedDict[tuple[str, str], float] = OrderedDict()

    def spend(self, **whose: str) -> None:
        """Charges an `account`, an `address` or both, or raises `limit` and charges neither."""
        now, charged = monotonic(), {}
        for key in whose.items():
            full_at, count = self._full_at.get(key, now), self._counts[key[0]]
            charged[key], wait = take_token(full_at, now, count, self._seconds)
            if wait:
                message = f"too many {self._what} for this {key[0]}: try again in {wait + 1:.0f} s"
                raise refusal(self._what.replace(" ", "-"), message)
        for key, full_at in charged.items():
            self._full_at[key] = full_at
            self._full_at.move_to_end(key)
        while len(self._full_at) > _MOST_REMEMBERED or next(iter(self._full_at.values())) < now:
            self._full_at.popitem(last=False)

    def refund(self, **whose: str) -> None:
        for key in whose.items() & self._full_at.keys():
            self._full_at[key] -= self._seconds / self._counts[key[0]]
