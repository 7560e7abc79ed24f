"""Builds the view of a Belife board."""

from functools import cache, lru_cache
from itertools import product
from typing import Any

from turnwire.engine.games.belife.count import Parts, count_of, totals
from turnwire.engine.games.belife.rules import BelifeState, split_move
from turnwire.engine.games.goban.game import PLAYERS, GobanGame, player_mark, points
from turnwire.engine.games.goban.grid import Grid
from turnwire.protocol.view import Gesture, Kind, Link, Mark, Piece, View
from turnwire.protocol.words import write_word

_HELP = {
    "C": ("Money", "Swaps with the Worker, Manager or Goods of its enterprise."),
    "W": ("Worker", "In an enterprise, moves along a row or column. Can be hired while free."),
    "E": ("Equipment", "Never moves."),
    "M": ("Manager", "In an enterprise, moves in any straight line. Can be hired while free."),
    "G": ("Goods", "In an enterprise, moves along a diagonal."),
}
_KINDS = {key: Kind(name=name, letter=key, help=text) for key, (name, text) in _HELP.items()}


def draw(game: GobanGame[BelifeState]) -> View:
    """Returns a view without gestures. Views share their parts."""
    state, territory = game.state, game.state.territory()
    marks, links, enterprises, owners = game.marks(territory), list[Link](), [], []
    for members in state.enterprises():
        owners.append(colour := state.colour_at(members[0]))
        highlights, joins, enterprise = _draw_enterprise(game.grid, tuple(members), colour)
        marks += highlights
        links += joins
        enterprises.append(enterprise)
    score, notes = _draw_count(game.komi, **count_of(state, list(territory.values()), owners))
    at_limit = 0 < state.max_plies <= state.plies
    return View(
        grid="squares",
        columns=game.grid.columns.copy(),
        rows=game.grid.rows.copy(),
        kinds=_KINDS,
        pieces=state.for_pieces(_pieces(game.grid)),
        gestures=[],
        marks=marks,
        links=links,
        notes=notes.copy(),
        extra={"score": score, "enterprises": enterprises, "at_limit": at_limit},
    )


def gestures(game: GobanGame[BelifeState]) -> list[Gesture]:
    letters = game.state.letters()
    return [_gesture(game, move, letters) for move in game.state.legal()]


@cache
def _pieces(grid: Grid) -> dict[int, dict[str, dict[int, Piece]]]:
    """Returns the piece for each colour, kind and point."""

    def on_each_point(kind: str, player: str) -> dict[int, Piece]:
        return {p: Piece(cell=cell, kind=kind, player=player) for p, cell in grid.names.items()}

    return {c: {kind: on_each_point(kind, name) for kind in _KINDS} for c, name in PLAYERS.items()}


@lru_cache(4096)
def _draw_enterprise(
    grid: Grid, members: tuple[int, ...], colour: int
) -> tuple[list[Mark], list[Link], dict[str, object]]:
    """Returns an enterprise's marks, its links, and its entry in `extra`."""
    names, player = grid.names, PLAYERS[colour]
    cells = [names[member] for member in members]
    marks = [player_mark(cell, "highlight", colour) for cell in cells]
    links = [Link(cells=[names[a], names[b]], player=player) for a, b in _joins(grid, members)]
    return marks, links, {"player": player, "cells": cells}


@lru_cache(4096)
def _draw_count(komi: float, **counted: Parts) -> tuple[dict[str, Any], dict[str, str]]:
    """Returns the score for `extra`, and the notes that spell it out."""
    total, komis = totals(counted, komi), {"black": 0, "white": points(komi)}
    score = {
        p: {**parts._asdict(), "komi": komis[p], "total": total[p]} for p, parts in counted.items()
    }
    return score, {player.title(): _sum(**parts) for player, parts in score.items()}


def _sum(**parts: float) -> str:
    text = "{enclosed} enclosed + 3 × {enterprises} enterprises − {captured} captured"
    text += " + {komi} komi = {total}" if parts["komi"] else " = {total}"
    return text.format_map({name: write_word(value) for name, value in parts.items()})


def _gesture(game: GobanGame[BelifeState], move: int, letters: dict[int, str]) -> Gesture:
    letter, origin, target = split_move(move)
    word, names = game.spell(move), game.grid.names
    if not move:
        return Gesture(move=word, label="Pass")
    if letter == "H":
        return Gesture(move=word, target=names[target], label="hire")
    if letter:
        return Gesture(move=word, target=names[target], kind=letter, label="place")
    label = "swap" if letters[origin] == "C" else "move"
    return Gesture(move=word, origin=names[origin], target=names[target], label=label)


def _joins(grid: Grid, members: tuple[int, ...]) -> list[tuple[int, int]]:
    """Returns the four links of the shortest tree that joins five members."""

    def length(pair: tuple[int, int]) -> int:
        return sum((a - b) ** 2 for a, b in zip(*map(grid.place, pair), strict=True))

    joined, apart, pairs = list(members[:1]), list(members[1:]), []
    while apart:
        pair = min(product(joined, apart), key=length)
        apart.remove(pair[1])
        joined.append(pair[1])
        pairs.append(pair)
    return pairs
