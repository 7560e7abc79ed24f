"""How often we agree with GNU Go on the dead stones and the score of finished games.

GNU Go plays itself, or our engine at a low skill, which leaves many dead stones.
"""

import random
import subprocess
from typing import NamedTuple

import click

from bench.programs import peer
from turnwire.engine.rules.families import GoLike, score_text
from turnwire.engine.rules.registry import new_game
from turnwire.engine.search.searcher import Job
from turnwire.engine.support.signal import Signal
from turnwire.protocol.values import PASS, Limit

RANDOM_PLIES = 4


class Count(NamedTuple):
    dead: set[str]
    score: str


def counts(gnugo: str, size: int, seed: int) -> tuple[Count, Count]:
    """Our count of one game under Japanese rules, and GNU Go's."""
    game = new_game(f"go size={size} komi=6.5 rules=japanese")
    assert isinstance(game, GoLike)
    flags = f"--mode gtp --level 1 --never-resign --seed {seed + 1} --boardsize {size} --komi 6.5"
    pipe = subprocess.PIPE
    with subprocess.Popen([gnugo, *flags.split()], stdin=pipe, stdout=pipe, text=True) as peer:

        def ask(command: str) -> str:
            assert peer.stdin and peer.stdout
            print(command, file=peer.stdin, flush=True)
            return "".join(iter(peer.stdout.readline, "\n"))[1:].strip()

        while not game.over:
            if move := our_move(game, seed):
                ask(f"play {game.turn} {move}")
            game.play(move or ask(f"genmove {game.turn}"))
        ask("level 10")
        theirs = Count(set(ask("final_status_list dead").split()), ask("final_score"))
    dead = {stone for group in game.groups("dead") for stone in group}
    return Count(dead, score_text(game.score())), theirs


def our_move(game: GoLike, seed: int) -> str | None:
    """None where the move is GNU Go's."""
    if len(game.history) < RANDOM_PLIES:
        return random.Random(f"{seed} {game.moves}").choice(game.legal()[:-1])
    if seed % 3 == 0 or game.turn != game.players[seed % 2]:
        return None
    if game.moves[-1] == PASS:
        return PASS
    job = Job(game.copy(), Limit(), Signal(), seed=seed, skill=4 * (seed % 3), may_resign=False)
    return str(game.searcher()(4).search(job).move)


@click.command(help=__doc__)
@click.option("--size", default=9, show_default=True)
@click.option("--games", default=60, show_default=True)
def main(size: int, games: int) -> None:
    gnugo = peer("gnugo")
    pairs = [counts(gnugo, size, seed) for seed in range(games)]
    click.echo(f"games               {games}")
    click.echo(f"with dead stones    {sum(bool(theirs.dead) for _, theirs in pairs)}")
    click.echo(f"same dead stones    {sum(ours.dead == theirs.dead for ours, theirs in pairs)}")
    click.echo(f"same score          {sum(ours.score == theirs.score for ours, theirs in pairs)}")
    click.echo(
        f"same winner         {sum(ours.score[0] == theirs.score[0] for ours, theirs in pairs)}"
    )


if __name__ == "__main__":
    main()
