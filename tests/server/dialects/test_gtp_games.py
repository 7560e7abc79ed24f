"""Othello and Hex in GTP, at both ends."""

import pytest

from tests.support import converse, program
from turnwire.engine import Control, Limit, new_game, open_engine
from turnwire.engine.players.foreign.spelling import write_gtp

PASS_IS_DUE = ["d3", "c3", "b3", "b2", "f5", "a3", "a1", "c1"]


async def test_a_program_that_leaves_passes_unsaid_plays_a_whole_game():
    game = new_game("spiel:othello")
    for move in PASS_IS_DUE:
        game.play(move)
    async with await open_engine(f"gtp:{program('gtp-rhino', 'grhino')} --level=1") as engine:
        while not game.over:
            game.play((await engine.think(game, Limit(), Control())).move)
    assert game.moves[len(PASS_IS_DUE)] == "pass"


@pytest.mark.parametrize("command", ["play w e3", "genmove w nodes=10"])
def test_a_gui_may_leave_a_pass_unsaid(command):
    moves = [f"play {'bw'[n % 2]} {move.upper()}" for n, move in enumerate(PASS_IS_DUE)]
    script = ["boardsize 9", "boardsize 8", *moves, "play w h8", "turn", command, "position"]
    nine, *fine, bad, turn, last, position = converse("\n".join(script), "--ruleset", "othello")
    assert (nine, bad, turn) == ("? unacceptable size", "? illegal move", "= black")
    assert all(reply.startswith("=") for reply in [*fine, last])
    assert position.split()[-2] == "pass"


def test_a_hex_gui_sets_the_size_and_swaps():
    script = "boardsize 3 3\nplay black a2\nplay white swap-pieces\nlegal\nboardsize 3 4"
    *_, legal, oblong = converse(script, "--ruleset", "hex swap=true")
    assert legal.split()[1:] == ["a1", "c1", "a2", "b2", "c2", "a3", "b3", "c3"]
    assert oblong == "? unacceptable size"
    assert write_gtp(new_game("hex"), "swap") == "swap-pieces"
