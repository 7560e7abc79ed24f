"""No client takes what is another's: the engine's help, a quota, a login or the server's time."""

import asyncio
import http.client
import select
import socket
import sqlite3
import threading
from contextlib import closing

import pytest

from tests.server.arena.rig import CHESS, MATE, PASSWORD, PATIENCE, Caller, begin, play, until
from tests.server.hosting.rig import until as eventually
from tests.support import posix_only
from turnwire.engine import new_game
from turnwire.engine.games.spiel import library
from turnwire.engine.support.threads.background import run_in_thread

HOUSE = "[arena.ladders.chess]\n[arena.ladders.belife]\n[arena.house.h]\nengine = 'random'\n"
SEARCHES = [
    *(("genmove",), ("reg_genmove",), ("kgs-genmove_cleanup",), ("analyze",), ("solve",)),
    *(("lz-analyze", "10"), ("kata-analyze", "10"), ("kata-search",), ("lz-genmove_analyze",)),
]


def from_elsewhere(arena, port=None):
    """A socket from another loopback address."""
    try:
        wire = socket.create_connection(
            ("127.0.0.1", port or arena.port), PATIENCE, ("127.0.0.2", 0)
        )
    except OSError:
        pytest.skip("this system has only one loopback address")
    return arena.enter_context(wire)


def test_the_engine_is_closed_to_an_account_while_its_rated_game_lasts(shared):
    two = ann, _ = shared.person("Ann"), shared.person("Bob")
    second, left, heir = shared.guest(ann.key), shared.guest(ann.key), shared.stranger()
    left.ask("resume")
    heir.ask("resume", shared.guest(ann.key).ask("session-key", prefix="")["key"], prefix="")
    play(begin(*two, ladder="chess"), two, MATE[:2])
    assert ann.ask("genmove", nodes=1, prefix="")
    game = begin(*two, ladder="chess", rated=True)
    for caller in (ann, second, left, heir):
        for search in SEARCHES:
            assert "closed to Ann" in caller.refusal(*search, prefix="")
    assert shared.guest().ask("genmove", nodes=1, prefix="")
    play(game, two, MATE)
    assert second.ask("genmove", nodes=1, prefix="")


def test_a_house_bot_cannot_be_shown_a_rated_game(arena):
    arena.open(settings=HOUSE)
    two = ann, bob = arena.person("Ann"), arena.person("Bob")
    game = begin(*two, ladder="chess", rated=True)
    assert "may not play" in ann.refusal("seek", ladder="chess", to="h")
    ann.ask("seek", ladder="belife", to="h")
    play(game, two, MATE)
    ann.hear("began", id=ann.ask("seek", ladder="chess", to="h", colour="white"))
    assert "may not play" in ann.refusal("accept", bob.ask("seek", ladder="chess", rated=True))


def test_no_player_and_no_crowd_of_guests_takes_every_house_bot(arena):
    arena.open(settings=HOUSE)
    terms = {"ladder": "chess", "to": "h", "colour": "white"}
    for guest in (arena.guest(), arena.guest()):
        for _ in range(2):
            guest.ask("seek", **terms)
        assert "a player may have 2" in guest.refusal("seek", **terms)
    assert "the guests at one address" in arena.guest().refusal("seek", **terms)
    ann = arena.person("Ann")
    assert ann.hear("began", id=ann.ask("seek", **terms))


def test_guests_do_not_use_up_the_quotas_of_accounts(arena):
    arena.open(*CHESS, settings="[arena.limits]\ngames = 1\nseeks = 2\nper-address = 2")
    begin(arena.guest(), arena.guest(), ruleset="chess", link=True)
    causes = [arena.guest().refusal("seek", ladder="chess") for _ in range(4)]
    assert "may hold 2 seats" in causes[0] and "too many seeks for this address" in causes[3]
    ann = arena.person("Ann")
    game = begin(ann, arena.person("Bob"), ladder="chess")
    assert ann.state(game)["phase"] == "playing"


def test_wrong_passwords_lock_out_only_the_guesser(arena):
    arena.open(*CHESS, settings="[arena.limits]\nwrong-passwords = 2")
    owner, guesser = arena.stranger(), Caller(from_elsewhere(arena))
    owner.ask("login", "fish", PASSWORD, bot=True)
    for _ in range(2):
        assert guesser.refusal("login", "FISH", "guess", bot=True).startswith("unauthorized")
    assert guesser.refusal("login", "fish", PASSWORD, bot=True).startswith("limit")
    assert owner.ask("login", "fish", PASSWORD, bot=True)["name"] == "fish"


def test_a_new_password_ends_every_other_login(arena):
    new = "battery staple"
    arena.open(*CHESS, "--log", "traffic", settings="[arena.limits]\nwrong-passwords = 3")
    ann, other = arena.person("Ann"), arena.stranger()
    assert other.refusal("password", PASSWORD, new).startswith("unauthorized")
    assert arena.guest().refusal("password", PASSWORD, new).startswith("forbidden")
    key = other.ask("login", "Ann", PASSWORD)["key"]
    assert "from 8" in ann.refusal("password", PASSWORD, "short")
    assert "is wrong" in ann.refusal("password", "a bad guess", new)
    ann.ask("password", PASSWORD, new)
    assert "changed" in other.hear("dismissed")["cause"]
    for refused in (("seek",), ("resume", key), ("login", "Ann", PASSWORD)):
        assert other.refusal(*refused).startswith("unauthorized")
    ann.ask("seek", ladder="chess")
    other.ask("resume", ann.key)
    other.ask("login", "Ann", new)
    codes = [ann.refusal("password", "a bad guess", new).split(":")[0] for _ in range(2)]
    assert codes == ["unauthorized", "limit"]
    astray = arena.dial(arena.web_port)
    astray.sendall(f"GET /\0 arena-password {PASSWORD} {new}\r\n\r\n".encode())
    assert b" 400 " in astray.recv(100)
    written = b"".join(path.read_bytes() for path in arena.folder.iterdir())
    assert not any(secret.encode() in written for secret in (PASSWORD, new, "a bad guess"))


def test_a_bots_new_password_sends_its_other_connections_away(arena):
    arena.open(*CHESS)
    entered, idle, owner = arena.join("fish"), arena.stranger(), arena.stranger()
    until(lambda: owner.ask("lobby")["here"])
    for caller in (idle, owner):
        caller.ask("login", "fish", PASSWORD, bot=True)
    owner.ask("password", PASSWORD, "another")
    assert "password has been changed" in entered.communicate(timeout=PATIENCE)[1]
    assert "first log in" in idle.refusal("enter")


@posix_only
def test_links_and_seeks_for_games_of_days_outlive_a_restart(arena):
    ladders = "[arena.ladders.chess]\n[arena.ladders.postal]\nruleset = 'chess'\ndays = 3"
    arena.open("--no-house", settings=ladders)
    two = ann, _ = arena.person("Ann"), arena.person("Bob")
    play(begin(*two, ladder="postal", rated=True), two, MATE)
    guest = arena.guest()
    link, taken, withdrawn = (
        guest.ask("seek", ruleset="go size=5", time="60", colour="white", link=True) for _ in "abc"
    )
    postal, live = ann.ask("seek", ladder="postal", rated=True), ann.ask("seek", ladder="chess")
    ann.ask("accept", taken)
    guest.ask("cancel", withdrawn)
    arena.kill_and_open()
    friend = arena.guest()
    [seek] = friend.ask("lobby")["seeks"]
    assert (seek["id"], seek["maker"]["rating"]) == (postal, 1338)
    for gone in (taken, withdrawn, live):
        assert friend.refusal("accept", gone).startswith("not-found")
    friend.ask("accept", link)
    assert arena.guest(guest.key).ask("watch", link)["you"] == "white"

    arena.process.terminate()
    assert arena.process.wait() == 0
    with closing(sqlite3.connect(arena.db)) as sql, sql:
        [(kept, absence)] = sql.execute("SELECT id, absence FROM seeks")
        assert kept == postal and absence > 0
        sql.execute("UPDATE seeks SET absence = 86400")
    watcher = arena.opening().stranger()
    until(lambda: not watcher.ask("lobby")["seeks"])


SLOW_RULES = """
import pathlib, time
from turnwire.engine.rules.registry import new_game

class Slow(type(new_game("chess"))):
    name = "slow"

    def pgn_tags(self):
        with open("writing", "a") as notes:
            notes.write("x")
        while not pathlib.Path("go-on").exists():
            time.sleep(0.01)
        return super().pgn_tags()
"""


def test_downloads_are_bounded_and_end_when_their_clients_leave(arena):
    (arena.folder / "slow.py").write_text(SLOW_RULES)
    arena.open("--ruleset", "slow.py", "--no-house")
    two, writing = (arena.guest(), arena.guest()), arena.folder / "writing"
    play(game := begin(*two, ladder="slow"), two, MATE)

    def download(ending, wire):
        wire.sendall(f"GET /api/games/{game}.{ending} HTTP/1.1\r\nHost: x\r\n\r\n".encode())
        return wire

    def status(wire):
        with http.client.HTTPResponse(wire) as response:
            response.begin()
            return response.status

    wires = [download("pgn", arena.dial(arena.web_port)) for _ in range(1 + 64 + 1)]
    until(writing.exists)
    [refused], _, _ = select.select(wires, [], [], PATIENCE)
    assert status(refused) == 429
    assert "too many replays" in two[0].refusal("record", prefix="")
    assert status(download("jsonl", from_elsewhere(arena, arena.web_port))) == 200
    play(begin(*two, ladder="slow"), two, MATE)
    for wire in wires:
        wire.close()
    until(lambda: status(download("jsonl", arena.dial(arena.web_port))) == 200)
    assert writing.read_text() == "x"


def test_one_address_cannot_hold_every_socket_of_the_web_port(arena):
    limits = "[limits]\nconnections-per-address = 2\nhandshake-time = 600\n[arena]"
    arena.open(*CHESS, settings=limits)
    wires = [from_elsewhere(arena, arena.web_port) for _ in range(2 + 128 + 1)]
    assert wires[-1].recv(1) == b""
    assert arena.get("games") == []


async def test_trials_of_options_are_bounded_and_dropped_with_their_clients(monkeypatch):
    running, opened = [], threading.Event()

    def trial(name, parameters):
        running.append(parameters["m"])
        opened.wait(PATIENCE)
        return "no"

    def choose(rows):
        return run_in_thread(lambda: new_game(f"spiel:mnk m={rows} n=13"), "a ruleset")

    def submit(*work):
        trials.append(submit_for_real(*work))
        return trials[-1]

    trials, submit_for_real = [], library._TRIALS.submit
    monkeypatch.setattr(library, "_try", trial)
    monkeypatch.setattr(library._TRIALS, "submit", submit)
    clients = [asyncio.create_task(choose(rows)) for rows in range(5, 13)]
    await eventually(lambda: len(running) == 2 and len(trials) == 8)
    for client in clients:
        client.cancel()
    await eventually(lambda: sum(one.cancelled() for one in trials) == 6)
    opened.set()
    assert len(running) == 2
