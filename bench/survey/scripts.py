"""The short scripts that people write in place of our commands, mostly with python-chess.

Each is run as `scripts.py NAME ARGUMENT...`, and imports only what it needs.
"""

import json
import random
import sqlite3
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import chess.pgn

_WHITES_RESULT = {"1-0": 1, "0-1": 0, "1/2-1/2": 0.5}


def _read_games(path: str) -> "Iterator[chess.pgn.Game]":
    import chess.pgn

    with open(path) as file:
        while game := chess.pgn.read_game(file):
            yield game


def play(path: str) -> None:
    """Draws the board after each move of a list."""
    import chess

    board = chess.Board()
    with open(path) as file:
        for move in file.read().split()[:-1]:
            board.push_uci(move)
            print(board, board.outcome())


def random_games(count: str, plies: str) -> None:
    import chess

    for _ in range(int(count)):
        board = chess.Board()
        while board.ply() < int(plies) and not board.is_game_over():
            board.push(random.choice(list(board.legal_moves)))
        print(board.fen())


def last_positions(path: str) -> None:
    for game in _read_games(path):
        print(game.end().board().fen())


def rewrite(path: str) -> None:
    for game in _read_games(path):
        print(game)


def positions(path: str) -> None:
    """Writes training data, without the evaluations."""
    for game in _read_games(path):
        board, whites = game.board(), _WHITES_RESULT[game.headers["Result"]]
        for move in game.mainline_moves():
            line = {"position": board.fen(), "player": "white" if board.turn else "black"}
            result = whites if board.turn else 1 - whites
            print(json.dumps({**line, "move": move.uci(), "result": result}))
            board.push(move)


def suite(path: str, program: str, depth: str) -> None:
    """Begins a new game for each position, and follows the engine's reports."""
    import chess.engine

    with chess.engine.SimpleEngine.popen_uci(program) as engine, open(path) as file:
        engine.configure({"Hash": 1})
        for line in file:
            board, operations = chess.Board.from_epd(line)
            with engine.analysis(board, chess.engine.Limit(depth=int(depth)), game=line) as search:
                reports = [(info.get("pv"), info.get("time")) for info in search]
                print([search.wait().move] == operations["bm"], len(reports))


def engine_alone(path: str, program: str, depth: str) -> None:
    """Sends all of a suite's searches at once. Stockfish ends each before it begins a new game."""
    import subprocess

    with open(path) as file:
        fens = [line.partition(" bm ")[0] for line in file]
    searches = (f"position fen {fen} 0 1\ngo depth {depth}\nucinewgame\n" for fen in fens)
    script = "setoption name Hash value 1\n" + "".join(searches)
    subprocess.run([program], input=script, text=True, check=True)


def annotate(path: str, program: str, depth: str) -> None:
    """Adds each evaluation, and a line where a move lost much."""
    import chess.engine

    limit = chess.engine.Limit(depth=int(depth))
    with chess.engine.SimpleEngine.popen_uci(program) as engine:
        for game in _read_games(path):
            board = game.board()
            before = engine.analyse(board, limit, game=game)
            for node in list(game.mainline()):
                mover = board.turn
                board.push(node.move)
                after = engine.analyse(board, limit, game=game)
                node.set_eval(after["score"])
                scores = [info["score"].pov(mover).wdl(model="lichess") for info in (before, after)]
                if scores[0].expectation() - scores[1].expectation() >= 0.05:
                    node.nags.add(chess.pgn.NAG_MISTAKE)
                    node.parent.add_line(before["pv"][:6])
                before = after
            print(game)
        engine.quit()


def read_rows(path: str) -> None:
    """Fetches every row of an event's games, and does nothing with them."""
    for _ in sqlite3.connect(path).execute("SELECT * FROM games"):
        pass


def backup(path: str) -> None:
    sqlite3.connect(path).backup(sqlite3.connect("copy.db"))


if __name__ == "__main__":
    script: Any = globals()[sys.argv[1]]
    script(*sys.argv[2:])
