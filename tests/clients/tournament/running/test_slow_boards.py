"""Slow rules hold up no other board, and cost no engine its game."""

import threading

import pytest

from turnwire.engine.games.chess.game import Chess
from turnwire.engine.rules import asking

RANDOMS = "random", "random", "--games", 2, "--concurrency", 2, "--max-plies", 3


@pytest.fixture(autouse=True)
def slow_chess(monkeypatch):
    monkeypatch.setattr(Chess, "quick", False)


def test_both_boards_make_their_moves_at_once(event, monkeypatch):
    both, make = threading.Barrier(2, timeout=60), Chess.make
    monkeypatch.setattr(Chess, "make", lambda game, move: (both.wait(), make(game, move))[1])
    event.run(*RANDOMS)
    monkeypatch.undo()
    assert event.endings == [(None, "length")] * 2


def test_a_game_whose_rules_hang_is_void(event, monkeypatch):
    let_go = threading.Event()
    monkeypatch.setattr(asking, "RULES_SECONDS", 0.2)
    monkeypatch.setattr(Chess, "make", lambda game, move: let_go.wait())
    assert "2 games are void" in event.refusal(*RANDOMS)
    let_go.set()
    monkeypatch.undo()
    results = [(g.result.reason, g.result.culprit, g.result.detail) for g in event.games]
    assert results == [("refused", None, "ruleset chess did not end within 0.2 seconds")] * 2
