"""How seeks meet and lapse, and what a guest keeps on becoming an account."""

import pytest

from tests.server.arena.rig import CHESS, MATE, PASSWORD, begin, play

GO = {"ruleset": "go"}
POSTAL = {"ruleset": "chess", "days": 3}
RATED_IF_POSSIBLE = {"rated": True, "or-unrated": True}


def open_seeks(caller):
    return [seek["id"] for seek in caller.ask("mine")["seeks"]]


def test_seeks_on_the_same_terms_meet(shared):
    ann, bob = shared.guest(), shared.guest()
    game = ann.ask("seek", ruleset="chess", time="61")
    assert bob.ask("seek", ruleset="chess", time="61", colour="black") == game
    assert ann.hear("began")["id"] == game
    assert [caller.ask("watch", game)["you"] for caller in (ann, bob)] == ["white", "black"]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"time": "62"}, {"time": "63"}),
        ({"time": "64", "colour": "white"}, {"time": "64", "colour": "white"}),
        ({"time": "65", "link": True}, {"time": "65", "link": True}),
        ({"time": "66"}, {"time": "66", "link": True}),
    ],
)
def test_other_seeks_do_not(shared, first, second):
    seeks = {shared.guest().ask("seek", ruleset="chess", **terms) for terms in (first, second)}
    assert len(seeks) == 2


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("kind", ["guest", "unrated", "rated", "either"])
def test_a_seek_that_is_rated_if_possible_meets_any_other(shared, kind, order):
    other = shared.guest() if kind == "guest" else shared.person(f"{kind}{order}")
    terms = {"rated": {"rated": True}, "either": RATED_IF_POSSIBLE}.get(kind, {})
    seeks = [(shared.person(f"with-{kind}{order}"), RATED_IF_POSSIBLE), (other, terms)][::order]
    [game] = {caller.ask("seek", ladder="chess", **terms) for caller, terms in seeks}
    assert other.ask("watch", game)["rated"] == (kind in ("rated", "either"))


def test_a_guest_takes_a_stored_seek_only_if_it_may_be_unrated(arena):
    ann = arena.open(*CHESS).person("Ann")
    terms = {"ladder": "chess", "link": True}
    assert "goes with rated" in ann.refusal("seek", **terms, **{"or-unrated": True})
    strict = ann.ask("seek", **terms, rated=True)
    either = ann.ask("seek", **terms, **RATED_IF_POSSIBLE)
    arena.kill_and_open()
    guest = arena.guest()
    assert "log in" in guest.refusal("accept", strict)
    assert [one.ask("watch", either)["rated"] for one in (guest, arena.person("Bob"))] == [0, 1]
    guest.ask("accept", either)
    assert not arena.get(f"games/{either}")["rated"]


def test_two_who_challenge_each_other_meet(shared):
    ann, bob, cyd = map(shared.person, ("Ann", "Bob", "Cyd"))
    game = ann.ask("seek", ladder="chess", to="bob")
    assert cyd.ask("seek", ladder="chess", to="ann") != game
    assert bob.ask("seek", ladder="chess", to="ann") == game


def test_a_seek_meets_only_once_its_maker_is_back(arena):
    arena.open(*CHESS)
    ann, bob = arena.guest(), arena.guest()
    game = ann.ask("seek", ladder="chess")
    ann.ask("logout", ann.key)
    assert bob.ask("seek", ladder="chess") != game
    ann.ask("resume", ann.key)
    assert bob.hear("began")["id"] == game
    assert open_seeks(bob) == []


def test_a_live_game_withdraws_both_players_other_live_seeks(shared):
    ann, bob = shared.guest(), shared.guest()
    kept = [ann.ask("seek", **POSTAL), ann.ask("seek", ruleset="go", time="60", link=True)]
    lost = [one.ask("seek", ruleset="go", time=time) for one, time in ((ann, "67"), (bob, "68"))]
    begin(bob, ann, ruleset="chess", days=2)
    assert open_seeks(ann) + open_seeks(bob) == kept + lost
    begin(ann, bob)
    assert open_seeks(ann) + open_seeks(bob) == kept
    assert "another game" in bob.hear("cancelled", id=lost[1])["cause"]


@pytest.mark.parametrize("leaver", [0, 1])
@pytest.mark.parametrize("clock", [{"time": "60"}, {}])
def test_a_challenge_lapses_when_either_side_leaves(shared, leaver, clock):
    names = [f"{side}{leaver}{len(clock)}" for side in ("maker", "taker")]
    two = list(map(shared.person, names))
    postal, live = (two[0].ask("seek", to=names[1], **terms) for terms in (POSTAL, clock | GO))
    two.pop(leaver).socket.close()
    assert two[0].hear("cancelled", id=live)["cause"] == f"{names[leaver]} has left"
    assert open_seeks(two[0]) == [postal]


def test_a_guest_who_signs_up_keeps_games_and_links_for_good(arena):
    arena.open(*CHESS)
    two = guest, friend = arena.guest(), arena.guest()
    play(finished := begin(*two), two, MATE)
    play(live := begin(*two), two, MATE[:2])
    link, rematch = guest.ask("seek", link=True, **GO), friend.ask("seek", rematch=finished)
    login = guest.ask("login", "Ann", PASSWORD, new=True)
    assert login["games"] == 1
    friend.hear("players", id=live)
    assert friend.state(live)["away"] == []
    assert open_seeks(guest) == [link, rematch]

    arena.kill_and_open()
    two = ann, _ = arena.guest(login["key"]), arena.guest(friend.key)
    assert open_seeks(ann) == [link]
    assert arena.guest(guest.key).ask("watch", live)["you"] is None
    play(live, two, MATE[2:], after=2)
    assert [game["id"] for game in arena.get("games?player=ann")] == [live, finished]
    assert ann.ask("player", "Ann")["games"] == 2
    for game in (live, finished):
        assert ann.ask("watch", game)["you"] == "white"
        assert '[White "Ann"]' in arena.get(f"games/{game}.pgn")


def test_nobody_gets_both_seats_by_logging_in(shared):
    dee, guest = shared.person("Dee"), shared.guest()
    play(finished := begin(dee, guest), (dee, guest), MATE)
    live, challenge = begin(dee, guest), guest.ask("seek", to="Dee", **GO)
    guest.ask("login", "Dee", PASSWORD)
    dee.hear("cancelled", id=challenge)
    again = shared.guest(guest.key)
    for game in (live, finished):
        assert [one.ask("watch", game)["you"] for one in (guest, again)] == ["white", "black"]


def test_a_player_who_looks_elsewhere_is_told_once_of_a_turn(shared):
    ann, bob = shared.guest(), shared.guest()
    game = begin(ann, bob)
    bob.ask("watch")
    assert [one["yours"] for one in bob.ask("mine")["games"]] == [False]
    play(game, (ann, bob), MATE[:3])
    bob.hear("mine")
    assert [one["yours"] for one in bob.ask("mine")["games"]] == [True]
    assert {"event": "mine"} not in bob.events


def test_a_finished_game_keeps_its_clocks(shared):
    ann, bob = shared.guest(), shared.guest()
    game = begin(ann, bob, ruleset="chess", time="0.2")
    for state in (bob.hear("game", phase="over"), shared.get(f"games/{game}")["state"]):
        faces = {colour: clock["face"] for colour, clock in state["clocks"].items()}
        assert faces == {"white": 0, "black": 0.2}


def test_a_ladder_is_found_in_any_letter_case(shared):
    two = shared.person("Eve"), shared.person("Fay")
    play(game := begin(*two, ladder="Chess", rated=True), two, MATE)
    assert "Eve" in [row["name"] for row in shared.get("players?ladder=CHESS")]
    for query in ("ladder=Chess", "ladder=Chess&player=eve"):
        assert shared.get(f"games?{query}")[0]["id"] == game
