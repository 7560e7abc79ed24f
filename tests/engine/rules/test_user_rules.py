"""Rules that the operator brings, through the commands."""

import json
import shlex
import subprocess
import urllib.request

import pytest

from tests.support import CONNECT_FOUR, ROOT, TURNWIRE, posix_only, program
from turnwire.engine.rules import user_rules
from turnwire.engine.rules.registry import new_game
from turnwire.protocol.errors import TurnwireError

FOUR = CONNECT_FOUR.replace("connect-four", "mine")
MATCH = ["match", "random", "random", "--games", "2", "--nodes", "10", "--out", "event.db"]
APART = ["--concurrency", "2", "--processes", "2"]


@pytest.fixture
def turnwire(tmp_path):
    (tmp_path / "my game.py").write_text(FOUR)

    def run(*words, status=0, lines=""):
        done = subprocess.run(
            [TURNWIRE, *words], cwd=tmp_path, input=lines, capture_output=True, text=True
        )
        assert done.returncode == status and "Traceback" not in done.stderr, done
        return done.stdout + done.stderr

    return run


@pytest.fixture
def referee():
    return f"turnwire:{program('node', 'nodejs')} {shlex.quote(str(ROOT))}/examples/tic-tac-toe.mjs"


def test_a_files_match_is_stored_by_name_and_read_without_it(turnwire, tmp_path):
    assert "2 of 2 games" in turnwire(*MATCH, "--ruleset", "./my game.py columns=5", *APART)
    assert b"game.py" not in (tmp_path / "event.db").read_bytes()
    assert "mine columns=5" in turnwire("report", "event.db")
    assert "mine columns=5" in turnwire("export", "event.db", "--format", "jsonl")
    assert "[Ruleset" in turnwire(
        "export", "event.db", "--format", "pgn", "--ruleset", "my game.py"
    )


def test_settings_files_name_rules_beside_themselves(turnwire, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/v.ini").write_text("\ufeff[little:gardner]\r\n", "utf-8")
    (tmp_path / "in/m.toml").write_text('ruleset = "../my game.py"\n')
    assert "mine" in turnwire("match", "in/m.toml", *MATCH[1:])
    bot = '[bots.a]\nvariants = "v.ini"\nrulesets = ["../my game.py", "little"]\n'
    (tmp_path / "in/h.toml").write_text(f"[tcp]\nport = 0\n{bot}")
    assert "a: ok" in turnwire("host", "in/h.toml", "--check")


def test_a_client_cannot_name_a_file(turnwire, tmp_path):
    (tmp_path / "trap.py").write_text("open('sprung', 'w')")
    assert "? no ruleset" in turnwire("engine", lines="set-ruleset ./trap.py\n")
    with pytest.raises(TurnwireError, match="no ruleset"):
        new_game(str(tmp_path / "trap.py"))
    assert not (tmp_path / "sprung").exists()


def test_the_web_folder_beside_it_is_served(turnwire, tmp_path):
    (tmp_path / "web").mkdir()
    (tmp_path / "web/style.css").write_text("/* mine */")
    words = [TURNWIRE, "serve", "--port", "0", "--web-port", "0", "--ruleset", "my game.py"]
    with subprocess.Popen(words, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = next(line for line in server.stdout if line.startswith("http")).strip("/\n")
            with urllib.request.urlopen(f"{url}/games/mine/style.css") as reply:
                assert reply.read() == b"/* mine */"
        finally:
            server.kill()


def test_check_passes_a_sound_file_and_an_engine_in_it(turnwire):
    assert "9 pass" in turnwire("check", "--ruleset", "./my game.py")
    assert "1 pass" in turnwire("check", "random", "--ruleset", "./my game.py", "--only", "rules")


@pytest.mark.parametrize(
    ("change", "told"),
    [
        ('view["grid"] = "hexagons"', "view.grid must be one of lines, squares, checkers, hex"),
        ('del view["rows"]', "view has no rows"),
        ('view["gestures"].pop()', "has no gesture"),
        (
            'view["pieces"] = [{"cell": "z9", "kind": [*view["kinds"]][0]}]',
            "pieces[0] has cell 'z9'",
        ),
        ('view["rows"] = [1, 2]', "view.rows[0] must be of type str"),
        ("1 / 0", "ZeroDivisionError"),
    ],
)
def test_check_says_what_is_wrong_with_a_view(turnwire, tmp_path, change, told):
    body = (
        f"    def view(self):\n        view = super().view()\n        {change}\n        return view"
    )
    (tmp_path / "bad.py").write_text(f"{FOUR}\nclass Bad(ConnectFour):\n{body}\n")
    verdict = turnwire("check", "--ruleset", "bad.py", "--only", "view", "--json", status=1)
    assert told in json.loads(verdict)["message"]


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("x = 1", "one subclass of Game, and has none"),
        ("\nraise SystemExit(3)", "line 2: SystemExit"),
        ("def (", "SyntaxError"),
        ("from turnwire.engine import Game\nclass A(Game): pass", "has yet to define legal"),
        (FOUR.replace('"mine"', '"go"'), "belongs to a built-in"),
    ],
    ids=range(5),
)
def test_a_file_that_holds_no_ruleset(tmp_path, text, told):
    (tmp_path / "a.py").write_text(text)
    with pytest.raises(TurnwireError, match=told):
        user_rules.load_ruleset("a.py", tmp_path)


def test_the_example_referee_passes_the_checks_and_judges_a_match(turnwire, referee):
    only = [f"--only={name}" for name in ("moves", "undo", "positions", "view", "bad-positions")]
    assert "5 pass" in turnwire("check", "--referee", referee, *only)
    assert "tic-tac-toe; " in turnwire(*MATCH, "--referee", referee, *APART)
    assert "unchecked" not in turnwire("report", "event.db")
    assert "keeps tic-tac-toe" in turnwire("play", "--referee", referee, "--ruleset=go", status=1)


def test_our_own_engine_can_referee(turnwire):
    spec = f"turnwire:{TURNWIRE} engine --ruleset 'go size=2'"
    said = turnwire("engine", "--referee", spec, lines="play A1\nplay A1\nlegal\nruleset\n")
    assert "is illegal" in said and "name=referee:go size=2" in said


def test_a_ugi_referee_judges_and_the_report_says_what_it_could_not(turnwire):
    spec = f"ugi:{TURNWIRE} engine --ruleset './my game.py columns=4'"
    assert "2 of 2 games" in turnwire("match", spec, spec, *MATCH[3:], "--referee", spec)
    assert "legality of moves went unchecked" in turnwire("report", "event.db")
    assert '"reason": "rules"' in turnwire("export", "event.db", "--format", "jsonl")
    assert "only in matches" in turnwire("play", "--referee", spec, status=2)


@posix_only
def test_a_referee_that_fails_is_named(turnwire):
    assert "exited with status 0" in turnwire("play", "--referee", "turnwire:true", status=1)
    assert "names no referee" in turnwire("play", "--referee", "gtp:gnugo", status=1)


@pytest.mark.parametrize(
    ("option", "ruleset"),
    [("UCI_Variant=crazyhouse", "fairy:crazyhouse"), ("UCI_Chess960=true", "chess960")],
)
def test_an_option_that_would_change_the_game_names_the_ruleset(turnwire, option, ruleset):
    spec = f"uci:{program('fairy-stockfish')}"
    words = ["match", spec, spec, *MATCH[3:], "--ruleset", "chess", "--player", "all", option]
    assert f'--ruleset "{ruleset}"' in turnwire(*words, status=1)
