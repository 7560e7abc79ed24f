"""`turnwire train`"""

import importlib.util
import re
import sys
from pathlib import Path
from time import monotonic

import click

from turnwire.cli.ruleset_flags import flags_for
from turnwire.clients.terminal.console import console_for
from turnwire.engine import Code, Option, new_game
from turnwire.engine.support.extras import missing_extra

_MINUTES = Option("--minutes", "float", minimum=0, maximum=1_000_000)


def _read_size(_: click.Context, __: click.Parameter, text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    match = re.fullmatch(r"\s*([0-9]{1,2})\s*[x×]\s*([0-9]{1,3})\s*", text, re.IGNORECASE)
    if not match or not (1 <= int(match[1]) <= 40 and 8 <= int(match[2]) <= 256):
        raise click.BadParameter("it is 1 to 40 blocks of 8 to 256 channels, such as 6x48")
    return int(match[1]), int(match[2])


@click.command("train")
@click.option("--ruleset", required=True, metavar='"NAME [key=value ...]"', help="The game.")
@click.option("--out", required=True, type=Path, metavar="DIR", help="The run's folder.")
@click.option("--minutes", default="10", show_default=True, metavar="N", help="How long to train.")
@click.option(
    "--size",
    metavar="BLOCKSxCHANNELS",
    callback=_read_size,
    help="The network's size, which a resumed run may change.  [default: 4x32, or the run's]",
)
@click.option("--start", type=Path, metavar="FILE", help="A network of this game to go on from.")
@click.option("--borrow", type=Path, metavar="FILE", help="Begin with another game's weights.")
@click.option("--scheduler", metavar="ADDRESS", help="Play the games on this Dask cluster.")
def command(
    ruleset: str,
    out: Path,
    minutes: str,
    size: tuple[int, int] | None,
    start: Path | None,
    borrow: Path | None,
    scheduler: str | None,
) -> None:
    """Train a network by self-play. The same command goes on where it stopped."""
    end = monotonic() + 60 * float(_MINUTES.read(minutes, Code.BAD_ARGUMENT))
    game = new_game(ruleset)
    if not all(map(importlib.util.find_spec, ("jax", "optax", "onnx", "onnxruntime"))):
        raise missing_extra("training", "train")
    from turnwire.clients.training import startup
    from turnwire.clients.training.common.workers import open_training_runner
    from turnwire.clients.training.progress import show_progress
    from turnwire.clients.training.store.folder import BEST, REPORT, TrainingFolder
    from turnwire.clients.training.trainer import Trainer

    startup.require_trainable(game)
    borrowed = startup.borrow_weights(borrow) if borrow else None
    console = console_for(sys.stdout)
    with TrainingFolder.lock(out) as folder, open_training_runner(scheduler) as runner:
        history = startup.start_or_resume(folder, game, size, start)
        with show_progress(console, history, end) as show:
            Trainer(folder, history, runner, show, borrowed).run(end)
    console.print(f"After {history.games:,} games, {out / REPORT} has the report. To play:")
    words = [*flags_for(ruleset), "--option", f"network={out / BEST}"]
    console.print("  turnwire play", *(f'"{w}"' if " " in w else w for w in words))
