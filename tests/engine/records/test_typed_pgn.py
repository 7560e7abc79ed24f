"""PGN as people type and save it. The full reader and the scanner for reports must agree."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.engine.records.test_round_trip import wander
from turnwire.engine import TurnwireError, new_game
from turnwire.engine.records import scan
from turnwire.engine.records.formats import read_file, read_records
from turnwire.engine.records.symbols import DASHES

FOUR_MOVES = ["e2e4", "e7e5", "g1f3", "b8c6"]
HALVES = {"white": 2, None: 1, "black": 0}


@pytest.fixture
def results(tmp_path):
    """The names, and White's half points, of each game of a text."""

    def read(text, charset="utf-8"):
        path = tmp_path / "games.pgn"
        path.write_bytes(text.encode(charset))
        scanned = [(*game.names, game.half_points) for game in scan.scan(path)]
        assert scanned == [
            (
                *(game.players.get(side, "") for side in ("white", "black")),
                game.outcome and HALVES[game.outcome.winner],
            )
            for game in read_file(path)
        ]
        return scanned

    return read


@pytest.mark.parametrize("charset", ["utf-8", "cp1252"])
def test_an_ellipsis_a_sign_and_a_draw(results, charset):
    text = '[Event "A"]\n\n1. e4 {x} 1… e5 2. Nf3+= Nc6 ½–½'
    [record] = read_records(text)
    assert (record.moves, record.plies[2].nags) == (FOUR_MOVES, (14,))
    assert results(text, charset) == [("", "", 1)]


@pytest.mark.parametrize(
    "moves",
    [
        "1.e4…e5 2.Nf3 … Nc6",
        "1. e4 1. ... e5 2. Nf3 2. … Nc6",
        "1\u00a0. e4\u200b e5 2.\u00a0Nf3\u200e Nc6",
        "1. e2‑e4 e7−e5 2. Ng1—f3 Nb8–c6",
        "1. e4=, e5 =. 2. ⌓ Nf3 → Nc6 ⇆",
    ],
)
def test_punctuation_changes_no_move(moves):
    assert next(read_records(moves)).moves == FOUR_MOVES


@pytest.mark.parametrize(
    ("move", "nags"),
    [
        *[("Nf3=", (10,)), ("Nf3+/=", (14,)), ("Nf3=+", (15,)), ("Nf3+/−", (16,))],
        *[("Nf3+–", (18,)), ("Nf3-+", (19,)), ("Nf3!?+-", (5, 18)), ("Nf3!±", (1, 16))],
        *[("Nf3 !± $40", (1, 16, 40)), ("Nf3=∞", (44,)), ("Nf3□", (7,)), ("Nf3 ↑", (36,))],
        *[("Bb5+", ()), ("Bb5†", ()), ("Bb5 +", ()), ("Bb5+!", (1,)), ("Bb5++-", (18,))],
        *[("Bb5+=", (10,)), ("Bb5++=", (14,)), ("Bb5+-", (18,))],
        *[("exf6e.p.", ()), ("exf6 e.p. ?!", (6,)), ("exf6 e. p.", ())],
    ],
)
def test_signs_become_nags(move, nags):
    [record] = read_records(f"1. e4 d6 2. e5 f5 3. {move} {{so}} c6")
    expected = {"N": "g1f3", "B": "f1b5", "e": "e5f6"}[move[0]]
    assert record.moves[4:] == [expected, "c7c6"]
    assert (record.plies[4].nags, record.plies[4].comment) == (nags, "so")


def test_a_list_of_moves_may_have_signs_and_a_result():
    [record] = read_records("e4!? e5= Nf3± → Nc6 +- ½ – ½")
    assert record.moves == FOUR_MOVES


def test_a_shogi_promotion_keeps_its_plus():
    pytest.importorskip("pyffish")
    [record] = read_records("c3c4 g7g6 b2h8+!", "fairy:shogi")
    assert record.moves[-1] == "b2h8+"


@pytest.mark.parametrize("dash", [*DASHES, ":", " - ", " – "])
@pytest.mark.parametrize(
    ("form", "halves"), [("1-0", 2), ("0-1", 0), ("½-½", 1), ("1/2-1/2", 1), ("0,5-0,5", 1)]
)
def test_a_result_with_any_dash(results, dash, form, halves):
    result = form.replace("-", dash)
    text = f'[Result "{result}"]\n1. e4\n\n[Result "*"]\n1. e4 {result}. {{Well played}}\n'
    assert results(text) == [("", "", halves)] * 2


def test_the_tag_outranks_the_result_after_the_moves(results):
    assert results('[Result "0-1"]\n1. e4 1-0') == [("", "", 0)]


@pytest.mark.parametrize("charset", ["utf-8", "cp1252"])
def test_curled_quotes(results, charset):
    text = "[White “Anna”]\n[Black „Bert“]\n[Result “1–0”]\n\n1. e4 *"
    assert results(text, charset) == [("Anna", "Bert", 2)]


@pytest.mark.parametrize(
    ("charset", "name"),
    [
        *[("cp1251", name) for name in ("Карпов", "Таль", "Алехин", "Фишер", "Іванчук")],
        *[("cp1252", name) for name in ("Müller", "Réti", "Muñoz", "Maróczy", "Šulskis", "Zoë")],
        ("gbk", "丁立人"),
    ],
)
def test_a_short_name_in_an_older_charset(results, charset, name):
    text = f'[Event "Open"]\n[White "{name}"]\n[Black "Smith"]\n\n1. e4 e5 2. Nf3 Nc6 1-0\n'
    assert results(text, charset) == [(name, "Smith", 2)]


def test_a_name_too_short_to_tell_is_read_as_the_rest_of_its_file(results):
    text = '[White "Ян"]\n[Black "Каспаров"]\n\n1. e4 {хороший ход} 1-0\n'
    assert results(text, "cp1251") == [("Ян", "Каспаров", 2)]


@pytest.mark.parametrize("charsets", [("utf-8", "cp1252"), ("cp1252", "utf-8")])
@pytest.mark.parametrize("block", [20, 1000])
def test_a_report_knows_one_player_in_files_that_were_joined(
    tmp_path, monkeypatch, charsets, block
):
    monkeypatch.setattr(scan, "_BLOCK", block)
    game = '[White "Müller"]\n\n1. e4 e5 2. Nf3 Nc6 1-0\n\n'
    (tmp_path / "joined").write_bytes(b"".join(map(game.encode, charsets)))
    assert [game.names[0] for game in scan.scan(tmp_path / "joined")] == ["Müller"] * 2


@pytest.mark.parametrize("between", ["\n\n", "\r\n\r\n", "\n", " ", "\n{a}\n", "\n; a\n"])
@pytest.mark.parametrize("first", ["", '[Event "E"]\n', '[Site "S"]\n[Round "1"]\n'])
def test_games_of_tags_alone(results, first, between):
    games = [("a", "b", "1-0"), ("b", "a", "1/2-1/2"), ("b", "a", "1/2-1/2")]
    tags = first + '[White "{}"]\n[Black "{}"]\n[Result "{}"]'
    text = between.join(tags.format(*game) for game in games)
    assert results(text) == [("a", "b", 2), ("b", "a", 1), ("b", "a", 1)]


def test_a_tag_stays_with_its_paragraph(results):
    text = '[White "a"]\n[Black "b"]\n\n[Result "0-1"]\n[White "c"]\n[Black "d"]\n\n1. e4'
    assert results(text) == [("a", "b", None), ("c", "d", 0)]


def test_one_games_tags_may_repeat_and_have_gaps(results):
    text = '[White "a"]\n\n[Date "?"] ; a\n[Date "?"]\n\n{a}\n[Black "b"]\n\n1. e4 1-0'
    assert results(text) == [("a", "b", 2)]


def test_a_book_of_positions_with_no_moves():
    fens = [f"4k3/8/8/8/8/8/{rank}/4K3 w - - 0 1" for rank in ("P7", "7P")]
    text = "\n\n".join(f'[SetUp "1"]\n[FEN "{fen}"]' for fen in fens)
    assert [record.start for record in read_records(text)] == fens


def test_tags_alone_are_streamed(tmp_path, monkeypatch):
    for name, size in {"_BLOCK": 1000, "_MARGIN": 300, "LONGEST_GAME": 10_000}.items():
        monkeypatch.setattr(scan, name, size)
    games = (f'[White "{n}"]\n[Black "b"]\n[Result "1-0"]\n\n' for n in range(1000))
    (tmp_path / "long").write_text("".join(games))
    scanned = [(game.names[0], game.half_points) for game in scan.scan(tmp_path / "long")]
    assert scanned == [(str(n), 2) for n in range(1000)]


@pytest.mark.parametrize("seed", range(30))
def test_random_collections_as_people_type_them(results, seed):
    dice = random.Random(seed)
    text, expected, played = "", [], []
    for number in range(6):
        halves, names = dice.randrange(3), dice.sample(["Anna", "Réti", "Карпов"], 2)
        result = ("0-1", "½-½", "1-0")[halves].replace("-", dice.choice(DASHES))
        moves = wander(new_game("chess"), dice.choice([0, 40]), seed * 6 + number).moves
        tags = [f'[White "{names[0]}"]', f'[Black "{names[1]}"]', f'[Result "{result}"]']
        tags += dice.sample(['[Event "E"]', '[Site "S"]', '[Round "1"]'], dice.randrange(4))
        dice.shuffle(tags)
        text += "\n".join(tags) + "\n\n"
        game = new_game("chess")
        for ply, move in enumerate(moves):
            dots = dice.choice(["…", "...", ". …"]) if ply % 2 else "."
            sign = dice.choice(["", "", "!", "?!", "=", "+=", "+/–", "-+", "∞", "□", "!→"])
            text += f"{ply // 2 + 1}{dots}{game.san(move)}{dice.choice(['', ' '])}{sign} "
            game.play(move)
        text += f"{result}\n\n" if moves else ""
        expected.append((*names, halves))
        played.append(moves)
    assert results(text) == expected
    assert [record.moves for record in read_records(text)] == played


PIECES = ['[White "a"]', '[Event "b"]', "[Black “c”]", '[FEN "8"]', "\n\n", *"{}();.…+-=/!→ e1½"]


@given(st.lists(st.sampled_from([*PIECES, "e4", "1-0", "e.p."]), max_size=30))
def test_any_jumble_is_read_or_refused(pieces):
    try:
        assert list(read_records('[Site "s"]' + "".join(pieces)))
    except TurnwireError as error:
        assert error.code == "bad-file"


@pytest.mark.parametrize(
    ("game", "distinct"),
    [
        ('[White "a"]\n[Result "1-0"]\n\n', 3),
        ('[White "a"]\n\n½–½\n\n', 3),
        ("(;PB[a]RE[B+R])", 3),
        ('[White "a"]\n\n1. e4 1-0\n\n', 1),
        ("(;PB[a]RE[B+R];B[aa])", 1),
    ],
)
def test_games_with_no_moves_are_not_copies_of_each_other(tmp_path, game, distinct):
    (tmp_path / "games").write_bytes(game.encode() * 3)
    assert len({game.moves_hash for game in scan.scan(tmp_path / "games")}) == distinct
