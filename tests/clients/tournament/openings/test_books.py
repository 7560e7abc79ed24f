"""Polyglot books, balanced openings, drawn starts and endgame tables."""

import struct
import sys

import chess
import chess.polyglot
import pytest

from tests.clients.tournament.helpers import player, turnwire
from tests.clients.tournament.syzygy import write_tables
from turnwire.clients.tournament.tablebase import tablebase
from turnwire.engine import new_game
from turnwire.engine.records.formats import read_records

TWO = ("random", "random")


def polyglot(path, lines):
    """The format spells castling as the king taking its rook."""
    entries = set()
    for line, weight in lines.items():
        board = chess.Board(chess960=True)
        for san in line.split():
            key, move = chess.polyglot.zobrist_hash(board), board.push_san(san)
            entries.add((key, move.from_square << 6 | move.to_square, weight, 0))
    path.write_bytes(b"".join(struct.pack(">QHHI", *entry) for entry in sorted(entries)))
    return path


def test_a_polyglot_book_is_walked_by_its_weights(event, tmp_path):
    lines = {"e4 e5 Nf3 Nc6 Bc4 Bc5 O-O": 9, "d4 d5": 3, "a4 a5": 0}
    book = ("--openings", polyglot(tmp_path / "book.BIN", lines), "--seed", 1)
    event.run(*TWO, *book, "--games", 40, "--max-plies", 8)
    openings = [" ".join(game.moves[: game.book]) for game in event.games]
    assert set(openings) == {"e2e4 e7e5 g1f3 b8c6 f1c4 f8c5 e1g1", "d2d4 d7d5"}
    assert openings[::2] == openings[1::2] and openings.count("d2d4 d7d5") < 20
    cut = turnwire("openings", "--ruleset", "chess", *book, "--opening-plies", 1)
    assert sorted(record.moves for record in read_records(cut)) == [["d2d4"], ["e2e4"]]


@pytest.mark.parametrize(
    ("data", "ruleset", "cause"),
    [(b"abc", "chess", "16 bytes"), (b"", "chess", "no move"), (b"", "go", "are for chess")],
)
def test_a_bad_polyglot_book_is_refused(event, tmp_path, data, ruleset, cause):
    (tmp_path / "b.bin").write_bytes(data)
    assert cause in event.refusal(*TWO, "--ruleset", ruleset, "--openings", tmp_path / "b.bin")


def test_the_extra_is_named_where_it_is_missing(event, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "chess.polyglot", None)
    assert "turnwire[books]" in event.refusal(*TWO, "--syzygy", tmp_path)


def test_balance_keeps_out_openings_that_give_up_a_man(event, tmp_path):
    def leads(*flags):
        text = turnwire(
            "openings",
            "--ruleset",
            "chess",
            "--random-plies",
            30,
            "--seed",
            1,
            "--count",
            12,
            *flags,
        )
        (tmp_path / "book").write_text(text)
        values = dict(zip("PNBRQpnbrq", (1, 3, 3, 5, 9, -1, -3, -3, -5, -9), strict=True))
        boards = (record.game().position().split()[0] for record in read_records(text))
        return sum(abs(sum(values.get(letter, 0) for letter in board)) for board in boards)

    assert leads() > leads("--balance", "50,1000")
    event.run(*TWO, "--random-plies", 30, "--seed", 1, "--balance", "50,1000", "--max-plies", 31)
    first = next(read_records((tmp_path / "book").read_text()))
    assert [game.moves[:30] for game in event.games] == [first.moves] * 2


def test_a_balanced_book_is_written_for_any_ruleset(event, tmp_path):
    flags = ("--ruleset", "go size=5", "--random-plies", 2, "--balance", "400,50", "--count", 3)
    (tmp_path / "book").write_text(turnwire("openings", *flags, "--seed", 1))
    event.run(*TWO, *flags[:2], "--openings", tmp_path / "book", "--games", 6, "--max-plies", 3)
    assert len({tuple(game.moves[:2]) for game in event.games}) == 3


@pytest.mark.parametrize(("ruleset", "starts"), [("chess960", 3), ("chess960 number=518", 1)])
def test_each_pair_draws_its_own_start_unless_one_is_chosen(event, ruleset, starts):
    event.run(*TWO, "--ruleset", ruleset, "--games", 6, "--max-plies", 2, "--seed", 1)
    played = [game.start for game in event.games]
    assert played[::2] == played[1::2] and len(set(played)) == starts


@pytest.mark.parametrize(
    ("position", "wdl", "dtz", "winner"),
    [
        ("8/8/8/4k3/8/8/8/R3K3 w - - 0 1", 2, 27, "white"),
        ("8/8/8/4k3/8/8/8/R3K3 b - - 60 90", 2, 27, "white"),
        ("8/8/8/4k3/8/8/8/R3K3 w - - 72 90", 2, 27, "white"),
        ("8/8/8/4k3/8/8/8/R3K3 w - - 74 90", 2, 27, None),
        ("8/8/8/4k3/8/8/8/R3K3 w - - 90 90", 2, 27, None),
        ("4k3/8/4K3/8/8/8/8/R7 w - - 98 90", 2, 1, "white"),
        ("8/8/8/8/8/1k6/p7/7K w - - 99 90", 2, 1, None),
        ("8/8/8/8/8/1k6/p7/7K b - - 98 90", 2, 1, "black"),
        ("k7/8/K7/P7/8/8/8/8 w - - 0 1", 0, None, None),
    ],
)
def test_the_tables_mind_the_fifty_move_rule(tmp_path, position, wdl, dtz, winner):
    adjudicate = tablebase(write_tables(tmp_path, wdl, dtz), "chess")
    assert adjudicate(new_game("chess", position=position), []) == (winner, "tablebase")


def test_a_win_that_the_fifty_move_rule_always_prevents_is_a_draw(tmp_path):
    game = new_game("chess", position="8/8/8/4k3/8/8/8/R3K3 w - - 0 1")
    assert tablebase(write_tables(tmp_path, wdl=1), "chess")(game, []) == (None, "tablebase")


@pytest.mark.parametrize(
    ("position", "dtz"),
    [
        pytest.param("8/8/8/4k3/8/8/8/R3K3 w - - 73 90", 27, id="too close to call"),
        pytest.param("8/8/8/4k3/8/8/8/R3K3 w - - 10 90", None, id="no DTZ table"),
        pytest.param("8/8/8/4k3/8/8/8/N3K3 w - - 0 1", 27, id="no table"),
        pytest.param("8/8/8/4k3/8/8/8/RR2K3 w - - 0 1", 27, id="too many pieces"),
    ],
)
def test_play_goes_on_where_the_tables_cannot_tell(tmp_path, position, dtz):
    adjudicate = tablebase(write_tables(tmp_path, dtz=dtz), "chess")
    assert adjudicate(new_game("chess", position=position), []) is None


def test_the_tables_end_a_game_once_it_is_in_them(event, tmp_path):
    (tmp_path / "book").write_text("7k/8/8/8/8/8/1r6/K5Q1 w - - 0 1\n")
    flags = ("--openings", tmp_path / "book", "--syzygy", write_tables(tmp_path), "--games", 1)
    event.run(player("Puppet"), "random", "--player", 1, "name=a moves=a1b2", *flags)
    assert event.endings == [("a", "tablebase")] and event.games[0].moves == ["a1b2"]


def test_tables_that_cannot_serve_are_refused(event, tmp_path):
    assert "no Syzygy table" in event.refusal(*TWO, "--syzygy", tmp_path)
    assert "for chess" in event.refusal(
        *TWO, "--syzygy", tmp_path, "--ruleset", "asymmetric-chess white=elf"
    )
    (tmp_path / "KQvK.rtbw").write_bytes(b"oops")
    assert "cut short" in event.refusal(*TWO, "--syzygy", tmp_path)
