"""In the arena, every failure of a bot loses its game, as it does in a tournament."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from tests.engine.driver.faults import FAULTS, PLIES, UNHARMED, Fault, environment
from tests.engine.driver.saboteur import Plot, speak
from tests.server.arena.rig import ArenaProcess, until
from turnwire.protocol.errors import TurnwireError

IN_ARENA = [fault for fault in FAULTS if fault.step != "pondering"]  # nobody ponders there
MOVES = {
    "chess": ["g1f3", "b1c3"],
    "go size=9": ["E5", "E6"],
    "fairy:shogi": ["a3a4", "i3i4"],
    "fairy:xiangqi": ["a4a5", "i4i5"],
}
AT_ONCE = 8 + sum(fault.reason == "time" for fault in IN_ARENA)
"""The other games are played while the clocks of the bots that hang run out."""
ROOM = "house-games", "games", "seeks", "per-address", "open-seeks", "sign-ups", "logins"


def ladder(fault):
    """A bot that hangs has a short clock, which ends the game before any other limit does."""
    return f"{fault.ruleset.rpartition(':')[2].split()[0]}-{fault.reason == 'time'}".lower()


def settings(faults, folder=None):
    lines = [f"[arena]\nmax-plies = {PLIES}\nabsence = 2\n[arena.limits]"]
    lines += [f"{limit} = 1000" for limit in ROOM]
    for name, fault in {ladder(fault): fault for fault in faults}.items():
        clock = 10 if fault.reason == "time" else 600
        lines.append(f"[arena.ladders.{name}]\nruleset = '{fault.ruleset}'\ntime = '{clock}'")
    for fault in faults if folder else ():
        lines.append(f"[arena.house.{fault.name}]\nengine = {json.dumps(fault.spec(folder))}")
        lines.append(f"options = {{ {fault.option} = 2 }}")
    return "\n".join(lines)


def challenge(person, fault, *, rated):
    """Play first against that bot, and return the result."""
    colour = "black" if fault.dialect == "gtp" else "white"
    game = person.ask("seek", ladder=ladder(fault), rated=rated, to=fault.name, colour=colour)
    until(lambda: "state" in person.ask("watch", game))

    def step():
        state = person.state(game)
        if state["phase"] == "playing" and state["turn"] == colour and state["running"]:
            with suppress(TurnwireError):  # the bot may have failed since we looked
                plies = state["plies"]
                person.ask("play", game, plies + 1, MOVES[fault.ruleset][plies // 2])
        elif state["phase"] == "playing" and state["claims"].get(colour) == 0:
            with suppress(TurnwireError):  # a stall of the arena gives the absent bot more time
                person.ask("act", game, "claim")
        return state["phase"] == "over" and state

    state = until(step)
    return state["result"]["reason"], state["result"]["winner"] == colour, bool(state["changes"])


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    def play(fault):
        return fault, challenge(arena.guest(), fault, rated=False)

    folder = tmp_path_factory.mktemp("sabotage")
    # Bots that hang take longest, so they go first. A UCI bot hangs in its trial too.
    faults = sorted(IN_ARENA, key=lambda fault: (fault.reason != "time", fault.dialect != "uci"))
    with ArenaProcess(folder) as arena, ThreadPoolExecutor(AT_ONCE) as threads:
        arena.open(settings=settings(faults, folder), env=environment(folder))
        return dict(threads.map(play, faults))


@pytest.mark.parametrize("fault", IN_ARENA, ids=lambda fault: fault.name)
def test_a_house_bot_forfeits(results, fault):
    reason, has_won, _ = results[fault]
    assert reason == fault.reason
    assert has_won or reason == UNHARMED


def dial_in(arena, fault):
    """The saboteur on a connection of its own, where to exit is to hang up."""

    class Dialled(Plot):
        is_entered = False

        def at(self, step):
            self.is_entered |= step == "start" and has_greeted.is_set()
            if step == "new-game":  # the first only finds out which ladders it plays
                has_greeted.set()
            if not self.is_entered or step != self.step:
                return None
            if self.way == "exit":
                raise ConnectionError
            return self.way

    def serve():
        with suppress(OSError, ValueError), connection, connection.makefile("rb") as lines:
            for line in (f"arena-login {fault.name} secret bot=true", "arena-enter games=1"):
                say(line)
                assert lines.readline().startswith(b"=") and lines.readline() == b"\n"
            speak(plot, "turnwire", map(bytes.decode, lines), say)

    def say(line):
        connection.sendall(f"{line}\n".encode())

    connection, has_greeted = arena.dial(), threading.Event()
    plot = Dialled(*fault[:3], arena.folder / fault.name)
    threading.Thread(target=serve, daemon=True).start()


@pytest.mark.parametrize("step", ["new-game", "told", "asked"])
@pytest.mark.parametrize(("way", "reason"), [("refuse", "refusal"), ("exit", "abandoned")])
def test_a_bot_that_has_dialled_in_forfeits(lobby, step, way, reason):
    arena, person = lobby
    dial_in(arena, fault := Fault("turnwire", step, way, reason))
    until(lambda: fault.name in [card["name"] for card in person.ask("lobby")["here"]])
    assert challenge(person, fault, rated=True) == (reason, True, True)


@pytest.fixture(scope="module")
def lobby(tmp_path_factory):
    chess = settings([Fault("turnwire", "", "", "")])
    with ArenaProcess(tmp_path_factory.mktemp("lobby")) as arena:
        yield arena.open("--no-house", settings=chess), arena.person("Ann")
