"""People at an arena, by its commands."""

import json
import urllib.error

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.server.arena.rig import MATE, PASSWORD, begin, play, until
from turnwire.protocol.errors import TurnwireError
from turnwire.protocol.table.arena import ARENA


@pytest.fixture
def two(shared):
    return shared.guest(), shared.guest()


def test_a_rated_game_is_watched_kept_and_rated(shared):
    ann, bob, watcher = shared.person("Ann"), shared.person("Bob"), shared.stranger()
    game = begin(ann, bob, ladder="chess", rated=True)
    assert game in [one["id"] for one in watcher.ask("lobby")["games"]]
    assert watcher.ask("watch", game)["you"] is None
    play(game, (ann, bob), MATE)
    end = watcher.hear("game", phase="over")
    assert (end["result"]["winner"], end["last"]["move"]) == ("black", "d8h4")
    assert end["changes"] == pytest.approx({"white": -162.2, "black": 162.2}, abs=0.1)
    [row] = shared.get("players?name=BOB")
    assert (row["name"], row["games"], row["provisional"], row["bot"]) == ("Bob", 1, True, False)
    assert shared.get("players/ann")["ratings"][0]["history"] == [1337.8]
    assert [one["id"] for one in shared.get("games?player=ann")] == [game]
    assert "2. g4" in shared.get(f"games/{game}.pgn")
    assert shared.get(f"games/{game}")["moves"] == MATE

    again = ann.ask("seek", rematch=game)
    assert bob.hear("challenge")["id"] == again == bob.ask("seek", rematch=game)
    assert (ann.ask("watch", again)["you"], ann.ask("watch", again)["rated"]) == ("black", True)


def test_only_a_seats_holder_moves_and_only_once(shared, two):
    white, black = two
    game = begin(white, black)
    assert shared.stranger().refusal("play", game, 1, "e2e4").startswith("unauthorized")
    assert shared.guest().refusal("play", game, 1, "e2e4").startswith("forbidden")
    assert "white's turn" in black.refusal("play", game, 1, "e2e4")
    play(game, two, ["g1f3", "g8f6", "f3g1", "f6g8"])
    assert "the next is 5" in white.refusal("play", game, 1, "g1f3")
    shared.guest(white.key).ask("play", game, 5, "e2e4")  # a second tab
    assert black.state(game)["plies"] == 5


def test_offers_need_consent(two):
    white, black = two
    game = begin(white, black)
    play(game, two, MATE[:3])
    assert "has begun" in white.refusal("act", game, "abort")
    white.ask("act", game, "offer-take-back")
    assert white.refusal("act", game, "accept-take-back").startswith("not-found")
    black.ask("act", game, "accept-take-back")
    assert white.state(game)["plies"] == 2
    white.ask("act", game, "offer-draw")
    black.ask("act", game, "decline-draw")
    assert black.refusal("act", game, "accept-draw").startswith("not-found")
    black.ask("act", game, "offer-draw")
    white.ask("act", game, "accept-draw")
    assert black.hear("game", phase="over")["result"]["reason"] == "agreement"
    assert white.refusal("play", game, 3, "e2e4").startswith("game-over")


def test_an_aborted_game_is_in_no_list(shared, two):
    game = begin(*two)
    two[1].ask("act", game, "abort")
    assert two[0].state(game)["result"]["reason"] == "aborted"
    assert game not in [one["id"] for one in shared.get("games")]


def test_a_flag_falls_with_nobody_asking(two):
    begin(*two, ruleset="chess", time="0.2")
    assert two[1].hear("game", phase="over")["result"]["reason"] == "time"


def test_a_leaver_can_be_claimed_against_but_not_in_a_game_of_days(two):
    white, black = two
    games = begin(white, black, ruleset="chess", days=2), begin(white, black)
    for game in games:
        play(game, two, MATE[:2])
    assert black.refusal("act", games[1], "claim").startswith("forbidden")
    white.socket.close()
    black.hear("game", away=["white"])
    until(lambda: black.state(games[1])["claims"] == {"black": 0})
    assert black.refusal("act", games[0], "claim").startswith("forbidden")
    assert black.state(games[0])["clocks"]["black"]["face"] == 2 * 86400
    black.ask("act", games[1], "claim")
    assert black.state(games[1])["result"] == {
        "winner": "black",
        "reason": "abandoned",
        "margin": None,
    }


def test_dead_stones_are_marked_by_both(two):
    black, white = two
    game = begin(black, white, "black", ruleset="go size=5 komi=0.5")
    play(game, two, ["C3", "A1", "pass", "pass"])
    seen = white.hear("game", phase="marking")["dead"]
    black.ask("mark", game, "A1")
    assert "have changed" in white.refusal("act", game, "agree", dead=seen)
    marked = white.state(game)["dead"]
    for caller in two:
        caller.ask("act", game, "agree", dead=marked)
    assert white.ask("watch", game)["state"]["dead"] == marked != seen


def test_a_game_by_link_is_listed_to_its_players_alone(shared):
    fay, friend, other = shared.person("Fay"), shared.guest(), shared.person("Gus")
    game = begin(fay, friend, ladder="chess", link=True)
    play(game, (fay, friend), MATE[:2])
    assert game not in json.dumps(other.ask("lobby"))
    play(game, (fay, friend), MATE[2:], after=2)
    rematch = fay.ask("seek", rematch=game)
    paths = "games", "games?ladder=chess", "games?player=fay", "games?player=Fay&ladder=chess"
    seen = [shared.get(path) for path in (*paths, "players/Fay")]
    for caller in (other, shared.guest(), shared.stranger()):
        seen += [caller.ask("games", player="Fay"), caller.ask("games"), caller.ask("lobby")]
    assert game not in json.dumps(seen) and rematch not in json.dumps(seen)
    assert other.refusal("games", player="Fay", viewer="fay").startswith("bad-argument")
    for caller in (fay, friend):
        assert [one["id"] for one in caller.ask("games", player="Fay")] == [game]


def test_a_link_is_in_no_list_and_a_challenge_is_for_one(shared, two):
    maker, other = two
    link = maker.ask("seek", ruleset="belife", link=True)
    assert link not in json.dumps(other.ask("lobby"))
    assert other.ask("watch", link)["mine"] is False
    assert other.refusal("cancel", link).startswith("forbidden")
    assert "your own" in maker.refusal("accept", link)
    cyd = shared.person("Cyd")
    challenge = maker.ask("seek", ladder="chess", to="cyd")
    assert "someone else" in other.refusal("accept", challenge)
    cyd.ask("cancel", challenge)
    assert maker.hear("cancelled")["cause"] == "it was declined"


@pytest.mark.parametrize(
    ("terms", "cause"),
    [
        ({"ladder": "chess", "rated": True}, "log in"),
        ({"ladder": "draughts"}, "ladders: chess"),
        ({"ladder": "chess", "time": "5"}, "its own"),
        ({"ruleset": "five-elements"}, "two players"),
        ({"ruleset": "mine.py"}, "no ruleset"),
        ({"ruleset": "chess", "time": "soon"}, "BASE"),
        ({"ruleset": "chess", "days": 31}, "at most 30"),
        ({"ruleset": "chess", "to": "nobody"}, "not here"),
    ],
)
def test_a_bad_seek_is_refused(shared, terms, cause):
    assert cause in shared.guest().refusal("seek", **terms)


def test_names_and_passwords(shared):
    dee, other = shared.person("Dee"), shared.stranger()
    assert "is taken" in other.refusal("login", "DEE", PASSWORD, new=True)
    assert "a name is" in other.refusal("login", "Dеe", PASSWORD, new=True)  # Cyrillic
    assert "may begin" in other.refusal("login", "Guest-1234", PASSWORD, new=True)
    assert "from 8" in other.refusal("login", "Eve", "short", new=True)
    assert "not a bot's" in other.refusal("login", "Dee", PASSWORD, bot=True)
    assert other.refusal("login", "Dee", "wrong").startswith("unauthorized")
    assert other.ask("login", "dee", PASSWORD)["name"] == "Dee"
    stored = b"".join(path.read_bytes() for path in shared.folder.glob("arena.db*"))
    assert PASSWORD.encode() not in stored and dee.key.encode() not in stored
    dee.ask("logout", dee.key)
    assert other.refusal("resume", dee.key).startswith("unauthorized")


def test_quotas(arena):
    limits = "wrong-passwords = 2\nsign-ups = 1\nopen-seeks = 1\ngames = 1\nper-address = 2"
    arena.open("--no-house", settings=f"[arena.limits]\n{limits}")
    ann, other = arena.person("Ann"), arena.guest()
    assert "too many sign-ups" in other.refusal("login", "Bob", PASSWORD, new=True)
    codes = [other.refusal("login", "Ann", "guess").split(":")[0] for _ in range(3)]
    assert codes == ["unauthorized", "unauthorized", "limit"]
    seek = ann.ask("seek", ladder="belife")
    assert "too many seeks" in ann.refusal("seek", ladder="belife")
    other.ask("accept", seek)
    assert "1 games at once" in ann.refusal("seek", ladder="belife")
    assert "one address" in arena.guest().refusal("seek", ladder="belife")


@pytest.mark.parametrize(
    ("path", "status"),
    [("games?limit=501", 400), ("games?before=x", 400), ("players?sort=1", 400), ("games/0", 404)],
)
def test_a_bad_request_is_refused(shared, path, status):
    with pytest.raises(urllib.error.HTTPError) as refusal:
        shared.get(path)
    with refusal.value as response:
        assert (response.code, "message" in json.load(response)) == (status, True)


def test_games_are_paged(shared, two):
    for _ in range(3):
        two[0].ask("act", begin(*two), "resign")
    first = shared.get("games?limit=2")
    rest = shared.get(f"games?before={first[-1]['number']}")
    assert len(first) == 2 and rest and first + rest == shared.get("games")


def test_games_of_different_formats_are_exported_in_one(shared, two):
    for ruleset in ("chess", "go size=5"):
        two[0].ask("act", begin(*two, ruleset=ruleset), "resign")
    *_, chess, go = map(json.loads, shared.run("export", "arena.db").stdout.splitlines())
    assert (chess["ruleset"][:5], go["ruleset"][:2], go["reason"]) == ("chess", "go", "resign")


def test_serve_has_games_by_link_and_no_accounts(arena):
    arena.open(command="serve")
    two = arena.guest(), arena.guest()
    assert two[0].refusal("login", "Ann", PASSWORD, new=True).startswith("unsupported")
    game = begin(*two, ruleset="chess", link=True)
    play(game, two, MATE)
    assert two[0].ask("watch", game)["moves"] == MATE
    assert [path.name for path in arena.folder.iterdir()] == ["log"]


def test_no_input_is_an_internal_error(shared, two):
    game = begin(*two, "black", ruleset="go size=5")
    words = st.sampled_from(
        [game, "chess", "1", "C3", "pass", "", "\0", "ø", "agree", "offer-draw"]
    )
    values = words | st.integers(-1, 2**62) | st.floats() | st.booleans() | st.lists(words)
    commands = [one for one in ARENA if one.name[6:] not in ("listen", "login", "logout", "resume")]

    @settings(max_examples=300, deadline=None)
    @given(st.sampled_from(commands), st.lists(words | values, max_size=3), st.data())
    def check(command, plain, data):
        keys = [word[1:].partition("=")[0] for word in command.usage.split() if "=" in word]
        named = (
            data.draw(st.dictionaries(st.sampled_from(keys), values, max_size=2)) if keys else {}
        )
        try:
            two[0].ask(command.name[6:], *plain, **named)
        except TurnwireError as error:
            assert error.code != "internal"

    check()
