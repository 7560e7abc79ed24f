"""The rules of Five Elements written straight from their text, sharing nothing with the kernel.

A cell is (row from the top, column), so cells sort in reading order. A piece is
(element, level, wear).
"""

import re
from collections import deque
from itertools import combinations
from typing import NamedTuple

CONTROLS = {"W": "E", "F": "M", "E": "A", "M": "W", "A": "F"}
GENERATES = {"W": "F", "F": "E", "E": "M", "M": "A", "A": "W"}
STEPS = [(-1, 0), (0, -1), (0, 1), (1, 0)]


class State(NamedTuple):
    height: int
    width: int
    floor: frozenset
    pieces: dict
    keeper: tuple | None
    hand: tuple
    goal: str
    drain: int


def read(text):
    rows, hand, goal, drain = text.split()
    floor, pieces, keeper = set(), {}, None
    grid = [re.findall(r"[A-Z]\d'*|.", row) for row in rows.split("/")]
    for y, row in enumerate(grid):
        for x, symbol in enumerate(row):
            if symbol != "x":
                floor.add((y, x))
            if symbol == "@":
                keeper = y, x
            elif symbol not in "x.":
                pieces[y, x] = symbol[0], int(symbol[1]), symbol.count("'")
    held = tuple(sorted(re.findall(r"[A-Z]\d", hand)))
    return State(len(grid), len(grid[0]), frozenset(floor), pieces, keeper, held, goal, int(drain))


def write(state):
    def symbol(cell):
        if cell in state.pieces:
            element, level, wear = state.pieces[cell]
            return f"{element}{level}" + "'" * wear
        return "@" if cell == state.keeper else "." if cell in state.floor else "x"

    rows = ("".join(symbol((y, x)) for x in range(state.width)) for y in range(state.height))
    return f"{'/'.join(rows)} {''.join(state.hand) or '-'} {state.goal} {state.drain}"


def around(cell):
    return [(cell[0] + dy, cell[1] + dx) for dy, dx in STEPS]


def touching(pieces, cell, element):
    return [other for other in around(cell) if other in pieces and pieces[other][0] == element]


def control(pieces):
    gone = set()
    for cell, (element, level, _) in pieces.items():
        victims = touching(pieces, cell, CONTROLS[element])
        total = sum(pieces[victim][1] for victim in victims)
        if total <= level + 1:
            gone.update(victims)
        if total >= level + 1:
            gone.add(cell)
    return {cell: piece for cell, piece in pieces.items() if cell not in gone}


def triples(pieces):
    """Returns (is an L, cells, centre) for each triple, in the order in which they react."""
    found = []
    for centre, (element, level, _) in pieces.items():
        twins = [cell for cell in touching(pieces, centre, element) if pieces[cell][1] == level]
        for one, two in combinations(twins, 2):
            bent = one[0] != two[0] and one[1] != two[1]
            if bent or level < 9:
                found.append((bent, sorted([one, two, centre]), centre))
    return sorted(found)


def merge(pieces, triple):
    bent, cells, centre = triple
    element, level, _ = pieces[centre]
    rest = {cell: piece for cell, piece in pieces.items() if cell not in cells}
    return rest | {centre: (GENERATES[element], level, 0) if bent else (element, level + 1, 0)}


def settle(pieces):
    while True:
        if (controlled := control(pieces)) != pieces:
            pieces = controlled
        elif found := triples(pieces):
            pieces = merge(pieces, found[0])
        else:
            return pieces


def drain(pieces, limit):
    after = {}
    for cell, (element, level, wear) in pieces.items():
        wear = wear + 1 if touching(pieces, cell, GENERATES[element]) else 0
        if wear == limit:
            level, wear = level - 1, 0
        if level:
            after[cell] = element, level, wear
    return after


def is_solved(state):
    kind, _, what = state.goal.partition(":")
    sums = {e: sum(p[1] for p in state.pieces.values() if p[0] == e) for e in "WFEMA"}
    present = {e for e in sums if sums[e]} | {piece[0] for piece in state.hand}
    if kind == "clear":
        return not present & set(what or "WFEMA")
    if kind == "only":
        return present == {what} and sums[what] > 0
    if kind == "yin-yang":
        return sums["W"] + sums["F"] == sums["M"] + sums["A"] > 0
    if kind == "harmony":
        return len(set(sums.values())) == 1 and sums["W"] > 0
    return any(e == what[0] and level >= int(what[1]) for e, level, _ in state.pieces.values())


def reach(state):
    seen, queue = {state.keeper}, [state.keeper]
    while queue:
        for cell in around(queue.pop()):
            if cell in state.floor and cell not in state.pieces and cell not in seen:
                seen.add(cell)
                queue.append(cell)
    return seen


def successors(state):
    """Returns each legal move, with the state that it leads to."""
    if is_solved(state):
        return {}

    def name(*cells):
        return "".join(f"{chr(97 + x)}{state.height - y}" for y, x in cells)

    def finish(pieces, **changes):
        pieces = settle(pieces)
        if state.drain:
            pieces = settle(drain(pieces, state.drain))
        return state._replace(pieces=pieces, **changes)

    moves = {"pass": finish(state.pieces)}
    empty = state.floor - state.pieces.keys()
    if state.keeper:
        region = reach(state)
        for cell, piece in state.pieces.items():
            for dy, dx in STEPS:
                target = cell[0] + dy, cell[1] + dx
                if (cell[0] - dy, cell[1] - dx) in region and target in empty:
                    pieces = {c: p for c, p in state.pieces.items() if c != cell} | {target: piece}
                    moves[name(cell, target)] = finish(pieces, keeper=cell)
    for piece in sorted(set(state.hand)):
        at = state.hand.index(piece)
        hand = state.hand[:at] + state.hand[at + 1 :]
        for cell in empty:
            pieces = control(state.pieces | {cell: (piece[0], int(piece[1]), 0)})
            choices = [triple for triple in triples(pieces) if cell in triple[1]]
            if len(choices) < 2:
                moves[f"{piece}@{name(cell)}"] = finish(pieces, hand=hand)
                continue
            for triple in choices:
                partners = name(*(other for other in triple[1] if other != cell))
                moves[f"{piece}@{name(cell)}+{partners}"] = finish(merge(pieces, triple), hand=hand)
    return moves


def fewest_turns(start):
    """Returns the fewest turns that solve a state, or None, by breadth-first search."""

    def key(state):
        return frozenset(state.pieces.items()), state.hand, state.keeper and min(reach(state))

    if is_solved(start):
        return 0
    seen, queue = {key(start)}, deque([(start, 0)])
    while queue:
        state, turns = queue.popleft()
        for child in successors(state).values():
            if is_solved(child):
                return turns + 1
            if (known := key(child)) not in seen:
                seen.add(known)
                queue.append((child, turns + 1))
    return None
