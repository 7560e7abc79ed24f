"""Nothing is lost: to a kill, a full disk, the operator's commands or a later version."""

import json
import random
import shutil
import sqlite3
import time
from contextlib import closing

import pytest

from tests.server.arena.bots.test_bots import ended
from tests.server.arena.rig import CHESS, MATE, PASSWORD, begin, play, until
from tests.support import SAMPLES, posix_only
from turnwire.protocol.errors import TurnwireError
from turnwire.server.arena import operator
from turnwire.server.arena.store import ratings
from turnwire.server.arena.store.arena_store import lock_arena


def test_games_go_on_after_a_kill_with_the_outage_charged_to_no_one(arena):
    arena.open(*CHESS)
    two = arena.person("Ann"), arena.person("Bob")
    game = begin(*two, ladder="chess", rated=True)
    play(game, two, ["e2e4"])
    two[0].ask("act", game, "offer-take-back")
    two[1].ask("act", game, "accept-take-back")
    play(game, two, MATE[:3])
    two[0].ask("act", game, "offer-draw")
    go = begin(*two, "black", ruleset="go size=5")
    began = time.monotonic()
    play(go, two, ["C3", "A1", "pass", "pass"])
    two[0].ask("mark", go, "A1")
    before, marks = two[0].state(game), two[0].state(go)["dead"]
    arena.process.kill()
    alive = time.monotonic() - began
    time.sleep(2)
    arena.kill_and_open()
    after = arena.stranger().state(game)
    assert (after["running"], after["offers"]) == (False, [["white", "draw"]])
    assert after["clocks"]["white"] == before["clocks"]["white"]
    assert after["used"] <= before["used"] + alive
    two = [arena.guest(caller.key) for caller in two]
    assert (two[0].state(go)["phase"], two[0].state(go)["dead"]) == ("marking", marks)
    until(lambda: two[0].state(game)["running"])
    play(game, two, MATE[3:], after=3)
    arena.kill_and_open()
    assert arena.get(f"games/{game}")["moves"] == MATE
    assert [row["games"] for row in arena.get("players")] == [1, 1]


def test_kills_at_random_moments_lose_and_double_nothing(arena):
    arena.open("--ruleset", "belife size=5", "--time", "600", "--no-house")
    bots, dice, seen = [arena.join(n, "--games", "20") for n in "ab"], random.Random(1), {}
    until(lambda: arena.get("games"))
    for _ in range(3):
        watcher = arena.stranger()
        until(lambda: watcher.ask("lobby")["games"] or bots[0].poll() is not None)  # noqa: B023
        time.sleep(dice.uniform(0, 0.1))
        for game in watcher.ask("lobby")["games"]:
            seen[game["id"]] = watcher.ask("watch", game["id"])["moves"]
        arena.kill_and_open()
    assert [ended(bot)[0] for bot in bots] == [0, 0]
    games = arena.get("games")
    assert len({game["id"] for game in games}) == len(games) == 20
    assert {game["reason"] for game in games} == {"score"}
    for game, moves in seen.items():
        assert arena.get(f"games/{game}")["moves"][: len(moves)] == moves
    for name in "ab":
        [standing] = arena.get(f"players/{name}")["ratings"]
        assert standing["games"] == len(standing["history"]) == 20


def test_a_full_disk_pauses_play_and_says_so(arena):
    resource = pytest.importorskip("resource")
    arena.open(*CHESS, "--log-level", "error")
    white, black = arena.guest(), arena.guest()
    game = begin(white, black)
    play(game, (white, black), MATE[:2])
    room = resource.prlimit(arena.process.pid, resource.RLIMIT_FSIZE, (4096, -1))
    white.send("play", game, 3, MATE[2], number=2)
    assert "paused" in black.hear("trouble")["trouble"]
    assert black.ask("watch", game)["moves"] == MATE[:2]
    assert "paused" in black.refusal("act", game, "resign")
    time.sleep(1)
    resource.prlimit(arena.process.pid, resource.RLIMIT_FSIZE, room)
    assert black.hear("game", plies=3, running=True)["used"] < 1
    black.ask("play", game, 4, MATE[3])
    assert arena.get(f"games/{game}")["moves"] == MATE


def test_the_operators_commands_reach_a_running_arena(arena):
    arena.open(*CHESS)
    two = ann, bob = arena.person("Ann"), arena.person("Bob")
    done, live, other = (begin(*two, ladder="chess", rated=True) for _ in range(3))
    play(done, two, MATE)
    arena.admin("backup", "copy.db")
    assert arena.run("admin", "backup", "copy.db").returncode != 0
    assert json.loads(arena.run("export", "copy.db", "--format", "jsonl").stdout)["moves"] == MATE

    for game in (done, done, live):
        arena.admin("void", game)
    until(lambda: ann.state(live)["phase"] == "over")
    assert [(row["rating"], row["games"]) for row in arena.get("players")] == [(1500, 0)] * 2
    assert [game["reason"] for game in arena.get("games")] == ["refused"] * 2

    password = arena.admin("reset-password", "ann")
    ann.hear("dismissed")
    assert ann.refusal("resume", ann.key).startswith("unauthorized")
    assert ann.refusal("login", "Ann", PASSWORD).startswith("unauthorized")
    ann.ask("login", "Ann", password)

    arena.admin("ban", "Bob")
    bob.hear("dismissed")
    assert "banned" in bob.refusal("resume", bob.key)
    until(lambda: ann.state(other)["phase"] == "over")
    assert [row["name"] for row in arena.get("players")] == ["Ann"]
    arena.admin("unban", "Bob")
    bob.ask("resume", bob.key)

    arena.admin("sign-up", "closed")
    assert "closed" in bob.refusal("login", "Cyd", PASSWORD, new=True)
    status, _, err = ended(arena.join("late"))
    assert status != 0 and "sign-up is closed" in err


def test_a_bot_is_sent_away_by_a_ban_or_by_its_double(arena):
    arena.open(*CHESS)
    watcher, first = arena.stranger(), arena.join("twin")
    until(lambda: watcher.ask("lobby")["here"])
    second = arena.join("twin")
    assert "another connection" in ended(first)[2]
    arena.admin("ban", "twin")
    status, _, err = ended(second)
    assert status != 0 and "twin is banned" in err


@pytest.mark.parametrize("version", [1, 2, 3])
def test_a_file_of_each_version_opens_and_goes_on(arena, version):
    with closing(sqlite3.connect(arena.db)) as sql:
        sql.executescript((SAMPLES / f"arena/version-{version}.sql").read_text())
    assert json.loads(arena.run("export", "arena.db", "--format", "jsonl").stdout)["moves"] == MATE
    arena.open(*CHESS)
    bob = arena.stranger()
    bob.ask("login", "Bob", PASSWORD)
    [game] = bob.ask("lobby")["mine"]
    bob.ask("play", game["id"], 4, MATE[3])
    assert [arena.get(f"games/{one['id']}")["moves"] for one in arena.get("games")] == [MATE] * 2
    assert arena.get("players/Bob")["ratings"][0]["history"][0] == 1662.2
    assert [seek["link"] for seek in bob.ask("lobby")["seeks"]] == [True] * (version > 1)


def test_an_upgrade_keeps_every_row_and_mends_the_ratings(tmp_path):
    def contents(sql):
        whole = ("arena", "games", "ladders", "live", "logins", "orders", "players", "steps")
        queries = [f"SELECT * FROM {table}" for table in whole]
        queries.append("SELECT player, finish, ladder FROM seats")
        return [list(map(tuple, sql.execute(query))) for query in queries]

    with closing(sqlite3.connect(path := tmp_path / "arena.db")) as sql:
        sql.executescript((SAMPLES / "arena/version-1.sql").read_text())
        sql.executescript("UPDATE ratings SET rating = -36687, volatility = 9")
        before = contents(sql)
    with lock_arena(path), pytest.raises(TurnwireError, match="an older arena is running"):
        operator.void(path, "95b115cd1abc6300")
    with operator.changing(path) as sql:
        assert contents(sql) == before
        assert not ratings.rate_again(sql)
        mended = [ratings.of_player(sql, name)["chess"].rating for name in ("Ann", "Bob")]
    assert mended == pytest.approx([1337.8, 1662.2], abs=0.05)


def refusal(arena, *flags):
    done = arena.run("arena", "--port", "0", "--web-port", "0", "--no-house", *flags)
    assert done.returncode != 0 and "Traceback" not in done.stderr
    return done.stderr


@posix_only
def test_a_file_that_it_cannot_use_is_refused(arena):
    arena.open(settings="[arena.ladders.go]\nruleset = 'go size=9'")
    assert "another arena" in refusal(arena)
    arena.process.terminate()
    assert arena.process.wait() == 0
    assert "another name" in refusal(arena, "--ruleset", "go")
    shutil.copy(SAMPLES / "event/version-2.db", arena.folder / "event.db")
    assert "not a Turnwire arena" in refusal(arena, "--db", "event.db")
    with closing(sqlite3.connect(arena.db)) as sql:
        sql.execute("PRAGMA user_version = 99")
    assert "version 99" in refusal(arena)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("[web]\nhost = '0.0.0.0'\n[arena]", "plain-passwords"),
        ("[arena]\ncgos-port = 0\n[arena.ladders.chess]", "needs a ladder of Go"),
        ("[arena.ladders.chess]\ntime = 'blitz'", "line 2"),
        ("[arena.ladders.five-elements]", "two players"),
        ("[bots.b]\nrulesets = ['go']\n[arena.ladders.chess]", "add chess"),
        ("[arena]\nsignup = false", "did you mean sign-up"),
        ("[arena.house.h]\noptions = { skil = 1 }", "skil"),
    ],
)
def test_bad_settings_are_refused(arena, settings, cause):
    (arena.folder / "arena.toml").write_text(settings)
    done = arena.run("host", "arena.toml", "--check")
    assert done.returncode != 0 and cause in done.stderr
