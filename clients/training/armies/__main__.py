"""Trains the network of the three armies: `play` makes games, and `fit` learns them."""

from pathlib import Path
from time import monotonic, time_ns

import click
import numpy as np
from rich.progress import track

from turnwire.clients.training.armies import games
from turnwire.clients.training.armies.archive import GameArchive
from turnwire.clients.training.common.files import Array, decoding, write_atomically
from turnwire.clients.training.common.workers import open_training_runner, play_copies
from turnwire.engine.games.chess.search.searcher import SHIPPED
from turnwire.protocol.errors import TurnwireError

_LONGEST_JOB = 60.0
"""Seconds of self-play between saves, and so the most that a kill loses."""
_HELD_OUT_SHARE = 0.01
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

main = click.Group(help=__doc__)


@main.command(help="Add games of self-play to a folder, on every core.")
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--minutes", default=10.0, show_default=True)
@click.option("--nodes", type=click.IntRange(1, 10**9), default=300, help="Least nodes a move.")
@click.option("--network", type=_FILE, default=SHIPPED, help="A network, if not the shipped one.")
@click.option("--scheduler", metavar="ADDRESS", help="Play the games on this Dask cluster.")
def play(folder: Path, minutes: float, nodes: int, network: Path, scheduler: str | None) -> None:
    end, positions = monotonic() + 60 * minutes, 0
    folder.mkdir(parents=True, exist_ok=True)
    with open_training_runner(scheduler) as runner:
        while not positions or monotonic() < end:
            job = games.ArmiesJob(network.read_bytes(), nodes, min(_LONGEST_JOB, end - monotonic()))
            for packed in play_copies(runner, games.play, job, runner.concurrency):
                write_atomically(folder / f"{time_ns()}.npz", packed)
                positions += len(GameArchive.unpack(packed).samples)
            click.echo(f"{positions:,} positions")


@main.command(help="Fit a network to a folder's games. It needs the extra `train`.")
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), required=True)
@click.option("--passes", default=4.0, show_default=True, help="Passes over all the positions.")
@click.option("--horizon", type=click.FloatRange(1), default=4.0, help="Plies that a target sees.")
@click.option("--start", type=_FILE, help="A network to go on from.")
def fit(folder: Path, out: Path, passes: float, horizon: float, start: Path | None) -> None:
    from turnwire.clients.training.armies.learner import BATCH_SIZE, ArmiesLearner

    samples = _read_samples(folder, horizon)
    held_out, samples = np.split(samples, [max(round(_HELD_OUT_SHARE * len(samples)), 1)])[:2]
    steps = max(round(passes * len(samples) / BATCH_SIZE), 1)
    learner = ArmiesLearner(steps, start=start.read_bytes() if start else None)
    errors = list(track(learner.fit(samples), f"{len(samples):,} positions", steps))
    write_atomically(out, learner.export())
    click.echo(f"error {np.mean(errors[-100:]):.5f}, and {learner.error(held_out):.5f} held out")


def _read_samples(folder: Path, horizon: float) -> Array:
    """Returns the training samples of all the folder's games, the latest games first."""
    parts = []
    for path in sorted(folder.glob("*.npz"), reverse=True):
        with decoding(path, "; delete it to go on"):
            parts.append(GameArchive.unpack(path.read_bytes()).training_samples(horizon))
    if not parts:
        raise click.ClickException(f"{folder} holds no games; make some with `play`")
    return np.concatenate(parts)


if __name__ == "__main__":
    try:
        main()
    except TurnwireError as error:
        raise SystemExit(error.message) from None
