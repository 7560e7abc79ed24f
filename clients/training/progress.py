"""A run's progress in the terminal: a line for each round, and a bar for the time."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic

from rich.console import Console
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table

from turnwire.clients.training.store.history import History, Round

_PHASES = {
    "play": "playing itself",
    "fit": "fitting",
    "gate": "trying the new network",
    "trial": "playing the plain search",
}


@contextmanager
def show_progress(
    console: Console, history: History, end: float
) -> Iterator[Callable[[str], None]]:
    """Yields the trainer's `show` function. The bar is full when `monotonic` reaches `end`."""
    began, printed, doing = monotonic(), len(history.rounds), "starting"

    def bar() -> Table:
        row, left = Table.grid(padding=(0, 1)), max(end - monotonic(), 0)
        words = f"{left // 60:.0f}:{left % 60 // 1:02.0f} left; {history.games:,} games; {doing}"
        row.add_row(ProgressBar(end - began, monotonic() - began, 24), words)
        return row

    def show(phase: str) -> None:
        nonlocal printed, doing
        doing = _PHASES.get(phase, doing)
        for done in history.rounds[printed:]:
            printed += 1
            console.print(_round_line(printed, done))

    with Live(console=console, get_renderable=bar, transient=True, refresh_per_second=2):
        yield show


def _round_line(number: int, done: Round) -> str:
    words = [f"Round {number} at {done.seconds / 60:.1f} min: {done.games} games"]
    words.append(", ".join(f"{name} {loss:.3f}" for name, loss in done.losses.items()))
    words += [f"median lead {margin:+g}" for margin in done.margins]
    if done.gate is not None:
        words.append(f"{done.gate:.0%} against the best, {'kept' if done.promoted else 'not kept'}")
    if done.trial:
        words.append(f"{done.trial.score:.0%} against {done.trial.playouts} playouts")
    return "; ".join(words)
