"""Framing and words, in both encodings."""

import itertools
import tracemalloc
from contextlib import suppress

import msgpack
import pytest
from hypothesis import given
from hypothesis import strategies as st

from turnwire.protocol.errors import TurnwireError
from turnwire.protocol.go import leela
from turnwire.protocol.lines import MAX_MESSAGE, LineReader, Overlong
from turnwire.protocol.native import rpc, text, text_client
from turnwire.protocol.native.fields import line_records, read_info
from turnwire.protocol.native.messages import Event, Reply, Request
from turnwire.protocol.options import Option
from turnwire.protocol.table import COMMANDS
from turnwire.protocol.values import Info, Line
from turnwire.protocol.words import read_fields, write_fields


def pieces(data, cuts):
    bounds = [0, *sorted(cut % (len(data) + 1) for cut in cuts), len(data)]
    return [data[a:b] for a, b in itertools.pairwise(bounds)]


@pytest.mark.parametrize(
    ("line", "request_"),
    [
        ("name", Request(None, "name")),
        ("0 name", Request(0, "name")),
        ("9\tkomi 6.5 # x\r", Request(9, "komi", ["6.5"], {})),
        ("na\x00m\x7fe", Request(None, "name")),
        ("  # note", None),
        (" \t", None),
        ("genmove  b   time=1", Request(None, "genmove", ["b"], {"time": "1"})),
        ('set-option "A b" "\\u0023="', Request(None, "set-option", ["A b", "#="], {})),
        ('set-position a=b  "c', Request(None, "set-position", ['a=b  "c'])),
        ("auth c2VjcmV0==", Request(None, "auth", ["c2VjcmV0=="])),
    ],
)
def test_a_request_is_read_as_gtp_says(line, request_):
    assert text.read_request(line) == request_


@given(st.lists(st.text(), max_size=3), st.dictionaries(st.sampled_from(["a", "b-c"]), st.text()))
def test_any_words_survive_a_line(positional, named):
    (line,) = LineReader().feed(text_client.write_request(Request(1, "play", positional, named)))
    request = text.read_request(line)
    assert (list(request.positional), request.named, request.error) == (positional, named, None)


def test_a_position_cannot_smuggle_a_command():
    with pytest.raises(TurnwireError, match="one text line"):
        text_client.write_request(Request(1, "set-position", ["x\nquit"]))


def test_a_record_keeps_its_types():
    record = {"over": True, "winner": None, "n": 3, "x": -0.5, "moves": ["a", "1"], "name": "1 #"}
    assert read_fields(write_fields(record)) == record
    assert write_fields({"black": 12.0, "moves": []}) == "black=12 moves="


@given(st.text())
def test_no_reply_holds_an_empty_line(message):
    reply = text.write_failure(1, None, TurnwireError("limit", message))
    assert reply.index(b"\n\n") == len(reply) - 2


@given(st.binary(max_size=60).map(lambda b: b.replace(b"\x01", b"\n")), st.lists(st.integers(0)))
def test_lines_do_not_depend_on_the_cuts(data, cuts):
    whole, cut = LineReader(8), LineReader(8)
    lines = [line for piece in pieces(data, cuts) for line in cut.feed(piece)] + cut.finish()
    expected = whole.feed(data) + whole.finish()
    assert [isinstance(line, Overlong) or line for line in lines] == [
        isinstance(line, Overlong) or line for line in expected
    ]


def test_an_overlong_line_is_reported_once_and_not_kept():
    reader, chunk = LineReader(), b"x" * 65536
    tracemalloc.start()
    lines = reader.feed(b"5 ") + [line for _ in range(500) for line in reader.feed(chunk)]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2 * MAX_MESSAGE
    assert [text.read_request(line).id for line in lines] == [5]
    assert reader.feed(b"x\nname\n") == ["name"]


@given(st.lists(st.integers(0)))
def test_replies_do_not_depend_on_the_cuts(cuts):
    codec = text_client.TextCodec()
    for number, name in enumerate(["legal", "analyze", "undo"]):
        codec.encode(Request(number, name))
    data = b"thinking...\r\n=0 a b\r\n\r\n=1\nrank=1 pv=a\nnodes=2 move=a\n\n?2 cannot undo\n\n"
    *messages, failure = [m for piece in pieces(data, cuts) for m in codec.feed(piece)]
    assert messages == [
        Reply(0, ["a", "b"]),
        Event([{"rank": 1, "pv": ["a"]}]),
        Reply(1, {"nodes": 2, "move": "a"}),
    ]
    assert failure.error.code == "cannot-undo"


@given(st.lists(st.integers(0)))
def test_msgpack_does_not_depend_on_the_cuts(cuts):
    messages = [[0, 1, "play", ["b", "D4" * 200]], [0, 2, "genmove", [{"time": 0.5}]], 7]
    reader, data = rpc.MessageReader(), b"".join(map(msgpack.packb, messages))
    assert [m for piece in pieces(data, cuts) for m in reader.feed(piece)] == messages


@pytest.mark.parametrize(
    "data",
    [
        b"\xdd\x7f\xff\xff\xff" + b"\x01" * 2 * MAX_MESSAGE,
        b"\xdb\x7f\xff\xff\xff" + b"x" * 2 * MAX_MESSAGE,
        b"\x91" * 5000,
        b"\xdd\x00\x0f\x00\x00" * 5000,
        b"\x94\xc1",
        b"\x81\x90\x01",
    ],
    ids=["array", "string", "nesting", "nested claims", "reserved byte", "array as key"],
)
def test_bad_msgpack_is_refused_in_bounded_memory(data):
    tracemalloc.start()
    with pytest.raises(TurnwireError):
        list(rpc.MessageReader().feed(data))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5 * MAX_MESSAGE


@given(st.binary(max_size=80), st.sampled_from(sorted(COMMANDS)))
def test_noise_raises_nothing_but_our_error(data, name):
    for codec in (text_client.TextCodec(), rpc.RpcCodec()):
        codec.encode(Request(1, name))
        with suppress(TurnwireError):
            assert all(isinstance(m, Reply | Event) for m in codec.feed(b"= " + data + b"\n\n"))
    with suppress(TurnwireError):
        assert all(rpc.read_request(m).name is not None for m in rpc.MessageReader().feed(data))
    assert isinstance(leela.read_info("info move " + data.decode("latin-1")), Info)


@pytest.mark.parametrize("raw", ["nan", "inf", "1e999", "1_0", "٣", "", "9" * 5000, True, [1], 11])
@pytest.mark.parametrize("kind", ["int", "float"])
def test_a_number_is_a_plain_finite_number_in_range(kind, raw):
    with pytest.raises(TurnwireError, match=r"size must be a .*number from 1 to 10"):
        Option("size", kind, minimum=1, maximum=10).read(raw)


def test_analysis_survives_both_formats():
    lines = (Line(("D4", "pass"), winrate=0.5, visits=7), Line(("E5",), winrate=0.25, visits=3))
    info = Info(nodes=10, lines=lines)
    shares = tuple(line._replace(prior=line.visits / 10) for line in lines)
    assert leela.read_info(leela.write_info(info)) == info._replace(lines=shares)
    assert read_info(line_records(info, 2)) == info


@pytest.mark.parametrize(
    ("words", "colour", "interval"),
    [("", None, 1), ("50", None, 0.5), ("B 50", "b", 0.5), ("w interval 10 minmoves 3", "w", 0.1)],
)
def test_lz_arguments(words, colour, interval):
    assert leela.read_arguments(words.split())[:2] == (colour, interval)
