"""A Windows path between double quotes is read as it was typed, and real escapes still work."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from turnwire.engine.support.toml import read_toml
from turnwire.protocol.errors import TurnwireError
from turnwire.protocol.windows_paths import escape_paths
from turnwire.protocol.words import read_words

PATHS = [
    *(r"C:\Program Files\sf", r"D:\tb\five men", r"C:\new", r"c:\users\ann", "D:\\tb\\", "C:\\"),
    *(r"\\nas\nets", r"..\nets", r"nets\best.onnx", r"books\new.pgn", r"uci:C:\nets\a b.exe -x"),
]


def read_both_ways(quoted, folder):
    path = folder / "settings.toml"
    path.write_text(f'dir = {quoted}  # "C:\\x"\nnext = "1"\n', encoding="utf-8")
    words = read_words(escape_paths(f'dir={quoted} next="1"')).named
    assert words["next"] == read_toml(path).raw("next") == "1"
    return {words["dir"], read_toml(path).raw("dir")}


@pytest.mark.parametrize("path", PATHS)
def test_a_path_may_have_single_or_double_backslashes(path, tmp_path):
    assert read_both_ways(f'"{path}"', tmp_path) == {path}
    assert read_both_ways(json.dumps(path), tmp_path) == {path}


@pytest.mark.parametrize("text", ['say "hi"', "One line.\nAnother line.", "café", "a\\b"])
def test_other_escapes_keep_their_meaning(text, tmp_path):
    assert read_both_ways(json.dumps(text), tmp_path) == {text}


def test_a_spec_in_toml_may_quote_its_path(tmp_path):
    quoted = r'"uci:\"C:\Program Files\sf.exe\" --fast"'
    assert read_both_ways(quoted, tmp_path) == {r'uci:"C:\Program Files\sf.exe" --fast'}


@given(st.text('Cbnt:.\\/ "u0'))
def test_fuzz_any_text_that_is_escaped_properly_reads_back(text):
    assert read_words(escape_paths(json.dumps(text))).positional == [text]
    try:
        read_words(escape_paths(text))
    except TurnwireError as error:
        assert error.code == "bad-argument"


def test_on_the_wire_only_a_path_that_is_no_json_string_is_taken_as_typed():
    assert read_words(r'"C:\My Games\a.sgf" "a:\tb"').positional == [r"C:\My Games\a.sgf", "a:\tb"]
