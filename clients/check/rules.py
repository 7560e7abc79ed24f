"""The checks of a ruleset, in random play. The user is shown a passing check's docstring."""

import re
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from functools import partial
from random import Random

from turnwire.clients.check.verdict import Fail, Verdict
from turnwire.clients.check.views import view_faults
from turnwire.engine.rules.families import ChessLike
from turnwire.engine.rules.game import Game
from turnwire.engine.rules.registry import find_ruleset, new_game
from turnwire.engine.rules.ruleset import set_up_like
from turnwire.engine.rules.user_rules import describe_failure, source_of
from turnwire.engine.search.searcher import Job
from turnwire.engine.support.signal import Signal
from turnwire.engine.support.threads.background import run_in_thread
from turnwire.protocol.errors import Code, TurnwireError, shown
from turnwire.protocol.options import read_settings
from turnwire.protocol.values import Limit, Outcome
from turnwire.protocol.words import read_ruleset

_SECONDS = 300.0
"""The time limit of each check."""
_TRIES = 30
_CLAIMS = ("material", "fifty-moves", "move-count", "repetition")
"""The endings of a chess game after which legal moves remain."""


def _expect(truth: object, otherwise: str) -> None:
    if not truth:
        raise Fail(otherwise)


def random_play(game: Game, plies: int, seed: int = 1) -> Iterator[None]:
    """Plays a random game, yielding before each move and after the last."""
    dice = Random(seed)
    yield
    while not game.over and len(game.history) < plies:
        _expect(game.legal(), "there is no legal move, and no outcome either")
        game.play(dice.choice(game.legal()))
        yield


def _facts(game: Game) -> dict[str, object]:
    facts = game.position(), game.turn, list(game.legal()), game.over, game.moves
    return dict(zip(("position", "turn", "legal", "outcome", "history"), facts, strict=True))


def _expect_same(game: Game, facts: dict[str, object], when: str) -> None:
    for name, now in _facts(game).items():
        _expect(now == facts[name], f"{when}, {name} is {shown(now)} and not {shown(facts[name])}")


def moves(game: Game) -> None:
    """Moves are distinct words, until there is an outcome."""
    for _ in random_play(game, 150):
        legal, outcome = game.legal(), game.outcome() if game.over else None
        _expect(game.turn in game.players, f"turn is {shown(game.turn)}, which is not a player")
        _expect(isinstance(legal, list), f"legal must return a list, not {shown(legal)}")
        for move in legal:
            is_word = isinstance(move, str) and re.fullmatch(r"[^\s#=,]+", move)
            _expect(is_word, f"the move {shown(repr(move))} is not one word without #, = or ,")
        _expect(len(set(legal)) == len(legal), "legal lists a move twice")
        claimed = isinstance(game, ChessLike) and outcome and outcome.reason in _CLAIMS
        _expect(not (legal and game.over) or claimed, "the game is over, but legal lists moves")
        for move in legal[::7]:
            _expect(game.check(move) == move, f"check respells the legal move {shown(move)}")
    outcome = game.outcome()
    _expect(game.over == (outcome is not None), "over and outcome disagree")
    if outcome is not None:
        _expect(isinstance(outcome, Outcome), f"outcome is {shown(outcome)}, and no Outcome")
        _expect(outcome.winner in (*game.players, None), f"{shown(outcome.winner)} is no player")
    numbers = all(isinstance(points, int | float) for points in game.score().values())
    _expect(numbers, "score must give each player a number")


def undo(game: Game) -> None:
    """Undo retraces the game."""
    seen = [_facts(game) for _ in random_play(game, 60)]
    for facts in reversed(seen[:-1]):
        game.undo()
        _expect_same(game, facts, "after undo")
    try:
        game.undo()
    except TurnwireError:
        return
    raise Fail("undo at the start was not refused")


def copies(game: Game) -> None:
    """A copy is equal and independent."""
    for _ in random_play(game, 20):
        before, twin = _facts(game), game.copy()
        _expect_same(twin, before, "in a copy")
        if twin.history:
            twin.undo()
        twin.play(twin.legal()[-1])
        _expect_same(game, before, "after a move in a copy")
    _expect_same(game.with_settings({}), _facts(game), "in a replay")


def positions(game: Game) -> None:
    """A position reads back."""
    for _ in random_play(game, 80):
        line = game.position()
        _expect(not set(line) & set("#\r\n"), f"{shown(line)} is not one line without #")
        again, read = new_game(game.ruleset, position=line), f"read back, {shown(line, 200)}"
        _expect(again.position() == line, f"{read} becomes {shown(again.position(), 200)}")
        _expect(again.turn == game.turn, f"{read} has the other player to move")
        lost = set(game.legal()) - set(again.legal())  # It may gain moves that repeat a position.
        _expect(not lost, f"{read} loses the moves {shown(sorted(lost))}")


def view(game: Game) -> None:
    """The view is plain data, with a gesture for each move."""
    for _ in random_play(game, 60):
        for fault in view_faults(game.view(), game.legal(), game.players):
            raise Fail(fault)


def _leaves(game: Game, depth: int) -> int:
    """Counts the leaves on copies of the game, using neither `perft` nor `undo`."""
    if depth == 1:
        return len(game.legal())
    count = 0
    for move in game.legal():
        after = game.copy()
        after.play(move)
        count += _leaves(after, depth - 1)
    return count


def perft(game: Game) -> None:
    """Perft counts what legal lists."""
    for _ in random_play(game, 24):
        if len(game.history) % 12 == 0:
            depth = 2 if len(game.legal()) < 150 else 1
            counts = {game.copy().perft(depth, Signal()), Game.perft(game.copy(), depth, Signal())}
            leaves = _leaves(game, depth)
            _expect(counts == {leaves}, f"perft {depth} gives {sorted(counts)}, and not {leaves}")


def search(game: Game) -> None:
    """The built-in search is legal and repeatable, and moves even with no time."""
    used = game.searcher()(4)
    hurried = used.search(Job(game.copy(), Limit(), Signal(0, 0), may_resign=False))
    _expect(hurried.move in game.legal(), f"with no time it chose {shown(hurried.move)}")
    for _ in random_play(game, 10):
        if not game.over and len(game.history) % 5 == 0:
            used.clear()
            first, second = (
                searcher.search(Job(game.copy(), Limit(nodes=60), Signal(), may_resign=False))
                for searcher in (used, game.searcher()(4))
            )
            _expect(first.move in game.legal(), f"it chose {shown(first.move)}, which is illegal")
            same = (first.move, first.info.nodes) == (second.move, second.info.nodes)
            _expect(same, "two equal searches differ: has the game chance in it, or a set's order?")


def try_position(game: Game, line: str) -> None:
    try:
        damaged = set_up_like(game, line)
    except Exception as error:
        refused = isinstance(error, TurnwireError) and error.code == Code.BAD_POSITION
        _expect(refused, f"setup must refuse {line!r} as bad-position, but raised {error!r}")
        return
    for _ in random_play(damaged, 3):
        same = set_up_like(game, damaged.position()).turn == damaged.turn
        _expect(same, f"play from {line!r} reaches a position that does not read back")


def bad_positions(game: Game) -> None:
    """A damaged position is refused, or playable."""
    dice = Random(1)
    lines = [game.position() for _ in random_play(game, 40)]
    for line in dice.choices(lines, k=_TRIES):
        start = dice.randint(0, len(line))
        patch = "".join(dice.choices(line + "09=,- é", k=dice.randint(0, 3)))
        try_position(game, line[:start] + patch + line[start + dice.randint(0, 3) :])


def try_move(game: Game, word: str, player: str) -> None:
    before = _facts(game)
    try:
        game.play(word, player)
    except Exception as error:
        refused = isinstance(error, TurnwireError) and error.code == Code.ILLEGAL_MOVE
        _expect(refused, f"check must refuse {word!r} as illegal-move, but raised {error!r}")
    else:
        game.undo()
    _expect_same(game, before, f"after {word!r} was tried")


def bad_moves(game: Game) -> None:
    """A wild move is played, or changes nothing."""
    dice = Random(1)
    list(random_play(game, 12))
    for _ in range(_TRIES):
        word = "".join(dice.choices("".join(game.moves) + "09 é", k=dice.randint(0, 6)))
        try_move(game, word, dice.choice(game.players))


CHECKS: dict[str, Callable[[Game], None]] = {
    check.__name__.replace("_", "-"): check
    for check in (moves, undo, copies, positions, view, perft, search, bad_positions, bad_moves)
}


async def check_ruleset(ruleset: str, only: Sequence[str] = ()) -> AsyncIterator[Verdict]:
    for name in set(only) - set(CHECKS):
        raise TurnwireError(Code.NOT_FOUND, f"no check {shown(name)}; checks: {', '.join(CHECKS)}")
    rules, options = read_ruleset(ruleset)
    read_settings(find_ruleset(rules).options, options)  # A bad option is not the rules' fault.
    source = source_of(find_ruleset(rules).name)
    await run_in_thread(partial(_require_in_scope, ruleset), "the check", _SECONDS)
    for name in only or CHECKS:
        games: list[Game] = []
        try:
            await run_in_thread(partial(_run, name, ruleset, games), "the check", _SECONDS)
        except Exception as error:
            is_ours, where = isinstance(error, Fail | TurnwireError), source.where if source else ""
            message = str(error) if is_ours else describe_failure(error, where)
            played = [f"after the moves: {' '.join(game.moves)}" for game in games if game.history]
            yield Verdict(name, Fail.status, message, tuple(played))
        else:
            yield Verdict(name, "pass", CHECKS[name].__doc__ or "")


def _require_in_scope(ruleset: str) -> None:
    """Refuses an unsupported game once. Any other failure is left for the checks to describe."""
    try:
        new_game(ruleset)
    except Exception as error:
        if isinstance(error, TurnwireError) and error.code == Code.UNSUPPORTED:
            raise


def _run(name: str, ruleset: str, games: list[Game]) -> None:
    games.append(new_game(ruleset))
    CHECKS[name](games[0])
