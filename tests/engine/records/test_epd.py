import json
import re

import pytest

from tests.support import ROOT, SAMPLES
from turnwire.engine import new_game
from turnwire.engine.records.formats import read_file, read_records, write_record
from turnwire.protocol.errors import TurnwireError
from turnwire.protocol.values import Outcome

EPD = "rnbqkbnr/ppp2ppp/8/3Pp3/8/8/PPPP1PPP/RNBQKBNR w KQkq e6"
KINGS = "8/8/4k3/8/4P3/4K3/8/8 b - -"


@pytest.mark.parametrize("ruleset", [None, "chess", "go"])
def test_epd_of_four_fields(ruleset):
    assert "d5e6" in next(read_records(EPD, ruleset)).game().legal()


@pytest.mark.parametrize(
    ("line", "counters", "moves"),
    [
        (f'{KINGS} bm Kd6; id "no moves; #1"; hmvc 3; fmvn 40;', "3 40", []),
        (f"  {KINGS}\t7 9  # a remark", "7 9", []),
        (f"{KINGS} 7 9 ;D1 5 ;D2 30", "7 9", []),
        (f"position fen {KINGS} 0 1 moves e6d6 Kd4", "0 1", ["e6d6", "e3d4"]),
    ],
)
def test_what_may_follow_a_position(line, counters, moves):
    [record] = read_records(line)
    assert (record.start, record.moves) == (f"{KINGS} {counters}", moves)


def test_lists_of_moves():
    text = "# openings\n\ne2e4, e7e5\nd4 d5 2.c4 *\nstartpos moves g1f3\nruleset go size=9\ne5 PASS"
    assert [" ".join(record.moves) for record in read_records(text)] == [
        *("e2e4 e7e5", "d2d4 d7d5 c2c4", "g1f3", "E5 pass")
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("e2e4\n\ne2e4 e2e4", "line 3: e2e4 is illegal: .* e2"),
        ("Best openings\ne2e4", "line 1: neither a position nor moves of chess"),
        (f"{EPD}\n8/8/8 w - -", "line 2: "),
        ("# nothing\n", "no game"),
        ('{"moves": []}', "line 1: the game has no ruleset"),
        ('{"ruleset": "go", "moves": []}\n{"moves": [}', "line 2: not JSON"),
        ('{"ruleset": "go", "moves": "A1"}', "moves must be a list"),
        ('{"version": 2}', "upgrade"),
        ('{"a": ' + "[" * 100_000, "nested too deeply"),
    ],
    ids=range(9),
)
def test_errors_name_the_line_and_the_cause(text, message):
    with pytest.raises(TurnwireError, match=message):
        list(read_records(text))


def test_json_needs_only_the_documented_keys():
    game = {"players": {"white": "a"}, "moves": ["e2e4"], "winner": "white", "reason": "time"}
    for text in (json.dumps(game), json.dumps([game], indent=2)):
        [record] = read_records(text, "chess")
        assert json.loads(write_record(record, "jsonl")).items() >= game.items()


def test_a_files_errors_name_it(tmp_path):
    (tmp_path / "book.epd").write_bytes(f"{EPD}\r\nrubbish\r\n".encode("utf-16"))
    with pytest.raises(TurnwireError, match=r"book\.epd: line 2"):
        list(read_file(tmp_path / "book.epd"))


def test_the_manuals_examples_read():
    blocks = re.findall(r"```\w+\n(.*?)```", (ROOT / "docs/files.md").read_text(), re.DOTALL)
    assert [[len(record.moves) for record in read_records(block)] for block in blocks] == [
        [3, 0, 2, 3],
        [1],
        [2],
    ]


@pytest.mark.parametrize("format", ["sgf", "pgn", "jsonl"])
def test_files_of_version_1_still_read(format):
    go, chess = read_file(SAMPLES / f"records/version-1.{format}")
    assert (go.ruleset, go.game().handicap) == ("go size=9 komi=0.5 rules=chinese", 2)
    assert (go.moves, go.outcome) == (["E5", "pass", "J1"], Outcome("white", "crash"))
    assert (chess.game().variant, chess.plies[1].clock) == ("elf-orc", 3661.25)
    assert (chess.plies[1].evaluation.score, chess.tags["TimeControl"]) == (-35, "10+0.1")


@pytest.mark.parametrize(
    ("text", "advice"),
    [("My openings\ne2e4", "a title needs a #"), ('[Event “x"]\n1. e4 *', "straight quotes")],
)
def test_a_slip_in_the_first_line_gets_its_remedy(text, advice):
    with pytest.raises(TurnwireError, match=f"line 1: .*{advice}"):
        list(read_records(text))


def test_an_initial_that_two_players_share_names_neither(monkeypatch):
    rules = type(new_game("go"))
    monkeypatch.setattr(rules, "players", ("red", "rust"))
    assert rules.find_player("RUST") == "rust"
    with pytest.raises(TurnwireError, match="red or rust, not r"):
        rules.find_player("r")


def test_xboards_capture_in_two_legs_is_one_move():
    [record] = read_records("1. e4 a6 2. e5 f5 3. e5xf5-f6 *")
    assert record.moves[-1] == "e5f6"


def test_epd_from_a_word_processor():
    [record] = read_records("4k3/8/8/8/8/8/P7/4K3 w – — id “Caro–Kann; late”; fmvn 9;")
    assert record.start == "4k3/8/8/8/8/8/P7/4K3 w - - 0 9"
    assert record.tags == {"Opening": "Caro–Kann; late"}


@pytest.mark.parametrize("remark", ['the "long" step', "the “long” step"])
def test_quotes_in_a_remark_do_not_hide_the_moves(remark):
    [record] = read_records(f"4k3/8/8/8/8/8/P7/4K3 w - - 0 1 moves a2a4 # {remark}")
    assert record.moves == ["a2a4"]
