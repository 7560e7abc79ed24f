"""How `builtin` plays Belife against itself: the fair komi, the first move, and the rarer moves.

Only the seeds vary, since a random opening move would give away much of the first move's worth.
"""

import statistics
from collections import Counter
from math import ceil, floor, sqrt
from typing import NamedTuple

import click

from turnwire.engine.games.belife.game import Belife
from turnwire.engine.games.belife.searcher import BelifeSearcher
from turnwire.engine.ratings.elo import Z95
from turnwire.engine.search.network.file import Network, read_network
from turnwire.engine.search.searcher import Job
from turnwire.engine.support.signal import Signal
from turnwire.protocol.values import PASS, Limit

_OPEN = 0.05, 0.95
"""A game is still open while the mover's expected result lies between these."""


class Deed(NamedTuple):
    kind: str
    ply: int
    is_open: bool
    captures: bool


def _kind(game: Belife, move: str) -> str:
    if move == PASS or "@" in move:
        return PASS if move == PASS else "hire" if move.startswith("H") else "place"
    pieces = {piece["cell"] for piece in game.view()["pieces"]}
    target = next(g["target"] for g in game.view()["gestures"] if g["move"] == move)
    return "swap" if target in pieces else "move"


def play(game: Belife, network: Network, nodes: int, seed: int) -> list[Deed]:
    searchers, deeds = {player: BelifeSearcher(16) for player in game.players}, []
    while not game.over:
        mover, own_seed = game.turn, 2 * seed + game.players.index(game.turn)
        job = Job(game.copy(), Limit(nodes=nodes), Signal(), seed=own_seed, network=network)
        decision = searchers[mover].search(job._replace(may_resign=False))
        move, info = decision.move, decision.info
        kind, taken = _kind(game, move), game.captures()[mover]
        game.play(move)
        is_open = _OPEN[0] < (info.lines[0].winrate or 0) < _OPEN[1]
        deeds.append(Deed(kind, len(game.history), is_open, game.captures()[mover] > taken))
    return deeds


def _median(values: list[float]) -> str:
    """With its 95% interval, from the order statistics."""
    ranked, middle, reach = sorted(values), (len(values) - 1) / 2, Z95 * sqrt(len(values)) / 2
    low, high = max(floor(middle - reach), 0), min(ceil(middle + reach), len(values) - 1)
    return f"{statistics.median(values):g} (from {ranked[low]:g} to {ranked[high]:g})"


def _first_cell(game: Belife) -> str:
    """As lines from the two nearest edges, which mirror images share."""
    cell = game.moves[0].partition("@")[2] or "a1"
    place = "abcdefghjklmnopqrst".index(cell[0]), int(cell[1:]) - 1
    return "-".join(map(str, sorted(1 + min(at, game.size - 1 - at) for at in place)))


@click.command(help=__doc__)
@click.option("--size", default=9, show_default=True)
@click.option("--komi", default=7.5, show_default=True)
@click.option("--nodes", default=100, show_default=True, help="Evaluations a move.")
@click.option("--games", default=200, show_default=True, type=click.IntRange(2))
def main(size: int, komi: float, nodes: int, games: int) -> None:
    network = read_network(BelifeSearcher.shipped.path)
    played = [Belife({"size": size, "komi": komi}) for _ in range(games)]
    deeds = [deed for seed, game in enumerate(played) for deed in play(game, network, nodes, seed)]
    leads = [game.score()["black"] - game.score()["white"] + komi for game in played]
    share = statistics.mean((lead > komi) + (lead == komi) / 2 for lead in leads)
    click.echo(f"{len({tuple(game.moves) for game in played})} different games of {games}")
    click.echo(f"Black scores {share:.1%} ± {Z95 * sqrt(share * (1 - share) / games):.1%}")
    click.echo(f"Black's median lead before komi: {_median(leads)}")
    click.echo(f"First cells: {Counter(map(_first_cell, played)).most_common()}")
    click.echo(f"First kinds: {Counter(game.moves[0][0] for game in played).most_common()}")
    click.echo(f"Enterprises at the end: {_median([len(game.enterprises()) for game in played])}")
    for kind in ("place", "move", "swap", "hire", PASS):
        own = [deed for deed in deeds if deed.kind == kind]
        early = [deed for deed in own if deed.is_open]
        words = f"{kind}: {len(own) / games:.2f} a game, {len(early) / games:.2f} while it is open"
        if early:
            words += f"; those at a median ply of {statistics.median(d.ply for d in early):g}"
            words += f", and {statistics.mean(deed.captures for deed in early):.0%} capture"
        click.echo(words)


if __name__ == "__main__":
    main()
