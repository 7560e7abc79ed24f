"""Bots at an arena: by `turnwire join`, by a few lines of their own, and by CGOS."""

import json
import random
import socket
from collections import Counter

import pytest

from tests.server.arena.rig import PATIENCE, until
from tests.support import ROOT, program
from turnwire.engine import new_game
from turnwire.engine.ratings.glicko import Glicko
from turnwire.server.arena.bots.pairing import PairableBot, pair
from turnwire.server.arena.members import Member
from turnwire.server.arena.plan import Ladder, Timing

SMALL = ("--ruleset", "belife size=5", "--time", "600")


def ended(process):
    out, err = process.communicate(timeout=PATIENCE)
    assert "Traceback" not in err, err
    return process.returncode, out, err


def test_two_bots_play_their_games_and_leave(arena):
    arena.open(*SMALL, "--no-house")
    for bot in [arena.join(name, "--games", "6") for name in ("one", "two")]:
        status, out, _ = ended(bot)
        assert (status, len(out.splitlines())) == (0, 6)
    assert [(row["games"], row["bot"]) for row in arena.get("players")] == [(6, True)] * 2
    lines = arena.run("export", "arena.db", "--format", "jsonl").stdout.splitlines()
    games = list(map(json.loads, lines))
    assert [g["tags"]["GameId"] for g in games] == [g["id"] for g in arena.get("games")][::-1]
    assert Counter(game["players"]["black"] for game in games) == {"one": 3, "two": 3}
    assert len({tuple(game["moves"][:2]) for game in games}) > 1
    assert len(arena.run("export", "arena.db", "--format", "csv").stdout.splitlines()) == 7
    report = json.loads(arena.run("report", "arena.db", "--json").stdout)
    assert [row["games"] for row in report["table"]] == [6, 6]

    status, _, err = ended(arena.join("ONE", password="another"))
    assert status != 0 and "the password is wrong" in err


def test_house_bots_play_whoever_wants_a_game_and_never_each_other(arena):
    house = (
        "[arena.house.low]\nengine = 'random'\nrating = 900\n[arena.house.free]\nmove-time = 0.01"
    )
    arena.open(*SMALL, settings=house)
    assert ended(arena.join("guest", "--games", "3"))[0] == 0
    ann = arena.person("Ann")
    game = ann.ask("seek", ladder="belife-5", rated=True, to="low", colour="white")
    ann.hear("began")
    until(lambda: ann.state(game)["plies"] == 1)
    assert "no offers" in ann.refusal("act", game, "offer-draw")
    ann.ask("play", game, 2, "pass")
    ann.ask("act", game, "resign")
    rows = {row["name"]: row for row in arena.get("players")}
    assert (rows["low"]["rating"], rows["low"]["anchor"]) == (900, True)
    assert rows["low"]["games"] + rows["free"]["games"] == len(arena.get("games")) == 4


def test_a_program_enters_the_ladders_that_it_can_play(arena):
    ladders = "[arena.ladders.chess]\ntime = '5+0.05'\n[arena.ladders.belife]"
    arena.open(
        settings=f"[arena]\nmax-plies = 4\nlag = 10\n{ladders}\n[arena.house.h]\nengine = 'random'"
    )
    engine = ("--engine", f"uci:{program('stockfish')}")
    assert ended(arena.join("fish", *engine, "--games", "2"))[0] == 0
    assert [(game["ladder"], game["plies"]) for game in arena.get("games")] == [("chess", 4)] * 2
    status, _, err = ended(arena.join("fish", *engine, "--ladder", "belife"))
    assert status != 0 and "plays none" in err


def test_a_ruleset_from_a_file_is_played_and_exported_without_it(arena):
    rules = ("--ruleset", str(ROOT / "examples/connect-four/connect_four.py"))
    arena.open(*rules, settings="[arena.house.h]\nengine = 'random'")
    assert ended(arena.join("mine", *rules, "--games", "1"))[0] == 0
    game = json.loads(arena.run("export", "arena.db", "--format", "jsonl").stdout)
    assert game["ruleset"].startswith("connect-four ") and game["reason"] in ("four", "full")


def enter(arena, name):
    wire = arena.enter_context(arena.dial().makefile("rw"))
    for line in (f"arena-login {name} secret bot=true", "arena-enter games=1"):
        print(line, file=wire, flush=True)
        assert wire.buffer.readline().startswith(b"=") and wire.buffer.readline() == b"\n"
    return wire


def answer(wire, choose):
    """All that SPEC.md asks of a bot."""
    for line in map(bytes.decode, wire.buffer):  # text would lose what is read ahead at a write
        number, command, *words = line.split()
        reply = "?{} unknown command"
        if command == "quit":
            return
        if command == "set-ruleset":
            game, reply = new_game(" ".join(words)), "={}"
        elif command == "play":
            game.play(words[1], words[0])
            reply = "={}"
        elif command == "genmove":
            reply = "={} " + choose(game)
        print(reply.format(number), end="\n\n", file=wire, flush=True)


def test_a_bot_of_a_few_lines_plays_and_is_not_trusted(arena):
    arena.open(*SMALL, settings="[arena.house.h]\nengine = 'random'")
    answer(enter(arena, "plain"), lambda game: game.play(game.legal()[-1]))
    answer(enter(arena, "cheat"), lambda game: "Z99")
    cheat, plain = arena.get("games")
    assert plain["reason"] == "score"
    assert (cheat["reason"], cheat["players"][cheat["winner"]]["name"]) == ("illegal", "h")

    flood = arena.dial()
    flood.sendall(b"arena-login flood secret bot=true\narena-enter\n")
    until(lambda: b"1 hello" in flood.recv(1 << 16))
    with pytest.raises(ConnectionError):
        for _ in range(1000):
            flood.sendall(b"x" * 100_000)


def test_the_arena_reaches_no_file_or_option_of_a_bot(arena):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(PATIENCE)
        bot = arena.join("wary", spec=f"tcp://127.0.0.1:{server.getsockname()[1]}")
        connection = arena.enter_context(server.accept()[0])
    wire = arena.enter_context(connection.makefile("rw", newline="\n"))
    for reply in ("= games=0", "="):
        wire.readline()
        print(reply, end="\n\n", file=wire, flush=True)

    def ask(line):
        print(line, file=wire, flush=True)
        return "".join(iter(wire.readline, "\n")).strip()

    for line in ("uci", "xboard", "set-option seed 1", "analyze", "bot wary"):
        assert ask(line).startswith("? an arena may not send")
    assert ask("loadsgf x") == "? cannot load file" and "forbidden" in ask("last-error")
    assert ask("set-ruleset mine.py").startswith("? no ruleset")
    assert (ask("options"), ask("set-ruleset chess")) == ("=", "=")
    print("arena-dismiss enough\nquit", file=wire, flush=True)
    status, _, err = ended(bot)
    assert status != 0 and "sent away: enough" in err


def cgos_login(arena, port, password):
    wire = arena.enter_context(arena.dial(port).makefile("rw"))
    for asked, said in (("protocol", "e1 test"), ("username", "gobot"), ("password", password)):
        assert wire.readline() == f"{asked}\n"
        print(said, file=wire, flush=True)
    return wire


def test_a_cgos_client_plays_and_comes_back_to_its_game(arena):
    house = "[arena.house.h]\nengine = 'random'"
    arena.open("--ruleset", "go size=5", "--time", "600", "--cgos-port", "0", settings=house)
    port = int(arena.read_address().removeprefix("cgos://127.0.0.1:"))
    wire, setups = cgos_login(arena, port, "pw"), []
    while (words := wire.readline().split())[0] != "gameover":
        if words[0] == "setup":
            setups.append(words)
            game = new_game("go size=5")
            for move in words[7::2]:
                game.play(move)
        elif words[0] == "play":
            game.play(words[2], game.find_player(words[1]))
        elif words[0] == "genmove" and len(setups) == 1 and len(game.history) > 3:
            wire = cgos_login(arena, port, "pw")
        elif words[0] == "genmove":
            assert words[1] == game.turn[0]
            move = game.legal()[0] if len(game.history) < 8 else "pass"
            print(game.play(move).lower(), file=wire, flush=True)
    assert setups[0][1:5] == setups[1][1:5] and setups[0][2:5] == ["5", "7.5", "600000"]
    assert "gobot(1500?)" in setups[0][5:7]
    [stored] = arena.get("games")
    assert arena.get(f"games/{stored['id']}")["moves"] == game.moves
    assert words[2].startswith(f"{stored['winner'][0].upper()}+")
    assert cgos_login(arena, port, "guess").readline().startswith("Error: the password is wrong")


def test_pairing_is_by_rating_with_few_rematches_and_balanced_colours():
    ladder, bots = Ladder("l", "chess", Timing("1")), []
    for number in range(12):
        bots.append(PairableBot(Member(str(number), str(number), "bot")))
        bots[-1].ladders, bots[-1].member.ratings = [ladder], {"l": Glicko(1000 + 100 * number, 60)}
    dice, gaps, rematches, last = random.Random(1), [], 0, set()
    for _ in range(100):
        dice.shuffle(bots)
        met = {frozenset(int(bot.member.key) for bot in p[1:]) for p in pair(bots, (), 0, dice)}
        assert len(met) == 6
        gaps += [max(two) - min(two) for two in met]
        rematches, last = rematches + len(met & last), met
    assert sum(gaps) / len(gaps) < 3.3  # by lot, 4.3
    assert rematches < 40  # by lot, 54
    assert max(abs(bot.first_moves["l"]) for bot in bots) <= 2
