"""Finds a ruleset's vocabulary and symmetries by playing it at random."""

import random
from collections import Counter
from collections.abc import Iterator
from itertools import islice

import numpy as np

from turnwire.engine.rules.game import Game
from turnwire.engine.search.network.layout import ALL_SYMMETRIES, turned_cells, turned_slots
from turnwire.engine.search.network.view_encoder import (
    ViewEncoder,
    Vocabulary,
    Word,
    ends_of,
    features_of,
)

_POSITIONS, _MIRRORED_POSITIONS, _LONGEST_GAME = 3000, 500, 300
_MAX_FEATURES, _MAX_GESTURES, _MAX_BUTTONS = 96, 31, 511


def find_vocabulary(start: Game) -> Vocabulary:
    seen, amounts = Counter[Word](), Counter[Word]()
    gestures, buttons = Counter[Word](), Counter[str]()
    for game in islice(_random_positions(start), _POSITIONS):
        view = game.view()
        for word, _, amount in features_of(game, view):
            seen[word] += 1
            amounts[word] = max(amounts[word], amount, 1)
        for gesture in view["gestures"]:
            words = [word for word, _ in ends_of(gesture)]
            gestures.update(words)
            buttons.update([] if words else [gesture["move"]])
    vocabulary = Vocabulary(
        {word: amounts[word] for word, _ in seen.most_common(_MAX_FEATURES)},
        [word for word, _ in gestures.most_common(_MAX_GESTURES)],
        [move for move, _ in buttons.most_common(_MAX_BUTTONS)],
    )
    found = (n for n in ALL_SYMMETRIES if not n or _is_symmetry(start, vocabulary, n))
    return vocabulary._replace(symmetries=tuple(found))


def _random_positions(start: Game) -> Iterator[Game]:
    """Yields every position of an endless series of random games."""
    source = random.Random(0)
    while True:
        game = start.copy()
        yield game
        while not game.over and len(game.history) < len(start.history) + _LONGEST_GAME:
            game.play(source.choice(game.legal()))
            yield game


def _is_symmetry(start: Game, vocabulary: Vocabulary, symmetry: int) -> bool:
    """Returns whether the image of each random game is also a legal game, with the same result."""
    encoder = ViewEncoder(vocabulary._replace(symmetries=(symmetry,)), start.view())
    layout, twin, images = encoder.layout, start, dict[str, str]()
    if not len(turned_slots(layout)) or layout.area == 1:
        return False
    slots, cells = turned_slots(layout)[0].tolist(), turned_cells(layout)[0]
    for game in islice(_random_positions(start), _MIRRORED_POSITIONS):
        if len(game.history) == len(start.history):
            twin = start.copy()
        else:
            twin.play(images[game.history[-1].move])
        (seen, moves), (mirrored, twin_moves) = encoder.describe(game), encoder.describe(twin)
        turned = np.frombuffer(mirrored, np.uint8).reshape(layout.area, -1)[cells]
        by_slots = {pair: move for move, pair in twin_moves.items()}
        images = {move: by_slots.get((slots[a], slots[b]), "") for move, (a, b) in moves.items()}
        if turned.tobytes() != seen or set(images.values()) != twin_moves.keys():
            return False
        if game.outcome() != twin.outcome():
            return False
    return True
