"""Reading a TOML file into its models, and what a file may not cost."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from turnwire.engine.support.schema import Port, TableModel
from turnwire.engine.support.toml import MAX_KEY_PARTS, read_toml
from turnwire.protocol.errors import TurnwireError

DOTS = "a." * 20_000 + "a"


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("toml") / "file.toml"

    def read(text):
        path.write_text(text, encoding="utf-8")
        return read_toml(path)

    return read


class Server(TableModel, frozen=True):
    name: str
    host: str = "here"
    web_port: Port | None = None
    public: bool = False
    names: tuple[str, ...] = ()
    log: Path | None = None


def test_values_may_be_written_loosely(read):
    table = read("HOST = ''\nWeb_Port = ' 80 '\npublic = 'Yes'\nnames = 'a'\nlog = 7")
    assert table.read(Server("s")) == Server("s", "here", 80, True, ("a",), table.path.parent / "7")


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("web-port = true", "web-port must be a whole number from 0 to 65535, not True"),
        ("web-port = 2.5", "web-port must be a whole number"),
        ("web-port = '1_0'", "web-port must be a whole number"),
        ("public = 2", "public must be true or false, not 2"),
        ("names = [1]", "names must be a list of strings"),
        ("log = []", "log must be text"),
        ("name = 'other'", "unknown key name; did you mean names?"),
    ],
)
def test_a_bad_value_is_named_with_its_line(read, line, complaint):
    with pytest.raises(TurnwireError, match=f"line 2: {complaint}"):
        read(f"host = 'a'\n{line}").read(Server("s"))


@pytest.mark.parametrize(
    "key", [DOTS, DOTS.replace("a", ' "=,#" '), DOTS.replace("a", "''")], ids=len
)
@pytest.mark.parametrize("form", ["KEY = 1", "[KEY]", "[[KEY]]", "x = {KEY = 1}"])
def test_a_key_of_many_parts_is_refused_unparsed(read, key, form):
    with pytest.raises(TurnwireError, match="line 3: a key has more than 16 parts"):
        read('a = """\n""""\n' + form.replace("KEY", key))


def test_dots_elsewhere_are_not_counted(read):
    quotes = ['"', "'", '"""', "'''"]
    lines = [f"s{n} = {quote}{DOTS}{quote} # {DOTS}" for n, quote in enumerate(quotes)]
    table = read("\n".join([*lines, f"list = {[0.5] * 99}", "b." * (MAX_KEY_PARTS - 1) + "c = 1"]))
    assert [table.get(f"s{n}", str) for n in range(4)] == [DOTS] * 4 and "b" in table


@given(st.lists(st.sampled_from(['"', "'", "\\", "#", "\n", "." * 20])).map("".join))
def test_no_string_hides_a_key_or_is_taken_for_one(read, text):
    line = f"a = {json.dumps(text)}\n"
    assert read(line).raw("a") == text
    with pytest.raises(TurnwireError, match="line 2: a key"):
        read(line + "b." * MAX_KEY_PARTS + "c = 1")


def test_a_number_too_long_to_write_is_refused(read):
    with pytest.raises(TurnwireError, match="line 1: a number is too long"):
        read("port = 0x" + "f" * 20_000)
