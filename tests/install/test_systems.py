"""What differs between Linux, macOS and Windows. `.ci/windows` runs these under Wine too."""

import ast
import json
import os
import shutil
import signal
import subprocess
import sys
import threading

import pytest

from tests.clients.tournament.helpers import Event, is_gone, pids, turnwire, wait_until
from tests.clients.tournament.running.test_cluster import cluster  # noqa: F401
from tests.server.hosting.rig import Mosquitto, daemon
from tests.support import INTERRUPTIBLE, ROOT, TURNWIRE, interrupt
from turnwire.engine import new_game
from turnwire.engine.support import system

MATCH = "--games", 2, "--nodes", 5, "--max-plies", 4
ENGINE = """
import os, subprocess, sys
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
open("pids", "a").write(f"{os.getpid()} {child.pid} ")
for line in sys.stdin:
    answer = {"uci": "uciok", "isready": "readyok"}.get(line.strip())
    if answer:
        print(answer, end="\\r\\n", flush=True)
"""


@pytest.fixture
def event(tmp_path):
    return Event(tmp_path / "my évent.db")


@pytest.fixture
def program(tmp_path):
    """A UCI engine in a folder whose name JSON and TOML would read escapes into."""
    folder = tmp_path / "the engines" / "best of them"
    folder.mkdir(parents=True)
    return turnwire("launcher", folder / "new one", "--", "engine").strip()


@pytest.mark.parametrize("form", ["uci:{}", 'uci:"{}"', "uci:'{}'"])
def test_a_spec_has_a_path_with_spaces(form, program, event):
    event.run(form.format(program), "random", *MATCH)
    assert event.endings == [(None, "length")] * 2


def test_a_players_word_has_a_path_as_it_is_typed(program, event):
    folder = os.path.dirname(program) + os.sep
    event.run('uci:"new one"', "random", "--player", 1, f'dir="{folder}"', *MATCH)
    assert event.endings == [(None, "length")] * 2


@pytest.mark.parametrize("quote", "\"'")
def test_a_toml_file_has_paths_as_they_are_typed(quote, program, event, tmp_path):
    (book := tmp_path / "the engines" / "new.epd").write_text("4k3/8/8/8/8/8/4P3/4K3 w - -\n")
    players = "".join(f"[[player]]\nengine = '{spec}'\n" for spec in (f"uci:{program}", "random"))
    text = f"openings = '{book}'\n{players}"
    (settings := tmp_path / "event.toml").write_text(text.replace("'", quote), encoding="utf-8")
    event.run(settings, *MATCH)
    assert [game.start[:20] for game in event.games] == ["4k3/8/8/8/8/8/4P3/4K"] * 2


@pytest.fixture
def thinking(event, tmp_path):
    """A match on two processes, whose engines think for ever and have children of their own."""
    (tmp_path / "engine.py").write_text(ENGINE)
    spec = f"uci:{system.join_command([sys.executable, 'engine.py'])}"
    flags = "--games", 4, "--concurrency", 2, "--processes", 2, "--nodes", 10**6, "--log", "log"
    how = {"cwd": tmp_path, "stderr": subprocess.PIPE, **INTERRUPTIBLE}
    with event.running(spec, "random", *flags, **how) as manager:
        log = tmp_path / "log"
        wait_until(lambda: log.exists() and log.read_text("utf-8").count("> go ") == 2)
        family = pids(tmp_path / "pids")
        assert len(family) >= 4
        yield manager, family


def test_engines_and_their_children_end_when_the_manager_is_killed(thinking):
    manager, family = thinking
    manager.kill()
    wait_until(lambda: all(map(is_gone, family)))


def test_ctrl_c_stops_a_match_cleanly(thinking, event):
    manager, family = thinking
    interrupt(manager)
    said = manager.communicate(timeout=90)[1]
    assert manager.returncode == 1
    assert "resume" in said and "Traceback" not in said
    wait_until(lambda: all(map(is_gone, family)))
    assert event.games == []


@pytest.fixture
def broker(tmp_path):
    """A broker's address. Under Wine, the script has started Linux's Mosquitto for us."""
    if address := os.environ.get("TURNWIRE_TEST_BROKER"):
        yield address
    else:
        with Mosquitto(tmp_path) as mosquitto:
            yield mosquitto.url


def test_a_host_serves_a_program_by_mqtt_and_tcp_reloads_and_drains(broker, program, tmp_path):
    text = f'[tcp]\nport = 0\n[mqtt]\nbroker = "{broker}"\n[bots.one]\nengine = "uci:{program}"\n'
    with daemon(tmp_path / "bots.toml", text + 'ruleset = "chess"\n', **INTERRUPTIBLE) as host:
        for address in (host.url, broker):
            script = b"set-ruleset chess\r\ngenmove nodes=9\r\nquit\r\n"
            replies = subprocess.check_output([TURNWIRE, "connect", f"{address}/one"], input=script)
            assert replies.split()[2].decode() in new_game("chess").legal()
        with (tmp_path / "bots.toml").open("a") as file:
            file.write('[bots.two]\nengine = "random"\n')
        if system.HAS_SIGHUP:
            host.process.send_signal(signal.SIGHUP)
        assert wait_until(lambda: host.events("reloaded"))[0]["bots"] == ["one", "two"]
        interrupt(host.process)
        assert host.process.wait(90) == 0
        assert not [entry for entry in host.events() if entry["level"] == "error"]


@pytest.mark.parametrize("cluster", [1], indirect=True)
def test_a_dask_worker_starts_programs(cluster, program, event):  # noqa: F811
    event.run(f"uci:{program}", "random", "--scheduler", cluster[0], *MATCH)
    assert event.endings == [(None, "length")] * 2


def test_a_file_is_replaced_whole_although_it_is_open_elsewhere(tmp_path):
    (path := tmp_path / "best.onnx").write_text("old")
    (draft := tmp_path / "draft").write_text("new")
    writer = threading.Thread(target=system.replace_file, args=[draft, path])
    with path.open() as reader:
        writer.start()
        writer.join(0.2)
        assert reader.read() == "old"
    writer.join()
    assert path.read_text() == "new"
    assert not draft.exists()


@pytest.mark.parametrize("code_page", [None, "cp1252", "cp437"])
def test_any_name_can_be_printed(code_page, event, tmp_path):
    event.run("random", "random", "--player", 1, "name=将棋é", *MATCH)
    environment = os.environ | ({"PYTHONIOENCODING": code_page} if code_page else {})

    def printed(*arguments):
        return subprocess.check_output([TURNWIRE, *arguments, event.path], env=environment)

    shown = "\\u5c06\\u68cbé" if code_page else "将棋é"
    assert shown in printed("report").decode(code_page or "utf-8")
    assert "将棋é" in {row["name"] for row in json.loads(printed("report", "--json"))["table"]}
    printed("report", "--csv", tmp_path / "table.csv")
    for data in (printed("export", "--format", "csv"), (tmp_path / "table.csv").read_bytes()):
        assert "将棋é".encode() in data
        assert b"\r\r" not in data


def test_an_engine_hears_crlf_while_it_thinks_and_loads_libraries():
    pipe = subprocess.PIPE
    with subprocess.Popen([TURNWIRE, "engine"], stdin=pipe, stdout=pipe, bufsize=0) as engine:
        engine.stdin.write(b"ugi\r\nsetoption name Ruleset value go size=9\r\ngo infinite\r\n")
        assert any(b" pv " in line for line in engine.stdout)  # NumPy has loaded by now.
        engine.stdin.write(b"stop\r\n")
        line = next(line for line in engine.stdout if line.startswith(b"bestmove"))
        assert not line.endswith(b"\r\r\n")
        engine.stdin.write(b"quit\r\n")
        assert engine.wait(60) == 0


def test_a_launcher_works_from_any_folder_with_an_empty_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(ROOT / "examples/connect-four/connect_four.py", "100% miné.py")
    monkeypatch.setenv("PATH", os.path.dirname(TURNWIRE), prepend=os.pathsep)
    inner = "turnwire:turnwire engine --ruleset '100% miné.py' --engine random"
    (elsewhere := tmp_path / "gui").mkdir()
    (elsewhere / "random.py").write_text("raise SystemExit('It must not be imported.')")
    arguments = "engine", "--ruleset", "./100% miné.py", "--engine", inner
    launcher = turnwire("launcher", elsewhere / "four", "--", *arguments).strip()
    how = {"cwd": elsewhere, "env": os.environ | {"PATH": ""}, "text": True, "timeout": 120}
    replies = subprocess.check_output([launcher], input="legal\ngenmove\n", **how).split("\n\n")
    assert replies[1].split()[1] in replies[0].split()[1:]
    if system.IS_WINDOWS:  # Its header names the subsystem of programs that open no console.
        header = (data := (elsewhere / "four.exe").read_bytes()).index(b"PE\0\0")
        assert data[header + 92] == 2


def test_a_launcher_replaces_only_a_launcher_and_refuses_mistakes(tmp_path):
    path = tmp_path / "engine.exe"
    assert "--rulset" in turnwire("launcher", path, "--", "engine", "--rulset", "go", fails=True)
    assert "No such command" in turnwire("launcher", path, "--", "turnwire", "engine", fails=True)
    assert "cannot write" in turnwire("launcher", path / "inside", "--", "engine", fails=True)
    assert list(tmp_path.iterdir()) == []
    for command in ("engine", "rulesets"):
        turnwire("launcher", path, "--", command)
    assert "belife" in subprocess.check_output([path], text=True)
    path.write_text("Someone's own engine")
    assert "not a launcher" in turnwire("launcher", path, "--", "engine", fails=True)
    assert path.read_text() == "Someone's own engine"


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (r'lc0.exe --weights="C:\My Nets\a"', ["lc0.exe", r"--weights=C:\My Nets\a"]),
        (r'"C:\Program Files\sf.exe" "D:\tb\"', [r"C:\Program Files\sf.exe", "D:\\tb\\"]),
        (r"C:\O'Brien\sf.exe \\nas\nets #1", [r"C:\O'Brien\sf.exe", r"\\nas\nets", "#1"]),
        (r"'C:\My Python\python.exe' -c '1 + 1'", [r"C:\My Python\python.exe", "-c", "1 + 1"]),
    ],
)
def test_commands_are_split_as_windows_users_type_them(command, words, monkeypatch):
    monkeypatch.setattr(system, "IS_WINDOWS", True)
    assert system.split_command(command) == words
    assert system.split_command(system.join_command(words)) == words


def names_used(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.Attribute):
            yield from (f".{node.attr}", ast.unparse(node))


@pytest.mark.parametrize("folder", ["protocol", "engine", "server", "clients", "cli"])
def test_only_one_module_asks_which_system_this_is(folder):
    particular = {"sys.platform", "os.name", ".add_signal_handler", "shlex"}
    particular |= {"fcntl", "msvcrt", "pty", "pwd", "resource", "termios", "os.replace", "os.fsync"}
    particular |= {"os.fork", "os.nice", "os.sched_getaffinity", "os.uname", "signal.SIGHUP"}
    for path in set((ROOT / folder).rglob("*.py")) - {ROOT / "engine/support/system.py"}:
        assert not particular & set(names_used(path)), path
