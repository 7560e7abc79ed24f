"""Reports call the sides what the game's own players call them."""

import pytest

from tests.clients.tournament.helpers import turnwire
from turnwire.clients.reports.sides import side_namer

XIANGQI = '[Red "a"]\n[Black "b"]\n[Result "1-0"]\n\n1. C2=5 1-0\n'
HEX = "(;FF[4]EV[hex.ch.1]PB[a]PW[b]SZ[13]RE[B];W[ac];B[resign])"


def test_an_event_and_its_files_have_sente_and_gote(tmp_path):
    event, site = tmp_path / "e.db", tmp_path / "site"
    flags = "--ruleset", "shogi", "--games", 2, "--max-plies", 2
    turnwire("match", "random", "random", *flags, "--out", event)
    report = turnwire("report", event)
    assert "Sente scored 1 (50.0%), and gote" in report and "As gote" in report
    turnwire("report", event, "--site", site)
    assert any(">sente<" in page.read_text("utf-8") for page in site.rglob("*.html"))
    for name in ("pgn", "csa"):
        (tmp_path / name).write_text(turnwire("export", event, "--format", name), "utf-8")
    report = turnwire("report", tmp_path / "pgn", tmp_path / "csa")
    assert "Sente scored" in report and "different games" not in report


def test_a_file_names_its_game_in_its_own_way(tmp_path):
    (tmp_path / "x.pgn").write_text(XIANGQI)
    (tmp_path / "h.sgf").write_text(HEX)
    assert "Red scored 1 (100.0%), and black" in turnwire("report", tmp_path / "x.pgn")
    assert "as one: fairy:xiangqi, spiel:hex" in turnwire("report", tmp_path)


@pytest.mark.parametrize(
    "rulesets", [["fairy:gone"], ["fairy:shogi", "fairy:xiangqi"], ["mine"], []]
)
def test_unknown_or_mixed_rules_keep_their_colours(rulesets):
    assert side_namer(rulesets)("white") == "white"
