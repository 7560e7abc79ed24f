"""Rulesets in plain Python, of every awkward kind, under the Monte Carlo search."""

import random
import re
import subprocess

import pytest

from tests.engine.games.searching import played, search
from tests.plugin_game import SOURCE, plugin_environment
from tests.support import ROOT, TURNWIRE
from turnwire.engine.rules.game import Game
from turnwire.engine.support.signal import Signal
from turnwire.protocol.errors import TurnwireError
from turnwire.protocol.values import Outcome


class Nim(Game):
    """Nim with only the required methods. Players take one to three, and the last one wins."""

    name = "nim"

    def setup(self, position):
        self.left, self.mover = int(position or 10), 0

    def position(self):
        return str(self.left)

    @property
    def turn(self):
        return self.players[self.mover]

    def legal(self):
        return [str(take) for take in (1, 2, 3) if take <= self.left]

    def make(self, move):
        self.last = self.turn
        self.left -= int(move)
        self.mover = 1 - self.mover

    def outcome(self):
        return None if self.left else Outcome(self.last, "last")

    def view(self):
        raise NotImplementedError


class Again(Nim):
    """Nim in which taking one earns another move."""

    def make(self, move):
        super().make(move)
        self.mover ^= move == "1"


class Alone(Nim):
    """A puzzle that is won by taking only threes."""

    players = ("player",)

    def make(self, move):
        self.left -= int(move)

    def outcome(self):
        return None if self.left else Outcome("player" if set(self.moves) == {"3"} else None, "end")


class Endless(Nim):
    """A game that never ends. Each player's score is what it took with its first move."""

    def make(self, move):
        self.mover = 1 - self.mover

    def score(self):
        return dict(zip(self.players, map(int, self.moves), strict=False))


class Wide(Nim):
    def legal(self):
        return [str(take) for take in range(1, self.left + 1)]


class Chancy(Nim):
    def make(self, move):
        super().make(str(random.randint(1, int(move))))

    def unmake(self):
        self.setup(self.start)


class Faulty(Nim):
    def make(self, move):
        super().make(move)
        if self.left == 2:
            raise ZeroDivisionError("oops")


@pytest.mark.parametrize(
    ("kind", "position", "nodes", "best"),
    [
        (Nim, "10", 1500, "2"),
        (Again, "4", 200, "1"),
        (Alone, "9", 300, "3"),
        (Endless, "9", 60, "3"),
    ],
)
def test_it_finds_the_best_move(kind, position, nodes, best):
    assert search(kind(position=position), nodes=nodes).move == best


def test_a_lost_game_is_played_on():
    assert search(Nim(position="4"), nodes=1000).move in "123"


def test_more_moves_than_the_tree_has_room_for():
    game = Wide(position="40000")
    assert search(game, game.searcher()(1), nodes=3).move in game.legal()


def test_chance_does_not_break_the_search():
    assert search(Chancy(position="7"), nodes=500).info.nodes == 500


def test_an_exception_is_reported_and_the_searcher_lives():
    searcher = Nim.searcher()(1)
    with pytest.raises(TurnwireError, match=r"nim failed.*oops"):
        search(Faulty(), searcher, nodes=500)
    assert search(Nim(position="7"), searcher, nodes=500).move == "3"


def test_the_signal_ends_a_playout():
    assert search(Endless(), signal=Signal(hard=0.05), endless=True, threads=4).move in "123"


def test_the_example_blocks_and_wins(plugin):
    assert search(played(plugin, "a b a b a"), nodes=400).move == "a"
    game = played(plugin, "a b a b a b")
    game.play(search(game, nodes=100).move)
    assert game.outcome() == Outcome("black", "four")


def test_the_guides_dialogue(tmp_path):
    guide = (ROOT / "docs/writing-a-game.md").read_text()
    dialogue = re.search(r"```text\n(.*?)```", guide, re.DOTALL)[1].splitlines()
    script = "".join(f"{line}\n" for line in dialogue if not line.startswith("="))
    done = subprocess.run(
        [TURNWIRE, "engine"],
        input=script,
        capture_output=True,
        text=True,
        env=plugin_environment(tmp_path),
    )
    assert [reply.strip() for reply in done.stdout.split("\n\n")[:-1]] == [
        line for line in dialogue if line.startswith("=")
    ]
    assert (
        re.search(r"```toml\n(.*?)```", guide, re.DOTALL)[1]
        in (SOURCE / "pyproject.toml").read_text()
    )
