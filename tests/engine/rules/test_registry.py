"""Rulesets as values, and the providers that offer them."""

import copy
import sys
from functools import cache

import pytest
from click.testing import CliRunner

from tests.engine.search.test_plain import Nim
from turnwire.cli import main
from turnwire.engine import Option, TurnwireError, new_game
from turnwire.engine.records.formats import read_records, write_record
from turnwire.engine.records.record import Record
from turnwire.engine.rules import registry, replay
from turnwire.engine.rules.provider import Provider
from turnwire.engine.rules.ruleset import Ruleset, set_up_like


@cache
def sided(name):
    options = (*Nim.options, Option("colour", "text", name[-1]))
    return Ruleset.with_attributes(Nim, name=name, players=("north", "south"), options=options)


class Shelf(Provider):
    def __init__(self, prefix, *names):
        self.prefix, self.extra, self.listed = f"{prefix}:", prefix, names

    def names(self):
        return self.listed

    def load(self, name):
        if name not in self.listed:
            raise TurnwireError("unsupported", f"{name} has dice")
        return sided(self.prefix + name)

    def source(self, name):
        return "a shelf"


FIRST, SECOND = Shelf("first", "go", "mine", "both"), Shelf("second", "both", "last")


@pytest.fixture(autouse=True)
def shelves(monkeypatch):
    monkeypatch.setitem(sys.modules, "shelves", type(sys)("shelves"))
    vars(sys.modules["shelves"]).update(first=FIRST, second=SECOND, mine=sided("mine")._kind)
    monkeypatch.setattr(registry, "_LIBRARIES", ("shelves:first", "shelves:second"))
    monkeypatch.setattr(registry, "_plug_ins", lambda: {"mine": "shelves:mine"})
    monkeypatch.setattr(registry, "_registered", {})


def test_a_bare_name_means_the_first_that_has_it():
    asked = ["go", "mine", "Both", "last", "first:go", "SECOND:both"]
    meant = ["go", "mine", "first:both", "second:last", "first:go", "second:both"]
    assert [new_game(name).name for name in asked] == meant
    with pytest.raises(TurnwireError, match="ludo has dice"):
        new_game("second:ludo")


def test_a_missing_extra_is_named_and_changes_no_meaning(monkeypatch):
    monkeypatch.setattr(FIRST, "library", "no_such_library")
    with pytest.raises(
        TurnwireError, match=r"first:both needs the extra turnwire\[first\]; install it"
    ):
        new_game("both")
    assert registry.ruleset_names()[-3:] == ["mine", "second:both", "second:last"]
    lines = [" ".join(s.split()) for s in CliRunner().invoke(main, "rulesets").stdout.splitlines()]
    assert "chess built in Chess" in lines and "mine plug-in shelves:mine mine" in lines
    assert any(
        line.startswith("first:both a shelf needs the extra turnwire[first]") for line in lines
    )


async def test_rulesets_that_share_a_class_keep_their_own_facts():
    game, other = new_game("both"), new_game("last")
    game.play(game.legal()[0])
    assert Ruleset.of(game) == registry.find_ruleset("first:both") != Ruleset.of(other)
    for twin in (game.copy(), await replay.copied(game), set_up_like(game, None)):
        assert (twin.name, twin.settings["colour"]) == ("first:both", "h")
        assert twin.opponent(twin.find_player("n")) == "south"


@pytest.mark.parametrize("format", ["pgn", "sgf", "jsonl"])
def test_a_record_holds_the_full_name(format):
    game = new_game("last")
    game.play(game.legal()[0])
    (record,) = read_records(write_record(Record.of(game), format))
    assert record.ruleset == game.ruleset and game.ruleset.startswith("second:last ")


def test_the_operator_s_ruleset_comes_after_ours_alone():
    own = Ruleset.with_attributes(Nim, name="mine")
    registry.register(own, "./mine.py")
    assert registry.find_ruleset("mine") == own
    with pytest.raises(TurnwireError, match="belongs to a built-in ruleset"):
        registry.register(sided("go"), "./go.py")


def test_a_plug_in_is_imported_when_asked_for_and_listing_creates_no_game(monkeypatch, tmp_path):
    source = "from turnwire.engine import Game\nclass Unfinished(Game): name = __name__"
    names = [f"plug{number}" for number in range(200)]
    for name in names:
        (tmp_path / f"{name}.py").write_text("raise SystemExit" if name == "plug0" else source)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(registry, "_plug_ins", lambda: {n: f"{n}:Unfinished" for n in names})
    assert set(names) < set(registry.ruleset_names())
    assert registry.find_ruleset("plug7").name == "plug7"
    assert sys.modules.keys() & names == {"plug7"}
    assert {ruleset.name for ruleset in registry.rulesets()} & {*names} == {*names[1:]}
    with pytest.raises(TurnwireError, match=r"no ruleset nim; .* and \d+ more$"):
        new_game("nim")


def test_what_a_game_holds_is_released_once_nothing_uses_it():
    held = []

    class Holder(Nim):
        def setup(self, position):
            super().setup(position)
            held.append("handle")
            self.hold(held.pop)

    game = Holder()
    game.play(game.copy().legal()[0])
    game.undo()
    assert len(held) == 1
    twin = copy.copy(game)
    game.close()
    game.close()
    assert len(held) == 1
    del twin
    assert not held
