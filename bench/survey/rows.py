"""A row of the survey, and how it is measured and printed."""

from collections.abc import Callable, Iterator, Mapping
from itertools import zip_longest
from time import perf_counter
from typing import NamedTuple

GROWTH = 10
_MOST_ROUNDS = 5

Timer = Callable[[int], float]
"""Does some work on an input of the given size, and returns the seconds that it took."""


class Row(NamedTuple):
    name: str
    size: int
    """The usual size of the input, or 0 if the work has no input that could grow."""
    unit: str
    ours: Timer
    peers: Mapping[str, Timer]
    """The peers and the floors, by name."""


def heading(title: str) -> str:
    return f"| {title} | Input | Turnwire | Peer or floor | Its time | Ratio |\n{'| --- ' * 6}|"


def measure(row: Row, seconds: float) -> Iterator[str]:
    """Yields a line of Markdown for each peer. Each size is repeated for about `seconds`."""
    sizes = (row.size, GROWTH * row.size) if row.size else (0,)
    timers = [row.ours, *row.peers.values()]
    ours, *others = zip(*(_least_times(timers, size, seconds) for size in sizes), strict=True)
    amount = f"{sizes[0]:,} and {sizes[-1]:,} {row.unit}" if row.size else row.unit
    left = [(row.name, amount, _times(ours))]
    for own, (name, theirs) in zip_longest(left, zip(row.peers, others, strict=True)):
        ratios = ", ".join(f"{_rounded(b / a)}×" for a, b in zip(ours, theirs, strict=True))
        yield f"| {' | '.join([*(own or [''] * 3), name, _times(theirs), ratios])} |"


def _least_times(timers: list[Timer], size: int, seconds: float) -> list[float]:
    """Runs the timers in turn, so that a drift in the machine's speed touches them alike."""
    end, rounds = perf_counter() + seconds, list[list[float]]()
    while not rounds or (perf_counter() < end and len(rounds) < _MOST_ROUNDS):
        rounds.append([timer(size) for timer in timers])
    return list(map(min, zip(*rounds, strict=True)))


def _times(times: tuple[float, ...]) -> str:
    scale, unit = (
        (1, "s") if max(times) >= 1 else (1e3, "ms") if max(times) >= 1e-3 else (1e6, "µs")
    )
    return f"{', '.join(_rounded(scale * time) for time in times)} {unit}"


def _rounded(number: float) -> str:
    """Returns a number with two significant digits, since no more of them can be trusted."""
    return f"{float(f'{number:.2g}'):g}"
