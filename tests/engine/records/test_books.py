"""Opening books, as people hand them about."""

import bz2
import gzip
import lzma
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from turnwire.clients.tournament.openings.book import Book
from turnwire.clients.tournament.plan import Plan
from turnwire.engine.records import archives
from turnwire.engine.rules.registry import new_game
from turnwire.protocol.errors import TurnwireError


def openings(path, ruleset="chess"):
    plan = Plan(ruleset=new_game(ruleset).ruleset, players=(), games=2)
    return [" ".join(opening.moves) for opening in Book(plan, ruleset, Path(path)).openings]


@pytest.mark.parametrize("kind", [None, "zip", "tar", "gztar"])
def test_a_folder_or_archive_of_sgf_files(tmp_path, kind):
    files = {"10.sgf": "(;SZ[9];B[cc])", "2.SGF": "(;SZ[9];B[ee])", "more/a.sgf": "(;SZ[9];B[aa])"}
    for name, text in (files | {"README": "Hello", "._2.SGF": "\0\5\26"}).items():
        (tmp_path / "book" / name).parent.mkdir(exist_ok=True)
        (tmp_path / "book" / name).write_text(text)
    path = (
        shutil.make_archive(tmp_path / "a", kind, tmp_path / "book") if kind else tmp_path / "book"
    )
    assert openings(path, "go size=9") == ["E5", "C7", "A9"]
    with pytest.raises(TurnwireError, match=r"2\.SGF: opening 1: it is for go size=9"):
        openings(path, "go size=13")


@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress, lzma.compress])
def test_a_packed_book_with_stray_zero_bytes(tmp_path, pack):
    (tmp_path / "book").write_bytes(pack(b"e4\0\r\nd4 \0\0\n\0c4\0"))
    assert openings(tmp_path / "book") == ["e2e4", "d2d4", "c2c4"]


def test_what_cannot_be_unpacked_says_why(tmp_path, monkeypatch):
    with pytest.raises(TurnwireError, match="holds no file"):
        openings(tmp_path)
    monkeypatch.setattr(archives, "MAX_BYTES", 100)
    for data, cause in {
        gzip.compress(b"e4")[:-5]: "cannot be unpacked",
        b"\x28\xb5\x2f\xfd": "Zstandard; unpack it",
        gzip.compress(b"e4\n" * 50): "larger than",
    }.items():
        (tmp_path / "book").write_bytes(data)
        with pytest.raises(TurnwireError, match=f"book: .*{cause}"):
            openings(tmp_path / "book")


@given(
    st.sampled_from([b"PK\x03\x04", b"\x1f\x8b\x08", b"BZh", bytes(257) + b"ustar\0"]), st.binary()
)
def test_a_damaged_archive_is_refused(tmp_path_factory, magic, rest):
    path = tmp_path_factory.getbasetemp() / "damaged"
    path.write_bytes(magic + rest)
    with pytest.raises(TurnwireError):
        openings(path)


def test_a_chess960_book_under_chess_names_its_ruleset(tmp_path):
    (tmp_path / "book").write_text("nrbkqbrn/pppppppp/8/8/8/8/PPPPPPPP/NRBKQBRN w KQkq - 0 1")
    with pytest.raises(TurnwireError, match="chess960"):
        openings(tmp_path / "book")
    assert openings(tmp_path / "book", "chess960") == [""]
