"""A queue that runs, with real processes and engines."""

import re
import signal
from contextlib import ExitStack
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import psutil
import pytest

from tests.clients.tournament.builds import build
from tests.clients.tournament.helpers import is_gone, pids, turnwire, wait_until
from tests.clients.tournament.running.cluster.rig import Cluster
from tests.repositories import MAKEFILE, engine
from tests.support import CONNECT_FOUR, posix_only
from turnwire.clients.queue import dispatcher, shares, workload_process
from turnwire.clients.tournament.store.event_store import EventStore
from turnwire.engine.rules import user_rules

pytestmark = posix_only


def test_a_higher_priority_takes_over_when_a_game_ends(queue):
    (shut := Path("shut")).touch()
    queue.add_gated("low", 2)
    with queue.running("--until-empty") as process:
        wait_until(queue.moves)
        assert "already being run" in queue("run", fails=True)
        queue.add_gated("a", 2, priority=1)
        queue.add_gated("b", 2, priority=1)
        # This one fails as soon as the queue has read it, and so has read the others.
        queue.add("builtin", "random", "--time", "9+1", "--player", 1, "threads=2")
        queue.wait_for("running", "queued", "queued", "failed")
        shut.unlink()
        assert process.wait() == 0
    assert queue.states() == ["finished"] * 3 + ["failed"]
    assert "needs 2 cores, and the queue has 1" in queue.tests()[4]["cause"]
    first, *middle, last = queue.moves()
    assert (first, sorted(middle), last) == ("low", ["a", "a", "b", "b"], "low")
    assert [queue.stored(number) for number in (1, 2, 3)] == [2, 2, 2]
    assert not Path("clash").exists()


def test_tests_take_turns_with_one_process_and_lose_no_game(queue, monkeypatch):
    monkeypatch.setattr(dispatcher, "_FEWEST_OPEN", 1)
    monkeypatch.setattr(dispatcher, "usable_cores", lambda: [0])
    monkeypatch.setattr(shares, "_SLICE_SECONDS", 0)
    for name in "ab":
        queue.add_gated(name, 2)
    queue("run", "--until-empty", "--concurrency", 1)
    assert sorted(queue.moves()) == ["a", "a", "b", "b"] and not Path("clash").exists()
    assert [test["played"] for test in queue.tests().values()] == [2, 2]


def test_pausing_and_cancelling_do_not_wait_for_a_game(queue):
    Path("shut").touch()
    queue.add_gated("a", 2)
    with queue.running() as process:
        for games, verb in enumerate(("pause", "cancel"), 1):
            wait_until(lambda: len(queue.moves()) == games and pids(Path("pid")))  # noqa: B023
            queue.wait_for("running")
            queue(verb, 1)
            wait_until(lambda: is_gone(*pids(Path("pid"))))
            Path("pid").unlink()
            Path("busy").rmdir()
            queue("resume", 1, fails=verb == "cancel")
        process.send_signal(signal.SIGTERM)
        assert process.wait() == 0
    assert queue.states() == ["cancelled"] and queue.stored(1) == 0


def test_a_kill_loses_no_game_and_leaves_no_process(queue):
    stall = "echo >> moves; [ $(wc -l < moves) -eq 7 ] && sleep 600"
    build(go=stall)
    queue.add("uci:./dev", "uci:./dev", "--games", 6)
    with queue.running() as process:
        wait_until(lambda: Path("moves").exists() and Path("moves").stat().st_size == 7)
        wait_until(lambda: queue.stored(1) == 3)  # No later game ends, to cause their storing.
        family = psutil.Process(process.pid).children(recursive=True)
    wait_until(lambda: all(is_gone(child.pid) for child in family))
    assert (queue.states(), queue.tests()[1]["played"], queue.stored(1)) == (["queued"], 3, 3)
    assert "finished after 6 games" in queue("run", "--until-empty", "--concurrency", 1)
    assert Path("moves").stat().st_size == 13


def test_rules_that_fail_stop_only_their_own_test(queue, monkeypatch):
    monkeypatch.setattr(workload_process, "_LEAST_PATIENCE", 0)
    faults = {"hangs": "import time; time.sleep(600)", "exits": "import os; os._exit(3)"}
    for name, fault in faults.items():
        (rules := Path(f"{name}.py")).write_text(CONNECT_FOUR.replace("connect-four", name))
        queue.add("random", "random", "--ruleset", rules, "--timeout", 2 if name == "hangs" else 99)
        rules.write_text(fault)
        user_rules._names.clear()  # Each `add` is usually a process of its own.
    fault = "assert len(self.earlier) < 3 or not __import__('os').path.exists('bad'), 'a bug'"
    Path("late.py").write_text(
        CONNECT_FOUR.replace("self.earlier.append", f"{fault}; self.earlier.append")
    )
    queue.add("random", "random", "--ruleset", "late.py", "--max-plies", 9, "--games", 999)
    user_rules._names.clear()
    Path("bad").touch()
    for name in ("changed", "kept"):
        Path(f"{name}.txt").write_text("e2e4")
        queue.add("random", "random", "--openings", f"{name}.txt")
    Path("changed.txt").write_text("d2d4")
    queue("run", "--until-empty")
    causes = [test.get("cause") for test in queue.tests().values()]
    assert re.match(r"\d games? \w+ void.*AssertionError: a bug", causes.pop(2))
    assert causes == [
        "the test's process hung for 2 s",
        "the test's process exited with status 3",
        "changed.txt has changed since the test was added",
        None,
    ]
    Path("changed.txt").write_text("e2e4")
    queue("resume", 4)
    assert queue.states() == [*["failed"] * 3, "queued", "finished"]


def test_commits_are_pinned_built_and_shown(queue, repository):
    def add(ref, *arguments):
        return queue.add(repository.spec(ref), repository.spec(repository.first), *arguments)

    assert "no branch, tag or commit mian" in queue.add(
        repository.spec("mian"), "random", fails=True
    )
    good = repository.commit("Prune <b>more</b>\n\nBench: 99", {"src/main.sh": engine(99)})
    add("main", "--sprt", "0,5", "--games", 6, "--time", "60+1", "--player", "all", "hash=8")
    repository.commit("Miscount\n\nBench: 98")
    add("main")
    repository.commit(
        "Break", {"src/Makefile": MAKEFILE.format(step="echo no semicolon in $(MAKEFLAGS); false")}
    )
    add("main")
    tuned = repository.spec(good), "--games", 2, "--param", "Hash=8,1,99"
    queue.add(*tuned, kind="tune")
    assert repository.builds == 0
    with queue.running("--web-port", "0") as process:
        url = process.stdout.readline().strip()
        queue.wait_for("finished", "failed", "failed", "finished")
        index, first, tuning = (read(url + path) for path in ("/", "/tests/1", "/tests/4"))
        for request, status in [
            (f"{url}/tests/9", 404),
            (Request(url, method="POST"), 405),
            (Request(url, headers={"Host": "example.org"}), 403),
        ]:
            with pytest.raises(HTTPError, match=str(status)):
                urlopen(request)
    tests = queue.tests()
    assert tests[1]["commits"] == [good, repository.first]
    assert "gives 99" in tests[2]["cause"] and re.search("no semicolon in.* -j1", tests[3]["cause"])
    assert good[:10] in turnwire("report", tests[1]["file"])
    assert re.fullmatch(
        r"Elo   \| 0.00\nSPRT  \| 60\+1s Hash=8MB\n"
        r"LLR   \| -?0.\d\d \(-2.94, 2.94\) \[0.00, 5.00\]\n"
        r"Games \| N: (\d) W: 0 L: 0 D: \1\nPenta \| \[0, 0, \d, 0, 0\]",
        tests[1]["block"],
    )
    assert '<a href="tests/1">1. main vs ' in index and "says Bench: 98" in index
    assert good[:10] in index and tests[1]["block"] in index
    for expected in (good, "Prune &lt;b&gt;", tests[1]["block"], "<polyline", "Time losses"):
        assert expected in first
    assert "Parameters" in tuning and ">Hash<" in tuning


def test_a_cluster_plays_the_tests_and_its_loss_fails_none(queue, tmp_path):
    Path("book.txt").write_text("e2e4")
    for games in (4, 10**6):
        queue.add("random", "random", "--games", games, "--openings", "book.txt")
    with ExitStack() as stack:
        with Cluster(tmp_path) as cluster:
            cluster.join("far")
            process = stack.enter_context(queue.running("--scheduler", cluster.address))
            queue.wait_for("finished", "running")
        assert process.wait() == 1
    assert queue.states() == ["finished", "queued"]
    with EventStore.read(queue.tests()[1]["file"]) as store:
        assert [result.machine[:4] for result in store.results()] == ["far:"] * 4


def read(url):
    with urlopen(url) as response:
        return response.read().decode()
