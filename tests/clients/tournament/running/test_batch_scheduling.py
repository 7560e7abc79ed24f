"""With no clock running, a worker lets its engines finish; they are scheduled as ever."""

import os
import sys

import pytest

SPEC = "python:tests.clients.tournament.running.test_batch_scheduling:choose"


def choose(game, limit):
    with open(os.environ["POLICIES"], "a") as file:
        print(os.sched_getscheduler(os.getppid()), os.sched_getscheduler(os.getpid()), file=file)
    return game.legal()[0]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has the policy")
@pytest.mark.parametrize(("limit", "policy"), [("--nodes", "BATCH"), ("--time", "OTHER")])
def test_only_an_untimed_worker_is_a_batch_job(event, tmp_path, monkeypatch, limit, policy):
    monkeypatch.setenv("POLICIES", str(path := tmp_path / "policies"))
    event.run(SPEC, "random", limit, 100, "--max-plies", 2, "--concurrency", 2, "--processes", 2)
    expected = f"{getattr(os, f'SCHED_{policy}')} {os.SCHED_OTHER}"
    assert set(path.read_text().splitlines()) == {expected}
