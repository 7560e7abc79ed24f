"""What a network is shown, and how its answers are read."""

import hashlib
import random

import numpy as np
import pytest

from tests.engine.games.searching import played
from tests.engine.search.network.untrained import encoding_of
from turnwire.engine import Outcome, new_game
from turnwire.engine.rules.registry import find_ruleset
from turnwire.engine.search.network.layout import ALL_SYMMETRIES, turned_cells, turned_slots
from turnwire.engine.search.network.view_encoder import ViewEncoder, Vocabulary
from turnwire.engine.search.network.vocabulary import find_vocabulary

ENTERPRISE = "C@b2 W@f6 W@b3 M@f5 E@c2 pass M@c3 pass G@d2 W@d4 C@e5 pass E@e4 pass G@e3 pass"


def slots_by_move(game):
    choices = encoding_of(game).describe().choices
    return {game.spell(int(c["move"])): (c["first"], c["second"]) for c in choices}


def test_every_kind_of_belife_move_has_slots_of_its_own():
    game = played("belife size=7", ENTERPRISE)
    slots = slots_by_move(game)
    assert slots.keys() == set(game.legal()) >= {"b2b3", "d2b4", "W@a1", "pass"}
    assert len(set(slots.values())) == len(slots)
    assert max(map(max, slots.values())) < encoding_of(game).layout.slots


@pytest.mark.parametrize("symmetry", ALL_SYMMETRIES)
def test_a_turned_game_has_turned_slots(symmetry):
    game, twin = played("belife size=7"), played("belife size=7")
    table = turned_slots(encoding_of(game).layout)[symmetry]
    for move in [*ENTERPRISE.split(), "d2b4"]:
        by_slots = {pair: each for each, pair in slots_by_move(twin).items()}
        echoes = {
            each: by_slots[table[a], table[b]] for each, (a, b) in slots_by_move(game).items()
        }
        game.play(move)
        twin.play(echoes[move])
    assert twin.score() == game.score() and len(twin.enterprises()) == 1
    cells = turned_cells(encoding_of(game).layout)[symmetry]
    seen, mirrored = (np.reshape(encoding_of(g).describe().cells, (49, -1)) for g in (game, twin))
    assert (mirrored[cells] == seen).all()


@pytest.mark.parametrize(
    ("ruleset", "games", "digest"),
    [
        ("belife size=5", 8, "f6b1b8ec7761"),
        ("belife size=9", 2, "cb44b327baf8"),
        ("belife size=19", 1, "8e890b73efb2"),
        ("go size=5", 8, "f256beb2f471"),
        ("go size=25", 1, "f204439cc396"),
    ],
)
def test_inputs_are_those_that_stored_networks_have_learnt(ruleset, games, digest):
    """The digests come from the first version of each encoding. Other inputs need another name."""
    dice, seen = random.Random(1), hashlib.sha256()
    for _ in range(games):
        game = new_game(ruleset)
        while not game.over and len(game.history) < 1.5 * game.size**2:
            seen.update(encoding_of(game).describe().cells)
            game.play(dice.choice(sorted(game.legal())))
    assert seen.hexdigest()[:12] == digest


def test_a_view_gives_distinct_inputs_and_slots(plugin):
    game, dice, inputs = played(plugin), random.Random(0), {}
    encoder = ViewEncoder(Vocabulary.from_json(find_vocabulary(game).as_json()), game.view())
    for _ in range(300):
        cells, slots = encoder.describe(game)
        assert inputs.setdefault(bytes(cells), game.position()) == game.position()
        assert list(slots) == game.legal() and len(set(slots.values())) == len(slots)
        game = played(plugin) if game.over else game
        game.play(dice.choice(game.legal()))


def test_only_true_symmetries_are_found(plugin):
    class Lopsided(type(find_ruleset(plugin).new_game())):
        def outcome(self):
            return Outcome("black", "left") if len(self.stacks[0]) > 2 else super().outcome()

    assert find_vocabulary(new_game(plugin)).symmetries == (0, 1)
    assert find_vocabulary(Lopsided()).symmetries == (0,)
    assert find_vocabulary(new_game("go size=4 rules=tromp-taylor")).symmetries == ALL_SYMMETRIES
