"""The network that comes with Belife, as `builtin` uses it."""

import pytest

from turnwire.engine import Control, Limit, new_game, open_engine
from turnwire.engine.games.belife.searcher import BelifeSearcher


async def think(game, nodes=50, lines=1, **options):
    async with await open_engine("builtin", {"resign": False, **options}) as engine:
        return await engine.think(game, Limit(nodes=nodes, lines=lines), Control())


@pytest.mark.parametrize(
    ("size", "options", "used"),
    [
        (9, {}, True),
        (13, {}, True),
        (7, {}, False),
        (9, {"network": "none"}, False),
        (9, {"skill": 10}, False),
    ],
)
async def test_auto_uses_it_only_where_it_was_measured(size, options, used):
    _, info = await think(new_game(f"belife size={size}"), **options)
    assert (info.lines[0].prior is not None) == used


def test_it_is_small():
    assert BelifeSearcher.network.path.stat().st_size < 2 * 2**20


async def test_it_beats_as_many_playouts():
    game = new_game("belife komi=20.5")
    while not game.over:
        network = "auto" if game.turn == "black" else "none"
        game.play((await think(game, 30, network=network)).move)
    assert game.outcome().winner == "black"


async def test_it_does_not_put_off_a_loss_by_swapping():
    game = new_game("belife komi=200", position="9/9/9/9/9/9/9/9/CWEMG4 w")
    for move in ("pass", "a1b1", "pass", "b1d1", "pass"):
        game.play(move)
    _, info = await think(game, 2000, lines=64)
    tried = {line.moves[0] for line in info.lines}
    assert "d1e1" in game.legal() and BelifeSearcher(1).stalls(game, "d1e1")
    assert tried and all(move == "pass" or "@" in move for move in tried)
