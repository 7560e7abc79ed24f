"""Flags, TOML and openings, as people write them."""

import contextlib
import re
import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.clients.tournament.helpers import Event, turnwire
from tests.support import ROOT
from turnwire.clients.tournament.config.planning import make_plan
from turnwire.clients.tournament.config.settings import SETTINGS
from turnwire.clients.tournament.config.toml_file import read_request
from turnwire.clients.tournament.plan import Player
from turnwire.clients.tournament.store.event_store import EventStore
from turnwire.protocol.errors import TurnwireError

TWO = ("random", "random")
SHORT = ("--max-plies", 4)
TOML = """\
ruleset = "chess"
out = "event.db"
openings = "book.epd"
time = "40/60+0.5"
sprt = [0, 5]
games = 2
max-plies = 3
seed = 1

[[player]]
engine = "random"
name = "Zoë"
options = { seed = 4 }

[[player]]
engine = "random"
nodes = 7
"""
EPD = "rnbqkbnr/ppp2ppp/8/3Pp3/8/8/PPPP1PPP/RNBQKBNR w KQkq e6"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "book.epd").write_text(EPD)
    return tmp_path


@pytest.mark.parametrize(
    "saved",
    [
        TOML.encode(),
        TOML.replace("\n", " \r\n\r\n").encode("utf-8-sig"),
        TOML.replace("max-plies", "Max_Plies").replace("player", "PLAYER").encode("utf-16"),
        TOML.replace("[0, 5]", '"0, 5"').encode("latin-1"),
    ],
)
def test_toml_says_what_the_flags_say(event, folder, saved):
    (folder / "event.toml").write_bytes(saved)
    turnwire("match", folder / "event.toml")
    flags = ("--openings", folder / "book.epd", "--time", "40/60+0.5", "--sprt", "0,5")
    players = ("--player", 1, "name=Zoë seed=4", "--player", 2, "nodes=7")
    event.run(*TWO, *flags, *players, "--games", 2, "--max-plies", 3, "--seed", 1)
    turnwire("match", folder / "event.toml", "--games", 4)
    with EventStore.read(event.path) as store:
        assert [str(p.control) for p in store.plan.players] == ["time=40/60+0.5", "nodes=7"]
    assert event.stored == 4


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("games =", "gmaes =", "line 6: unknown key gmaes; did you mean games?"),
        ("nodes =", "node =", "line 17: unknown key node; did you mean nodes?"),
        ("games = 2", "games = 2.5", "line 6: games must be a whole number"),
        ("games = 2", "games = 2\nGames = 3", "Games is given twice"),
        ("games = 2", "games 2", "line 6: not TOML"),
        ('engine = "random"\nnodes', "nodes", "line 15: a player needs an engine"),
        ("{ seed = 4 }", "{ seed = [4] }", "line 13: seed must be a string"),
        ("[0, 5]", "[" * 5000, "nested too deeply"),
    ],
    ids=lambda text: text[:20],
)
def test_a_mistake_in_toml_names_its_line(folder, right, wrong, message):
    (folder / "event.toml").write_text(TOML.replace(right, wrong))
    assert message in turnwire("match", folder / "event.toml", fails=True)


@given(
    st.integers(0, len(TOML)),
    st.integers(0, 12),
    st.text('[]{}=".,\n0-9/+aeinf', max_size=8) | st.text(max_size=4),
)
def test_damaged_toml_is_read_or_refused(tmp_path_factory, place, cut, insert):
    path = tmp_path_factory.getbasetemp() / "fuzz.toml"
    path.write_text(TOML[:place] + insert + TOML[place + cut :], encoding="utf-8")
    with contextlib.suppress(TurnwireError):
        assert set(read_request(path).values) <= set(SETTINGS)


@given(st.text("0123456789+-/.,; einaf", max_size=9) | st.floats() | st.lists(st.integers()))
def test_any_value_is_read_or_refused(raw):
    for setting in SETTINGS.values():
        with contextlib.suppress(TurnwireError):
            assert setting.read(raw) is not None


def test_the_example_is_a_plan():
    plan, _ = make_plan(read_request(ROOT / "examples/tournament.toml"))
    assert len(plan.players) == 4


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("random",), "at least two players"),
        (("random", "stockfish"), "stockfish names no engine"),
        ((*TWO, "--time", "1+"), "[MOVES/]BASE[+INC]"),
        ((*TWO, "--time", "nan"), "BASE must be a number"),
        ((*TWO, "--games", 0), "games must be"),
        ((*TWO, "--sprt", "5,0"), "ELO0 must be below"),
        ((*TWO, "random", "--sprt", "0,5"), "two players"),
        ((*TWO, "--model", "logistic"), "without sprt"),
        ((*TWO, "--rounds", 3), "swiss"),
        ((*TWO, "--player", 3, "name=x"), "from 1 to 2"),
        ((*TWO, "--player", 2, "hash=1"), "random-2: no option hash"),
        ((*TWO, "--openings", "nowhere.epd"), "no such file"),
        ((*TWO, "--out", "nowhere/x.db"), "cannot write"),
    ],
)
def test_a_bad_command_is_explained_and_leaves_nothing(event, tmp_path, arguments, message):
    assert message in event.refusal(*arguments)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("name", "cause", "said"),
    [
        ("tcp://host/go", "tcp://host/go: no bot go", "tcp://host/go: no bot go"),
        ("uci:./mine -x", "./mine -x exited", "uci:./mine -x: it exited"),
        ("Mine", "./mine --token a exited", "Mine: ./mine --token *** exited"),
    ],
)
def test_an_error_names_its_player_once(name, cause, said):
    assert Player(name, "random").blame(cause) == said


def test_a_long_toml_file_is_read_at_once_and_its_error_is_placed(tmp_path):
    path = tmp_path / "many.toml"
    path.write_text('[[player]]\nengine = "random"\n' * 30_000 + "nodes = 0\n")
    with pytest.raises(TurnwireError, match="line 60001: nodes must be"):
        read_request(str(path))


def test_a_book_is_read_in_the_charset_that_it_names(event, tmp_path):
    """In Shift JIS this character ends with the byte of SGF's escape."""
    book = tmp_path / "book.sgf"
    book.write_bytes("(;CA[Shift_JIS]SZ[9]C[表];B[cc];W[gg])".encode("shift_jis"))
    event.run(*TWO, *SHORT, "--ruleset", "go size=9", "--openings", book)
    assert event.games[0].moves[:2] == ["C7", "G3"]


def test_the_feed_cannot_be_the_store(event):
    assert "different files" in event.refusal(*TWO, "--feed", event.path)


def test_the_commands_in_the_manual_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    manual = (ROOT / "docs/tournaments.md").read_text(encoding="utf-8").replace("\\\n", "")
    commands = "".join(re.findall("```sh\n(.*?)```", manual, re.S)).splitlines()
    assert len(commands) > 4
    for command in commands:
        words = shlex.split(command)[1:]
        if words[0] == "match" and "go size=9" in words:  # Whole games would take half a minute.
            words += ["--max-plies", 10]
        assert turnwire(*words)


def test_a_repeated_name_gets_a_suffix_that_is_free(event):
    event.run(*TWO, "random", "--player", 3, "name=random-2", "--max-plies", 1)
    assert set(event.table) == {"random", "random-2", "random-3"}


@pytest.mark.parametrize(
    ("ruleset", "book", "openings"),
    [
        ("chess", "e2e4 e7e5\n\nd4 d5\n", [["e2e4", "e7e5"], ["d2d4", "d7d5"]]),
        ("chess", '[Event "?"]\n\n1. e4 {x} (1. d4) c5 *\n\n1. c4 *', [["e2e4", "c7c5"], ["c2c4"]]),
        ("go size=9", "(;SZ[9]KM[0];B[ee])(;SZ[9];B[cc];W[gg])", [["E5"], ["C7", "G3"]]),
    ],
)
def test_each_opening_is_played_with_both_colours(event, tmp_path, ruleset, book, openings):
    (tmp_path / "book").write_text(book)
    event.run(*TWO, "--ruleset", ruleset, "--openings", tmp_path / "book", "--games", 6, *SHORT)
    games = event.games
    assert [g.moves[: g.book] for g in games] == [openings[n] for n in (0, 0, 1, 1, 0, 0)]
    assert [g.result.fixture.seats for g in games] == [(0, 1), (1, 0)] * 3


def test_a_book_may_move_but_not_change(event, folder):
    plan = (*TWO, *SHORT, "--openings")
    event.run(*plan, folder / "book.epd")
    assert event.games[0].start == f"{EPD} 0 1"
    (folder / "copy").write_text(f"{EPD}\r\n", encoding="utf-16")
    event.run(*plan, folder / "copy")
    (folder / "copy").write_text("e2e4")
    assert "openings: " in event.refusal(*plan, folder / "copy")


@pytest.mark.parametrize(
    ("ruleset", "book", "message"),
    [
        ("chess", "e2e4\ne2e5\n", "line 2"),
        ("chess", "e4\nf3 e5 g4 Qh4#", "opening 2: its game is over"),
        ("chess", "", "no game"),
        ("go size=9", "(;SZ[19];B[cc])", "size=19"),
        ("chess", "(;SZ[19];B[cc])", "it is for go"),
    ],
)
def test_a_bad_book_is_refused(event, tmp_path, ruleset, book, message):
    (tmp_path / "book").write_text(book)
    assert message in event.refusal(*TWO, "--ruleset", ruleset, "--openings", tmp_path / "book")


def test_a_book_can_be_cut_and_shuffled(event, tmp_path):
    firsts = [f"{file}2{file}4" for file in "abcdefgh"]
    (tmp_path / "book").write_text("".join(f"{move} g8f6\n" for move in firsts))
    book = ("--openings", tmp_path / "book", "--opening-plies", 1, "--shuffle", "--seed", 1)
    event.run(*TWO, *book, "--games", 16, *SHORT)
    order = [" ".join(game.moves[: game.book]) for game in event.games[::2]]
    assert sorted(order) == firsts != order


def test_the_seed_decides_openings_and_varies_the_games(tmp_path):
    def moves(name, *more):
        event = Event(tmp_path / name)
        event.run(*TWO, "--games", 4, "--max-plies", 12, *more)
        return [tuple(game.moves) for game in event.games]

    opened = moves("a", "--seed", 1, "--random-plies", 6)
    assert opened == moves("b", "--seed", 1, "--random-plies", 6)
    assert opened != moves("c", "--seed", 2, "--random-plies", 6)
    assert opened[0][:6] == opened[1][:6] != opened[2][:6]
    assert len(set(moves("d"))) == 4
