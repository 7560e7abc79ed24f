"""No secret is stored or shown, and a page has no stderr or local path unless it is asked for."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.clients.tournament.builds import GAME, build, write
from tests.clients.tournament.helpers import turnwire
from tests.support import SAMPLES, posix_only
from turnwire.clients.tournament.store.sharing import shared_names, without_folders
from turnwire.engine.support import redaction
from turnwire.engine.support.redaction import conceal, conceal_traffic, is_secret

SECRETS = ("sk-123", "q7z", "violet-owl", "hunter22")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(redaction, "_known", {})


def everything_shown(event):
    """What each form of report and export says of an event."""
    texts = [event.export(form) for form in ("pgn", "jsonl", "csv")]
    texts += [turnwire("report", event.path, form) for form in ("--json", "--csv")]
    texts += [turnwire("report", event.path, "--html", "page", "--details")]
    return "".join(texts) + Path("page").read_text()


@pytest.mark.parametrize(
    "name",
    [
        *("key", "Api Key", "APIKey", "OPENAI_API_KEY", "key2", "AUTHORIZATION", "auth", "Bearer"),
        *("Cookie", "pass", "DB_PASS", "pwd", "credentials", "lichessToken", "client_secret"),
    ],
)
def test_a_name_that_may_be_a_secret(name):
    assert is_secret(name, "value")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("Hash", 16), ("PassedPawn", 20), ("KeySquareBonus", 9), ("Author", "me")),
        *(("MaxTokens", 99), ("friendlyPass", "true"), ("token-file", "t.txt"), ("Monkey", "x")),
    ],
)
def test_an_ordinary_option_is_no_secret(name, value):
    assert not is_secret(name, value)


@pytest.mark.parametrize(
    ("command", "shown"),
    [
        ("bot --key abc -x", "bot --key *** -x"),
        ("bot --auth=abc '--pass=a b' c", "bot --auth=*** '--pass=***' c"),
        ("bot --url=https://h/?a=1&key=abc&b=2", "bot --url=https://h/?a=1&key=***&b=2"),
        ("bot -H 'Authorization: Bearer abc' -v", "bot -H 'Authorization: ***' -v"),
        ("""bot '{"api_key": "abc"}'""", """bot '{"api_key": ***}'"""),
        ("bot sk-0123456789abcdefghij", "bot ***"),
        ("tcp://me:abc@host:1/bot", "tcp://***@host:1/bot"),
        ("gnugo --never-pass --level 3 --mode gtp", "gnugo --never-pass --level 3 --mode gtp"),
    ],
)
def test_a_command_is_shown_without_its_secrets(command, shown):
    assert conceal(command) == shown == conceal(shown)


def test_the_traffic_of_a_game_of_go_is_left_alone():
    lines = "> 4 play black pass\n< = pass\n> setoption name Allow Pass value true\n"
    assert conceal_traffic(lines) == lines


@posix_only
@pytest.mark.parametrize("how", [(), ("--concurrency", 2, "--processes", 2)])
def test_no_secret_is_stored_or_shown_though_the_engine_echoes_it(event, how):
    build(
        start='echo "option name Key type string default <empty>"',
        go='echo "sent $AUTHORIZATION, $TINT and $2" >&2; exit 1',
    )
    words = "key=sk-123 env.AUTHORIZATION=q7z env.TINT=violet-owl hash=16"
    plan = ("uci:./dev --cookie hunter22", "random", *GAME, *how, "--player", 1)
    shown = event.run(*plan, words, "--log", "log", "--feed", "feed")
    shown += event.refusal(*plan, words.replace("sk-123", "sk-124"), "--games", 4)
    shown += everything_shown(event) + Path("log").read_text() + Path("feed").read_text()
    assert "sent ***, *** and ***" in shown and "hash=16" in shown
    assert "its option key has another value" in shown
    shown += event.path.read_bytes().decode("latin-1")
    assert not [secret for secret in (*SECRETS, "sk-124") if secret in shown]


@posix_only
def test_a_changed_secret_in_a_command_is_noticed(event):
    build()
    event.run("uci:./dev --token hunter22", "random", *GAME)
    refusal = event.refusal("uci:./dev --token hunter23", "random", *GAME, "--games", 4)
    assert "its argument 2 has another value" in refusal and "hunter" not in refusal


@posix_only
def test_an_older_files_secrets_are_not_shown_and_its_migration_removes_them(event):
    spec = "uci:./dev --cookie hunter22"
    shutil.copy(SAMPLES / "event/version-2.db", event.path)
    with closing(sqlite3.connect(event.path)) as sql, sql:
        plan = json.loads(sql.execute("SELECT plan FROM event").fetchone()[0])
        plan["players"][0] |= {"name": spec, "spec": spec, "options": {"key": "sk-123"}}
        plan["players"][0]["words"] = {"env.AUTHORIZATION": "q7z", "env.TINT": "violet-owl"}
        plan |= {"max_plies": 2, "random_plies": 0}
        sql.execute("UPDATE event SET plan = ?", (json.dumps(plan) + " violet-owl" * 2000,))
        sql.execute("UPDATE event SET plan = ?, engines = NULL", (json.dumps(plan),))
        sql.execute("UPDATE games SET players = replace(players, ?, ?)", ('"random"', f'"{spec}"'))
        echo = "sent " + ", ".join(SECRETS)
        sql.execute("UPDATE games SET culprit = 'white', detail = ?, last_lines = ?", (echo, echo))
    shown = everything_shown(event)
    assert "sent ***, ***, ***, ***" in shown and not [s for s in SECRETS if s in shown]
    build(start='echo "option name Key type string default <empty>"')
    words = ("--player", 1, "key=sk-123 env.AUTHORIZATION=q7z env.TINT=violet-owl")
    words += ("--player", 2, "name=random-2")
    event.run(spec, "random", *words, "--time", "10+0.1", "--max-plies", 2, "--games", 4)
    assert event.stored == 4
    assert not [secret for secret in SECRETS if secret.encode() in event.path.read_bytes()]


@pytest.mark.parametrize(
    ("command", "shown"),
    [
        ("uci:/home/ann/dev --net=nets/a.bin", "uci:.../dev --net=.../a.bin"),
        ("uci:'/home/ann lee/dev' ~/x", "uci:'.../dev' .../x"),
        ("gtp:C:\\Users\\ann\\go.exe gtp", "gtp:.../go.exe gtp"),
        ("uci:./dev --time 40/60", "uci:./dev --time 40/60"),
        ("tcp://host:1/bot", "tcp://host:1/bot"),
    ],
)
def test_a_path_is_cut_down_to_its_last_name(command, shown):
    assert without_folders(command) == shown


def test_names_stay_apart_without_their_folders():
    names = ["uci:/a/dev", "uci:/b/dev", "SF/NNUE"]
    assert shared_names(names) == ["uci:.../dev", "uci:.../dev-2", "SF/NNUE"]


def pages(*command):
    """The page, and the page with its details."""
    turnwire(*command, "--html", "plain")
    turnwire(*command, "--html", "whole", "--details")
    return Path("plain").read_text(), Path("whole").read_text()


@posix_only
@pytest.mark.parametrize("fault", ["exit 1", "move=a1a1", "continue"])
def test_a_page_has_stderr_and_paths_only_with_details(event, tmp_path, fault, move_times):
    home = tmp_path / "ann lee"
    spec = f"uci:'{home}/dev'"
    if fault == "continue":  # Only this one may lose on time.
        move_times[spec] = 1
    build(home / "dev", start='echo "File $0, line 3: raise Oops" >&2', go=fault)
    write(home / "net", "1")
    write(home / "book.txt", "g1f3\n")
    words = f"dir={json.dumps(str(home))} evalfile={json.dumps(str(home / 'net'))}"
    flags = ("--openings", home / "book.txt", "--player", 1, f"{words} move-time=0.05")
    event.run(spec, "random", *GAME, *flags, "--games", 3)
    plain, whole = pages("report", event.path)
    assert "raise Oops" in whole and str(home) in whole
    assert "Game 2: " in plain and ".../dev" in plain
    assert "Oops" not in plain and "ann" not in plain.replace("cannot", "")
    plain, whole = pages("report", event.path, "--anchor", "random=0")
    assert tmp_path.name in whole and tmp_path.name not in plain


@posix_only
def test_the_page_of_a_tuning_run_has_paths_only_with_details(tmp_path):
    build()
    write("book.txt", "g1f3\n")
    terms = ("--ruleset", "chess", *GAME, "--games", 2, "--openings", tmp_path / "book.txt")
    terms += ("--param", "hash=9,1,99", "--player", "all", f"env.TINT=violet-owl dir={tmp_path}")
    tune = ("tune", f"uci:{tmp_path}/dev", *terms, "--out", tmp_path / "tune.db")
    for command in (tune, ("report", tmp_path / "tune.db")):
        plain, whole = pages(*command)
        assert tmp_path.name in whole and tmp_path.name not in plain
        assert "violet-owl" not in whole and "Put back the values" in whole
