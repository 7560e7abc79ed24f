"""Real XBoard, with its own legality test on, on a screen of its own."""

import os
import re
import subprocess

import pytest

from tests.server.dialects.cecp import pawn_pusher
from tests.support import ROOT, TURNWIRE, program
from turnwire.engine import new_game


@pytest.fixture(scope="module")
def display():
    command = [program("Xvfb", "xvfb"), "-displayfd", "1", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()


def play_in_xboard(display, folder, variant, engine, *flags, **environment):
    """The PGN of one game between two of our engines, and XBoard's last position."""
    folder.mkdir(exist_ok=True)
    pgn, fen = folder / "game.pgn", folder / "last.fen"
    command = [program("xboard"), "-fcp", engine, "-scp", engine, "-variant", variant, "-mg", "1"]
    command += ["-sgf", pgn, "-spf", fen, "-xanimate", "-xponder", "-size", "Tiny", *flags]
    command += ["-popupExitMessage", "false", "-saveSettingsOnExit", "false"]
    environment = {**os.environ, **environment, "DISPLAY": display, "HOME": str(folder)}
    subprocess.run(command, env=environment, cwd=ROOT, capture_output=True, timeout=150)
    return " ".join(pgn.read_text().split()), fen.read_text().split()[0]


def test_two_of_our_engines_finish_an_elf_orc_game(display, tmp_path):
    engine = f"{TURNWIRE} engine --option resign=false"
    pgn, _ = play_in_xboard(display, tmp_path, "elf-orc", engine, "-depth", "4", "-noGUI")
    assert '[Variant "elf-orc"]' in pgn
    ending = re.search(r"\{([^{]*)\} (1-0|0-1|1/2-1/2)$", pgn)[1]
    assert re.search("mate|repetition|fifty|50-move|material", ending, re.IGNORECASE), pgn
    assert not re.search("false|forfeit|illegal", ending, re.IGNORECASE), pgn


def expected_game(variant, seed):
    """The pawn pusher's game, and how many captures en passant it has."""
    white, black = variant.split("-")
    game, captures = new_game("asymmetric-chess", {"white": white, "black": black}), 0
    while not game.over and (move := pawn_pusher.choose(game, seed=seed)) != "resign":
        captures += pawn_pusher.is_en_passant(game, move)
        game.play(move)
    return game, captures


def pushed_in_xboard(display, folder, variant, seed):
    engine = f"{TURNWIRE} engine --engine python:tests.server.dialects.cecp.pawn_pusher:choose"
    return play_in_xboard(display, folder, variant, engine, PUSHER_SEED=seed)


@pytest.mark.parametrize(
    ("variant", "seed"), [("elf-orc", "1"), ("human-elf", "2"), ("orc-human", "3")]
)
def test_xboard_s_board_stays_the_same_as_ours(display, tmp_path, variant, seed):
    game, captures_en_passant = expected_game(variant, seed)
    assert captures_en_passant
    pgn, board = pushed_in_xboard(display, tmp_path, variant, seed)
    assert " w KQkq " in pgn
    assert board == game.position().split()[0], pgn


@pytest.mark.parametrize("variant", ["fischerandom", "xiangqi"])
def test_xboard_follows_the_variants_that_it_knows(display, tmp_path, variant):
    engine = f"{TURNWIRE} engine --engine uci:{program('fairy-stockfish')}"
    flags = "-depth", "2", "-noGUI", "-adjudicateDrawMoves", "15"
    pgn, _ = play_in_xboard(display, tmp_path, variant, engine, *flags)
    assert f'[Variant "{variant}"]' in pgn
    assert re.search(r"(long game|mate)\} ", pgn), pgn
