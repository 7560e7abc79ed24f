"""Trains the network of the three armies: `play` makes games, and `fit` learns them."""

import secrets
from pathlib import Path
from time import monotonic, time_ns

import click
import numpy as np
from rich.progress import track

from turnwire.clients.training.armies import games
from turnwire.clients.training.armies.archive import GameArchive
from turnwire.clients.training.folder import Folder
from turnwire.clients.training.samples import Array
from turnwire.clients.training.workers import hired
from turnwire.engine.games.chess.search.searcher import SHIPPED
from turnwire.engine.support.system import usable_cores
from turnwire.protocol.errors import TurnwireError

_WAVE_SECONDS = 60.0
"""The most that a kill loses."""
_HELD_OUT = 0.01
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command(help="Add games of self-play to a folder, on every core.")
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--minutes", default=10.0, show_default=True)
@click.option("--nodes", type=click.IntRange(1, 10**9), default=300, help="For a move, at least.")
@click.option("--network", type=_FILE, default=SHIPPED, help="If not the shipped one.")
@click.option("--scheduler", metavar="ADDRESS", help="Play the games on this Dask cluster.")
def play(folder: Path, minutes: float, nodes: int, network: Path, scheduler: str | None) -> None:
    end, positions = monotonic() + 60 * minutes, 0
    folder.mkdir(parents=True, exist_ok=True)
    with hired(scheduler, len(usable_cores())) as workers:
        while not positions or monotonic() < end:
            terms = network.read_bytes(), nodes, min(_WAVE_SECONDS, end - monotonic())
            orders = [games.ArmiesJob(*terms, secrets.randbits(63)) for _ in range(workers.count)]
            for packed in workers.run(games.play, orders):
                Folder(folder).write(f"{time_ns()}.npz", packed)
                positions += len(GameArchive.unpacked(packed).samples)
            click.echo(f"{positions:,} positions")


@main.command(help="Fit a network to a folder's games. It needs the extra `train`.")
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), required=True)
@click.option("--passes", default=4.0, show_default=True, help="Over all the positions.")
@click.option("--horizon", type=click.FloatRange(1), default=4.0, help="Plies that a target sees.")
@click.option("--start", type=_FILE, help="A network to go on from.")
def fit(folder: Path, out: Path, passes: float, horizon: float, start: Path | None) -> None:
    from turnwire.clients.training.armies.learner import BATCH, ArmiesLearner

    lessons = _lessons(Folder(folder), horizon)
    held_out, lessons = np.split(lessons, [max(round(_HELD_OUT * len(lessons)), 1)])[:2]
    steps = max(round(passes * len(lessons) / BATCH), 1)
    learner = ArmiesLearner(steps, start=start.read_bytes() if start else None)
    errors = list(track(learner.fit(lessons), f"{len(lessons):,} positions", steps))
    Folder(out.parent).write(out.name, learner.exported())
    click.echo(f"error {np.mean(errors[-100:]):.5f}, and {learner.error(held_out):.5f} held out")


def _lessons(folder: Folder, horizon: float) -> Array:
    """The latest games first."""
    parts = []
    for path in sorted(folder.path.glob("*.npz"), reverse=True):
        with folder.decoding(path.name, "; delete it to go on"):
            parts.append(GameArchive.unpacked(path.read_bytes()).lessons(horizon))
    if not parts:
        raise click.ClickException(f"{folder.path} holds no games; make some with `play`")
    return np.concatenate(parts)


if __name__ == "__main__":
    try:
        main()
    except TurnwireError as error:
        raise SystemExit(error.message) from None
