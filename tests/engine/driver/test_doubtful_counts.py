"""A count that our judge is unsure of decides nothing while the engines can still play it out."""

import pytest

from tests.clients.tournament.helpers import Event, player
from tests.engine.contest.test_counting import CORNER, PLAIN, UNSETTLED
from tests.scripted_engines import scripted
from tests.server.arena.rig import ArenaProcess, until


def played(tmp_path, position, *players):
    (tmp_path / "book").write_text(position)
    event = Event(tmp_path / "event.db")
    event.run(*players, "--ruleset", "go size=9", "--openings", tmp_path / "book", "--games", 1)
    [game] = event.games
    assert game.result.reason == "score"
    return game


def gtp(moves, dead):
    return scripted("gtp", "--moves", moves, "--dead", ",".join(dead), "--ruleset", "go size=9")


def test_a_plain_count_needs_no_opinion(tmp_path):
    game = played(tmp_path, PLAIN, gtp("pass", ["A5"]), gtp("pass", ["A5"]))
    assert (game.moves, game.result.winner) == (["pass"] * 2, "black")


@pytest.mark.parametrize(("dead", "winner"), [(CORNER, "black"), ([], "white")])
def test_an_agreed_count_stands(tmp_path, dead, winner):
    game = played(tmp_path, UNSETTLED, gtp("pass", dead), gtp("pass", dead))
    assert (game.moves, game.result.winner, list(game.dead or dead)) == (["pass"] * 2, winner, dead)


@pytest.mark.parametrize(
    ("black", "white", "winner"),
    [("pass,B9,pass", "pass,pass", "black"), ("pass,pass,pass", "pass,B9,pass", "white")],
)
def test_engines_that_differ_play_on(tmp_path, black, white, winner):
    game = played(tmp_path, UNSETTLED, gtp(black, CORNER), gtp(white, []))
    assert "B9" in game.moves
    assert game.result.winner == winner


def test_a_plug_in_has_legal_moves_when_play_goes_on(tmp_path):
    scripts = "--player", 1, 'moves="pass B9 pass"', "--player", 2, 'moves="pass pass"'
    game = played(tmp_path, UNSETTLED, player("Puppet"), player("Puppet"), *scripts)
    assert (game.moves[2], game.result.winner) == ("B9", "black")


def test_a_person_and_a_bot_play_a_doubt_out(tmp_path):
    """The house bot builds the corner and passes. The person may then still kill it."""
    wall = "A7 B7 C7 D7 E7 E8 E9 " + " ".join(f"{column}5" for column in "ABCDEFGHJ")
    corner = "A8,B8,C8,D8,D9," + ",".join(f"{column}4" for column in "ABCDEFGHJ")
    bot = gtp(corner + ",pass" * 9, [])
    with ArenaProcess(tmp_path) as arena:
        arena.open("--ruleset", "go size=9", settings=f'[arena.house.h]\nengine = "{bot}"')
        ann = arena.person("Ann")
        game = ann.ask("seek", ladder="go-9", rated=True, to="h", colour="black")
        ann.hear("began")

        def move(vertex):
            state = until(lambda: (now := ann.state(game))["turn"] == "black" and now)
            ann.ask("play", game, state["plies"] + 1, vertex)

        for vertex in wall.split():
            move(vertex)
        move("pass")
        until(lambda: ann.state(game)["agreed"] == ["white"])
        ann.ask("act", game, "play-on")
        until(lambda: ann.state(game)["plies"] == 34)
        for vertex in ("B9", "pass"):
            move(vertex)
        state = until(lambda: (now := ann.state(game))["phase"] == "over" and now)
    assert (state["result"]["winner"], state["result"]["margin"]) == ("black", 1.5)
