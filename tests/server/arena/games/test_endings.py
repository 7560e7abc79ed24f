"""Which games count: those that end without being played out, and those that are unrated."""

import json

from tests.server.arena.rig import MATE, begin, play, until

RATED = {"ladder": "chess", "rated": True}


def ending(caller, game):
    state = until(lambda: (now := caller.state(game))["phase"] == "over" and now)
    return state["result"]["winner"], state["result"]["reason"], state["changes"]


def test_a_rated_game_that_is_resigned_before_it_begins_is_aborted(shared):
    two = shared.person("Abe"), shared.person("Bea")
    for moves in ([], ["e2e4"]):
        play(game := begin(*two, **RATED), two, moves)
        two[1].ask("act", game, "resign")
        assert ending(two[0], game) == (None, "aborted", {})
    assert shared.get("players?name=Abe") == []


def test_a_link_that_is_accepted_while_its_maker_is_away_costs_no_rating(arena):
    settings = "[arena]\nhouse = false\nabsence = 0.2\n[arena.ladders.chess]\ntime = '0.5'"
    arena.open(settings=settings)
    maker, taker = arena.person("Ann"), arena.person("Bob")
    game = maker.ask("seek", link=True, colour="white", **RATED)
    maker.socket.close()
    until(lambda: [card["name"] for card in taker.ask("lobby")["here"]] == ["Bob"])
    taker.ask("accept", game)
    assert ending(taker, game) == (None, "aborted", {})


def test_a_game_that_both_leave_without_a_move_lapses(shared):
    two = shared.guest(), shared.guest()
    unplayed, played = (begin(*two, ruleset="chess", link=True) for _ in range(2))
    play(played, two, ["e2e4"])
    for caller in two:
        caller.socket.close()
    watcher = shared.stranger()
    assert ending(watcher, unplayed) == (None, "aborted", {})
    assert watcher.state(played)["phase"] == "playing"


def test_a_count_stands_when_its_winner_has_agreed_and_left(shared):
    two = black, white = shared.guest(), shared.guest()
    game = begin(black, white, "black", ruleset="go size=9", time="600")
    play(game, two, ["E5", "pass", "pass"])
    black.ask("act", game, "agree")
    black.socket.close()
    until(lambda: white.state(game)["claims"] == {"white": 0})
    white.ask("mark", game, "E5")
    assert "has left" in white.refusal("act", game, "play-on")
    white.ask("act", game, "claim")
    assert ending(white, game)[:2] == ("black", "score")


def test_a_report_rates_only_rated_games_and_each_ladder_by_itself(arena):
    ladders = "[arena.ladders.quick]\nruleset = 'chess'\n[arena.ladders.slow]\nruleset = 'chess'"
    arena.open("--no-house", settings=ladders)
    ann, bob = arena.person("Ann"), arena.person("Bob")
    for two, terms in [
        ((ann, bob), {"ladder": "quick", "rated": True}),
        ((ann, bob), {"ladder": "quick", "rated": True}),
        ((bob, ann), {"ladder": "slow", "rated": True}),
        ((bob, ann), {"ladder": "quick"}),
        ((bob, ann), {"ruleset": "chess", "link": True}),
    ]:
        play(begin(*two, **terms), two, MATE)
    table = json.loads(arena.run("report", "arena.db", "--json").stdout)["table"]
    assert sorted((row["ladder"], row["name"], row["wins"], row["games"]) for row in table) == [
        *(("quick", "Ann", 0, 2), ("quick", "Bob", 2, 2)),
        *(("slow", "Ann", 1, 1), ("slow", "Bob", 0, 1)),
    ]
    text = arena.run("report", "arena.db", "--anchor", "ann=1500").stdout
    assert "Ratings on quick" in text and "Ratings on slow" in text
    assert "not played for rating: 2 games" in text
