"""The networks that come with Belife and Go, as `builtin` uses them."""

import pytest

from tests.engine.games.go.test_go import FINISHED
from turnwire.engine import Control, Limit, new_game, open_engine
from turnwire.engine.games.belife.searcher import BelifeSearcher
from turnwire.engine.games.go.searcher import GoSearcher


async def think(game, nodes=50, lines=1, cleanup=False, **options):
    async with await open_engine("builtin", {"resign": False, **options}) as engine:
        return await engine.think(game, Limit(nodes=nodes, lines=lines, cleanup=cleanup), Control())


@pytest.mark.parametrize(
    ("ruleset", "options", "used"),
    [
        ("belife size=9", {}, True),
        ("belife size=13", {}, True),
        ("belife size=7", {}, False),
        ("belife size=9", {"network": "none"}, False),
        ("belife size=9", {"skill": 10}, False),
        ("go size=9", {}, True),
        ("go size=19", {}, False),
    ],
)
async def test_auto_uses_it_only_where_it_was_measured(ruleset, options, used):
    _, info = await think(new_game(ruleset), **options)
    assert (info.lines[0].prior is not None) == used


@pytest.mark.parametrize("searcher", [BelifeSearcher, GoSearcher])
def test_it_is_small(searcher):
    assert searcher.shipped.path.stat().st_size < 2 * 2**20


@pytest.mark.parametrize(
    "ruleset", ["belife komi=20.5", "go size=9 komi=12.5", "go size=9 komi=12.5 rules=japanese"]
)
async def test_it_beats_as_many_playouts(ruleset):
    game = new_game(ruleset)
    while not game.over:
        network = "auto" if game.turn == "black" else "none"
        game.play((await think(game, 30, network=network)).move)
    assert game.outcome().winner == "black"


@pytest.mark.parametrize(("rules", "cleanup"), [("chinese", True), ("tromp-taylor", False)])
async def test_it_captures_dead_stones_where_it_must(rules, cleanup):
    game = new_game(f"go size=9 rules={rules}", position=FINISHED.replace("1X1", "3"))
    while (move := (await think(game, 200, cleanup=cleanup)).move) != "pass":
        game.play(move)
        game.play("pass")
    assert "B7" not in game.stones()["white"]


async def test_it_does_not_put_off_a_loss_by_swapping():
    game = new_game("belife komi=200", position="9/9/9/9/9/9/9/9/CWEMG4 w")
    for move in ("pass", "a1b1", "pass", "b1d1", "pass"):
        game.play(move)
    _, info = await think(game, 2000, lines=64)
    tried = {line.moves[0] for line in info.lines}
    assert "d1e1" in game.legal() and BelifeSearcher(1).stalls(game, "d1e1")
    assert tried and all(move == "pass" or "@" in move for move in tried)
