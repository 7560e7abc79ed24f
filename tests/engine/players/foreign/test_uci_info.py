"""The kernel that reads UCI's `info` line."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from turnwire.engine.players.foreign.uci.info import read_info
from turnwire.protocol.values import Info, Line

WORDS = [
    "depth",
    "seldepth",
    "multipv",
    "score",
    "cp",
    "mate",
    "nodes",
    "time",
    "wdl",
    "pv",
    "string",
    "e2e4",
    "-",
    "+",
    "-0",
    "7",
    "99999",
]
numbers = st.integers(-(10**15) + 1, 10**15 - 1)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("", Info()),
        ("info depth", Info()),
        ("info depth nodes 5", Info(5)),
        ("info\tdepth  3\tnodes +7", Info(7, depth=3)),
        ("info depth 3x nodes 1234567890123456", Info()),
        ("info score cp 12.5", Info(lines=(Line((), 12),))),
        ("info wdl 1 1 pv a1a2 é", Info(lines=(Line(("a1a2", "é")),))),
        ("info wdl 1 2 1 pv a1a2", Info(lines=(Line(("a1a2",), winrate=0.5, drawrate=0.5),))),
        ("info pv a1a2 currline 1 b1b2", Info(lines=(Line(("a1a2",)),))),
        ("info nodes 4 string nodes 5 pv a1a2", Info(4)),
    ],
)
def test_an_odd_line_gives_what_it_can(line, expected):
    assert read_info(line) == (1, expected)


@given(numbers, numbers, numbers, numbers, st.randoms())
def test_every_number_is_read_in_any_order(rank, depth, mate, nodes, chance):
    fields = [f"multipv {rank}", f"depth {depth}", f"score mate {mate}", f"nodes {nodes}", "pv a b"]
    chance.shuffle(fields)
    expected = Info(nodes, depth=depth, lines=(Line(("a", "b"), mate=mate),))
    assert read_info(" ".join(["info", *fields])) == (rank, expected)


@given(st.lists(st.sampled_from(WORDS) | st.text(st.characters(), max_size=20)))
def test_fuzzed_lines_give_whole_values(words):
    rank, info = read_info(" ".join(words))
    assert isinstance(rank, int) and Info(*info) == info
    assert all(Line(*line) == line for line in info.lines)
