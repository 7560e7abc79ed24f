import pytest

from tests.support import TURNWIRE, sampled_rulesets
from turnwire.engine import Control, Limit, new_game, open_engine
from turnwire.engine.rules.registry import find_ruleset

SAMPLE = [name for name in sampled_rulesets() if not name.startswith("fairy:")]
SAMPLE += ["spiel:tic_tac_toe", "fairy:clobber"]  # whose games are short
TWO_PLAYERS = [ruleset for ruleset in map(find_ruleset, SAMPLE) if len(ruleset.players) == 2]


def small(ruleset):
    sizes = {"size": 7, "board_size": 3}
    return ruleset.new_game({o.name: sizes[o.name] for o in ruleset.options if o.name in sizes})


async def query(gui, question):
    return (await gui.ask("response", f"query {question}"))[-1].split()[1]


@pytest.mark.parametrize("ruleset", TWO_PLAYERS, ids=lambda ruleset: ruleset.name)
async def test_a_manager_that_knows_no_rules_plays_a_whole_game(connect, ruleset):
    game = small(ruleset)
    gui = connect(ruleset=game.ruleset)
    await gui.ask("readyok", "ugi", "uginewgame", "isready")
    while await query(gui, "gameover") == "false":
        assert await query(gui, "p1turn") == str(game.turn == game.players[0]).lower()
        assert await query(gui, "result") == "none"
        lines = await gui.ask("bestmove", "go nodes 100 p1time 9000 p2time 9000 p1inc 0 p2inc 0")
        game.play(lines[-1].split()[1])
        gui.send(f"position startpos moves {' '.join(game.moves)}")
    results = {game.players[0]: "p1win", game.players[1]: "p2win", None: "draw"}
    assert await query(gui, "result") == results[game.outcome().winner]


async def test_our_engine_is_told_each_ruleset_and_position():
    async with await open_engine(f"ugi:{TURNWIRE} engine") as engine:
        for ruleset in TWO_PLAYERS:
            opening = small(ruleset)
            opening.play(opening.legal()[0])
            game = ruleset.new_game(opening.settings, opening.position())
            for _ in range(3):
                game.play((await engine.think(game, Limit(nodes=50), Control())).move)
        game = new_game("go size=5")
        game.play("C3", "white")
        game.play("C4", "white")
        assert (await engine.think(game, Limit(nodes=50), Control())).move in game.legal()


@pytest.mark.parametrize(
    ("command", "cause"),
    [("query weather", "p1turn"), ("setoption name Ruleset value five-elements", "two players")],
)
async def test_bad_input_is_named(connect, command, cause):
    assert cause in (await connect().ask("info string", "ugi", command))[-1]


async def test_bestmove_is_two_words_as_cute_games_demands(connect):
    gui = connect()
    await gui.ask("readyok", "ugi", "isready", "uginewgame", "position startpos")
    *_, info, best = await gui.ask("bestmove", "go depth 4")
    first, _reply, *_ = info.split(" pv ")[1].split()
    assert best == f"bestmove {first}"
