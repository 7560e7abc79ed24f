from contextlib import suppress
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.engine.games.chess.helpers import PAIRINGS, game_of, scattered
from tests.support import cases
from turnwire.engine.games.chess.strict_san import find_san
from turnwire.engine.support.signal import Signal
from turnwire.protocol.errors import TurnwireError

KINGS = "4k3/8/8/8/8/8/8/4K3"
BUSY = "r3k2r/1P6/8/3pP3/8/2n5/1P1B4/RN2K1NR w KQkq d6 0 1"


@pytest.mark.parametrize(
    ("fen", "reason"),
    [
        ("", "2 to 6 fields"),
        (f"{KINGS} w - - 0 1 more", "2 to 6 fields"),
        ("4k3/8/8/8/8/8/4K3 w", "8 ranks"),
        ("4k3/8/8/8/8/8/7/4K3 w", "rank 2 needs 8 squares"),
        ("4k3/8/8/8/8/8/7X/4K3 w", "X is neither"),
        (f"{KINGS} x", "w or b"),
        (f"{KINGS} w KX", "castling"),
        (f"{KINGS} w - e9", "en passant"),
        (f"{KINGS} w - - -1 1", "halfmove clock"),
        (f"{KINGS} w - - 0 99999999999", "move number"),
        ("8/pppppppp/8/8/8/8/PPPPPPPP/8 w", "White needs one king"),
        ("3kk3/8/8/8/8/8/8/4K3 w", "Black needs one king, and has 2"),
        ("P3k3/8/8/8/8/8/8/4K3 w", "first or last rank"),
        ("4k3/8/8/8/8/P7/PPPPPPPP/4K3 w", "more than 8 pawns"),
        ("4k3/8/8/8/8/NNNNNNNN/NNNNNNNN/4K3 w", "more than 16 units"),
        ("4k3/8/8/8/8/8/4R3/4K3 w", "Black is in check, but is not to move"),
        ("8/8/8/8/8/8/4k3/4K3 b", "White is in check"),
        ("R3k3/8/5N2/8/8/8/4R3/4K3 b", "more than two"),
        ("8" * 2000, "longer than"),
    ],
)
def test_an_impossible_fen_is_refused(fen, reason):
    with pytest.raises(TurnwireError, match=reason) as refusal:
        game_of(fen=fen)
    assert refusal.value.code == "bad-position"


@pytest.mark.parametrize(
    ("pairing", "placement", "sent", "kept"),
    [
        ("human-human", KINGS, "w KQkq e6 0 0", "w - - 0 1"),
        ("human-human", KINGS, " B\t", "b - - 0 1"),
        ("human-human", "r3k3/8/8/8/8/8/8/4K2R", "w qkHA -", "w Kq - 0 1"),
        ("human-human", "4k3/8/8/3Pp3/8/8/8/4K3", "w - E6", "w - e6 0 1"),
        ("human-human", "4k3/8/8/3Pp3/8/8/8/4K3", "b - e6", "b - - 0 1"),
        ("elf-human", "4k3/8/8/8/2p1P3/8/8/4K3", "b - d3", "b - d3e4 0 1"),
        ("elf-human", "4k3/8/8/8/2P1P3/8/8/4K3", "b - d3", "b - - 0 1"),
    ],
)
def test_a_stale_fen_is_repaired(pairing, placement, sent, kept):
    assert game_of(pairing, f"{placement} {sent}").position() == f"{placement} {kept}"


def test_an_en_passant_square_that_could_mean_two_fairies_is_refused():
    with pytest.raises(TurnwireError, match="d3c4 or d3e4"):
        game_of("elf-orc", "4k3/8/8/8/2PpP3/8/8/4K3 b - d3")


@pytest.mark.parametrize(
    ("move", "spellings"),
    [
        ("e5d6", "exd6|exd6 e.p.|ed6|e5xd6|Pxd6|EXD6"),
        ("e5e6", "e6|e6!?|Pe6|e5-e6|E6"),
        ("b2c3", "bxc3|b2c3"),
        ("d2c3", "Bxc3|Bc3|B:c3|♗xc3|Bd2xc3"),
        ("g1f3", "Nf3|nf3|Ngf3|N1f3|g1f3| Nf3+ "),
        ("b7a8q", "bxa8=Q+|bxa8Q|ba8q|bxa8(Q)"),
    ],
)
def test_san_as_people_write_it(move, spellings):
    game = game_of(fen=BUSY)
    assert {game.read_san(san) for san in spellings.split("|")} == {move}


@pytest.mark.parametrize("san", ["O-O-O", "0-0-0+", "o-o-o", "OOO"])
def test_castling_in_san(san):
    assert game_of(fen="4k3/8/8/8/8/8/8/R3K3 w Q").read_san(san) == "e1c1"


@pytest.mark.parametrize(
    ("san", "reason"),
    [("b8", "ambiguous"), ("d6", "no such unit"), ("O-O", "cannot castle"), ("?", "not a move")],
)
def test_bad_san_is_refused(san, reason):
    with pytest.raises(TurnwireError, match=reason):
        game_of(fen=BUSY).read_san(san)


@pytest.mark.parametrize("pairing", PAIRINGS)
def test_san_names_one_move_to_the_strict_reader_and_to_the_lenient(pairing):
    dice = Random(pairing)
    for game in (scattered(dice, pairing) for _ in range(10)):
        for move in game.legal():
            assert find_san(game.board, game.san(move)) == move
            assert game.read_san(f"{game.san(move)}!?") == move


def test_san_of_fairies_and_guards():
    fairies = game_of("elf-orc")
    assert [fairies.san(move) for move in ("b2a3", "a2c4", "e2c4")] == ["a3", "ac4", "ec4"]
    assert [fairies.read_san(san) for san in ("Pa3", "Pac4", "e2c4")] == ["b2a3", "a2c4", "e2c4"]
    guards = game_of("orc-elf", "4k3/8/8/2Pp4/3P4/8/8/4K3 w")
    assert [guards.san(move) for move in ("d4d5", "c5d5")] == ["dxd5", "cxd5"]


@given(st.sampled_from(cases("asymmetric-perft")), st.randoms(use_true_random=False))
def test_no_fen_harms_the_kernel(case, random):
    for _ in range(20):
        text = list(case["fen"])
        for _ in range(random.randint(1, 3)):
            text[random.randrange(len(text))] = random.choice([*"PNBRQKpnbrqk1368/ -wbe²", ""])
        with suppress(TurnwireError):
            game = game_of(random.choice(PAIRINGS), "".join(text), setup="free")
            assert game.perft(2, Signal()) >= 0
            assert type(game)(game.settings, game.position()).position() == game.position()


@given(st.integers(), st.lists(st.text("abcdefgh12345678PNBRQKqnxO-=+ß", max_size=7) | st.text()))
def test_any_text_is_a_legal_move_or_is_refused(seed, texts):
    random = Random(seed)
    game = scattered(random, random.choice(PAIRINGS))
    cells = [file + rank for file in "abcdefgh" for rank in "12345678"]
    for text in texts + ["".join(random.sample(cells, 2)) for _ in range(40)]:
        for read in (game.check, game.read_san):
            with suppress(TurnwireError):
                assert read(text) in game.legal()
