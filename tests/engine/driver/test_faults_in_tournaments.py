"""In a tournament, every failure of a player loses its game, and costs nobody else anything."""

import subprocess
from contextlib import ExitStack

import pytest

from tests.clients.tournament.helpers import Event
from tests.engine.driver.faults import FAULTS, PLIES, UNHARMED, environment

GAUNTLET = "--format", "gauntlet", "--games", 1, "--max-plies", PLIES, "--seed", 1
ONE_PROCESS = "--concurrency", 32, "--processes", 1, "--timeout", 10


def words(fault):
    pondering = " ponder=true" * (fault.step == "pondering" and fault.dialect != "cecp")
    return f"name={fault.name} {fault.option}=2{pondering}"


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """`random` meets every saboteur, in one event for each ruleset."""
    folder, results = tmp_path_factory.mktemp("sabotage"), {}
    how = {"env": environment(folder), "stderr": subprocess.DEVNULL}
    with ExitStack() as stack:
        managers = []
        for number, ruleset in enumerate({fault.ruleset for fault in FAULTS}):
            faults = [fault for fault in FAULTS if fault.ruleset == ruleset]
            faults.sort(key=lambda fault: fault.way not in ("hang", "freeze"))
            line = ["random", "--ruleset", ruleset]
            for place, fault in enumerate(faults, 1):  # every other seat moves second
                line += [fault.spec(folder), "random", "--player", 2 * place, words(fault)]
            event = Event(folder / f"{number}.db")
            running = event.running(*line, *GAUNTLET, *ONE_PROCESS, **how)
            managers.append((event, stack.enter_context(running)))
        for event, manager in managers:
            assert manager.wait() == 0
            results |= {list(game.players.values())[1]: game.result for game in event.games}
    return results


@pytest.mark.parametrize("fault", FAULTS, ids=lambda fault: fault.name)
def test_the_player_forfeits(results, fault):
    result = results[fault.name]
    first, second = result.players
    assert result.reason == fault.reason, result.detail
    if fault.reason == UNHARMED:
        assert (result.culprit, result.plies) == (None, PLIES)
    else:
        assert (result.winner, result.culprit) == (first, second)
        assert result.detail.startswith(f"{fault.name}: ")
        assert fault.reason != "refusal" or " refused " in result.detail
