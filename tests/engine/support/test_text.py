import io
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from turnwire.engine.support.text import decode, read_stream, read_text
from turnwire.protocol.errors import TurnwireError

TEXT = 'name = "Müller"\n\nkomi = 6.5\n'


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "latin-1", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
def test_every_way_to_save_reads_alike(encoding, ending):
    assert decode(TEXT.replace("\n", ending).encode(encoding)) == TEXT


def test_windows_punctuation_and_a_declared_charset():
    assert decode("It costs “€5”.\n".encode("cp1252")) == "It costs “€5”.\n"
    assert decode("本因坊".encode("shift_jis"), "Shift_JIS") == "本因坊"
    assert decode("本因坊".encode(), "Shift_JIS") == "本因坊"


def test_an_accent_counts_however_late_it_comes():
    text = "1. e4 e5 2. Nf3 Nc6 *\n" * 50_000 + '[White "Карпов"]\n'
    for charset in ("utf-8", "cp1251"):
        assert decode(text.encode(charset)) == text


def test_ascii_is_read_without_loading_the_detector():
    script = "import sys, turnwire.engine.support.text as t; t.decode(b'a'); print(*sys.modules)"
    assert "chardet" not in subprocess.check_output([sys.executable, "-c", script], text=True)


@given(st.text(st.characters(exclude_categories=["Cc", "Cs"], exclude_characters="\ufeff")))
def test_utf_8_is_never_taken_for_anything_else(text):
    assert decode(text.encode()) == text


def test_a_cut_character_spoils_only_itself():
    assert decode("本因坊秀策".encode() * 3 + "本".encode()[:2]) == "本因坊秀策" * 3 + "\ufffd"


def test_a_stream_is_refused_as_soon_as_it_passes_the_limit():
    stream = io.BytesIO(bytes(8 * 2**20))
    with pytest.raises(TurnwireError, match="larger than 1 MiB"):
        read_stream(stream, 2**20)
    assert stream.tell() == 2 * 2**20


def test_errors_name_the_file_and_the_cause(tmp_path):
    (tmp_path / "big").write_bytes(b"x" * (2**20 + 1))
    (tmp_path / "binary").write_bytes(b"some text\nand more of it\0 and the rest")
    (tmp_path / "cut").write_bytes("a\nb".encode("utf-16")[:-1])
    for name, cause in {
        "absent": "no such file",
        "": "a folder",
        "big": "larger than 1 MiB",
        "binary": "line 2: a zero byte",
        "cut": "line 2: the text is not valid UTF-16",
    }.items():
        with pytest.raises(TurnwireError, match=f"{name}: {cause}"):
            read_text(tmp_path / name, limit=2**20)


@given(st.binary())
def test_any_bytes_give_text_or_a_refusal(data):
    try:
        assert b"\r" not in decode(data).encode()
    except TurnwireError as error:
        assert error.code == "bad-file"


@pytest.mark.parametrize("moves", ["1. e4 e5 ½-½", "1. e4 e5\n½–½", "1. e4± 1… e5 1–0"])
@pytest.mark.parametrize("name", ["Short", "Hübner"])
def test_the_signs_of_a_score_do_not_make_it_cyrillic(moves, name):
    text = f'[White "{name}"]\n\n{moves}\n' * 3
    assert decode(text.encode("cp1252")) == text
