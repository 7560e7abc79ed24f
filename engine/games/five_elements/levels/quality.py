"""Checks whether a level is worth playing, and finds the ideas that its solution uses."""

from collections.abc import Iterator, Sequence

from turnwire.engine.games.five_elements.rules.board import LevelBoard
from turnwire.engine.games.five_elements.rules.playout import lucky_tries
from turnwire.engine.games.five_elements.rules.position import LevelPosition, read_position
from turnwire.engine.games.five_elements.rules.steps import Step, explain
from turnwire.engine.games.five_elements.solver.portfolio import Portfolio
from turnwire.engine.rules.families import Level
from turnwire.engine.rules.level_tools import Assessment
from turnwire.engine.support.signal import Signal
from turnwire.protocol.values import PASS, Limit, Solution

LUCK = 0.01
"""The greatest share of random tries, each of twice the par, that may solve a level."""
TRIES = 5000
IDEAS = ("chain", "sacrifice", "drain")


def check(level: Level, signal: Signal) -> Assessment:
    """Solves and assesses a level. A level with a text is a lesson, which may be very easy."""
    position = read_position(level.position)
    solution = solve(position, Limit(), signal)
    status, moves = solution.status, solution.moves
    par = len(moves)
    if status == "unsolvable":
        return Assessment(False, "unsolvable")
    if status == "unknown":
        return Assessment(False, "no solution was found before time or memory ran out")
    if status == "solved":
        return Assessment(level.par is None, f"solved in {par}, but no par is proved")
    if level.par not in (None, par):
        return Assessment(False, f"its par is {par}, not {level.par}")
    text = ", ".join([f"par {par} proved", *ideas(position, moves)])
    warnings = [] if level.text else flaws(position, par, signal)
    if signal.expired():
        warnings.append("time ran out before every piece was tested")
    return Assessment(True, text, warnings)


def flaws(position: LevelPosition, par: int, signal: Signal) -> list[str]:
    """Returns the reasons why a level with this par is not worth playing, if there are any."""
    found = []
    if waiting_solves(position):
        found.append("waiting solves it")
    if (share := luck(position, par)) > LUCK:
        found.append(f"{share:.1%} of random tries solve it")
    for label, rest in without_each_piece(position):
        if _keeps_par(rest, par, signal):
            found.append(f"{label} does not matter")
    return found


def waiting_solves(position: LevelPosition) -> bool:
    board, before = LevelBoard(position), None
    while not board.solved and (now := board.position()) != before:
        board.play(board.legal()[PASS])
        before = now
    return bool(board.solved)


def luck(position: LevelPosition, par: int) -> float:
    return lucky_tries(LevelBoard(position), TRIES, 2 * par) / TRIES


def without_each_piece(position: LevelPosition) -> Iterator[tuple[str, LevelPosition]]:
    """Yields a description of each piece, with the level that lacks that piece."""
    for cell, piece in position.pieces.items():
        others = {other: kept for other, kept in position.pieces.items() if other != cell}
        yield f"{piece.name} on {cell}", position._replace(pieces=others)
    for piece in dict.fromkeys(position.hand):
        hand = list(position.hand)
        hand.remove(piece)
        yield f"{piece.name} in the hand", position._replace(hand=tuple(hand))


def _keeps_par(position: LevelPosition, par: int, signal: Signal) -> bool:
    """Returns whether a level, from which a piece was removed, is proved to have the same par."""
    solution = solve(position, Limit(depth=par), signal)
    return solution.status == "optimal" and len(solution.moves) == par


def solve(position: LevelPosition, limit: Limit, signal: Signal) -> Solution:
    return Portfolio(LevelBoard(position), limit, signal).run()


def ideas(position: LevelPosition, moves: Sequence[str]) -> list[str]:
    """Returns the ideas that a solution uses.

    In a `chain` one reaction sets off another, in a `sacrifice` a controller falls to excess, and
    in a `drain` a level is worn away.
    """
    board, found = LevelBoard(position), set()
    for move in moves:
        reactions = 0
        for step in explain(board, move):
            if step["rule"] == "drain":
                if step["removed"] or _loses_a_level(step):
                    found.add("drain")
            elif step["rule"] in ("control", "increase", "generate"):
                reactions += 1
                if any(link["falls"] != "targets" for link in step.get("links", ())):
                    found.add("sacrifice")
        if reactions > 1:
            found.add("chain")
    return sorted(found)


def _loses_a_level(step: Step) -> bool:
    """Returns whether a step drained a level away, which leaves the drained piece with no wear."""
    wear = {piece["cell"]: piece["wear"] for piece in step["worn"]}
    return any(wear[link["origin"]] == 0 for link in step["links"])
