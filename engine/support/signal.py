"""The signal that tells a running search to finish, on request or when its time is up."""

import cython

if not cython.compiled:
    from turnwire.engine.support.intrinsics.atomic import load, store
    from turnwire.engine.support.intrinsics.monotonic import now


@cython.final
@cython.cclass
class Signal:
    """A stop flag and two time limits, which a kernel can poll without the GIL.

    A search aims for `soft` seconds and never passes `hard`. If the two are equal, the time is
    fixed and there is nothing to gain by saving it. Time counts from the signal's creation, so it
    includes any wait in the pool's queue.
    """

    def __init__(self, soft: float = float("inf"), hard: float = float("inf")) -> None:
        self.halted = 0
        self.started = now()
        self.soft = min(soft, hard)
        self.hard = hard

    def stop(self) -> None:
        store(cython.address(self.halted), 1)

    @property
    def stopped(self) -> bool:
        return load(cython.address(self.halted)) != 0

    def shorten(self, seconds: float) -> None:
        """Lowers both limits to at most `seconds` from now."""
        self.hard = min(self.hard, self.elapsed() + seconds)
        self.soft = min(self.soft, self.hard)

    def elapsed(self) -> cython.double:
        return now() - self.started

    def expired(self) -> cython.bint:
        """Returns whether to finish. A call takes about 25 ns; poll at least every millisecond."""
        return load(cython.address(self.halted)) != 0 or now() - self.started >= self.hard
