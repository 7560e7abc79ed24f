"""The declaration of a win, by every way that a player can make one."""

import json
import subprocess

import pytest

from tests.scripted_engines import beginner
from tests.support import TURNWIRE
from turnwire.engine import Control, Limit, open_engine
from turnwire.engine.contest.contest import Contest
from turnwire.engine.contest.summary import summary
from turnwire.engine.contest.terms import Terms
from turnwire.engine.players.checks import checked_move
from turnwire.engine.rules.registry import new_game
from turnwire.protocol.errors import TurnwireError

SENTE = "4K4/+R+B+P+P+P+P+P+P+P/+R+B7/9/9/9/9/9/4k4"
GOTE = "4K4/9/9/9/9/9/+r+b7/+r+b+p+p+p+p+p+p+p/4k4"


def declared(position):
    contest = Contest(new_game("shogi", position=position), Terms({}))
    is_offered = summary(contest, 0.0).get("declarable", False)
    assert contest.play(contest.turn, "win", 0.0) is None and not contest.plies
    assert is_offered == (contest.outcome.reason == "declaration")
    return contest.outcome


def test_sente_needs_28_points_and_gote_27():
    assert declared(f"{SENTE}[GGSS] w 0 1") == ("white", "declaration")
    assert declared(f"{SENTE} b G 1") == ("white", "declaration")
    assert declared(f"{GOTE} w - 2") == ("black", "declaration")


@pytest.mark.parametrize(
    ("position", "objection"),
    [
        (f"{SENTE} b 4g 1", "27 points, of 28"),
        ("9/+R+B+P+P+P+P+P+P+P/+R+B7/4K4/9/9/9/9/4k4 b 4G 1", "the king has not entered"),
        ("4K4/+R+B+P+P+P+P+P2/+R+B7/7+P+P/9/9/9/9/4k4 b 4G 1", "9 pieces"),
        ("3gK4/+R+B+P+P+P+P+P+P+P/+R+B7/9/9/9/9/9/4k4 b 3G 1", "in check"),
    ],
)
def test_a_false_claim_loses(position, objection):
    assert declared(position) == ("black", "illegal")
    with pytest.raises(TurnwireError, match=f"it declared a win, but .*{objection}") as caught:
        checked_move("it", new_game("shogi", position=position), "win")
    assert caught.value.code == "engine-illegal"


@pytest.mark.parametrize(("ruleset", "player"), [("minishogi", "white"), ("shogi", "black")])
def test_a_claim_in_another_game_or_out_of_turn_is_refused(ruleset, player):
    contest = Contest(new_game(ruleset), Terms({}))
    with pytest.raises(TurnwireError, match="win is illegal"):
        contest.play(player, "win", 0.0)
    assert contest.outcome is None


def test_a_served_engine_declares_to_a_gui_and_plays_nothing():
    def answer(lines):
        return subprocess.check_output([TURNWIRE, "engine"], input=lines, encoding="utf-8")

    assert "bestmove win" in answer(f"usi\nposition sfen {SENTE} b G 1\ngo nodes 1\nisready\n")
    said = answer(f"set-ruleset shogi\nset-position {SENTE} b G 1\ngenmove nodes=1\nposition\n")
    assert "= win" in said and f"{SENTE}[G] w" in said


@pytest.mark.parametrize(("hand", "is_offered"), [("G", True), ("-", False)])
async def test_a_simple_bot_is_offered_only_a_true_claim(hand, is_offered):
    game = new_game("shogi", position=f"{SENTE} b {hand} 1")
    async with await open_engine(beginner("echoes")) as engine:
        await engine.new_game(game)
        decision = await engine.think(game, Limit(60), Control())
    assert decision.move == ("win" if is_offered else game.legal()[0])


def test_a_declaration_wins_a_game_of_a_match(tmp_path):
    (tmp_path / "book.epd").write_text(f"{SENTE} b G 1\n")
    (tmp_path / "bot.py").write_text("def claim(game, limit):\n    return 'win'\n")
    words = "python:bot:claim builtin --ruleset shogi --nodes 1 --games 2 --openings book.epd"
    subprocess.run([TURNWIRE, "match", *words.split(), "--out", "x.db"], cwd=tmp_path, check=True)
    export = [TURNWIRE, "export", tmp_path / "x.db", "--format", "jsonl"]
    games = map(json.loads, subprocess.check_output(export).splitlines())
    assert [(game["winner"], game["reason"]) for game in games] == [("white", "declaration")] * 2
