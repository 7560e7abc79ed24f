"""What Turnwire refuses to play, and how it finds that out about rules from outside.

GTP and UCI have no words for chance, hidden information, simultaneous moves or a third player.
A `Game` cannot state the middle two. It states its players, and chance shows when it is replayed.
"""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from random import Random
from time import thread_time

from turnwire.engine.rules.game import Game
from turnwire.protocol.errors import Code, TurnwireError, shown

CHANCE = "has chance in it"

WAIT_SECONDS = 1.0
"""How long a caller waits for the probe, even if the rules hang."""
WORK_SECONDS = 0.25
"""How much processor time the probe may use."""
_PLIES = (0, 1, 2, 4, 8, 16, 32, 64, *[256] * 8)
"""The length of each test game. Short ones come first, so that slow rules are replayed at all."""
_REPLAYS = 2
_HUNG_SECONDS = 60.0
_MOVES_SHOWN = 8

_Facts = dict[str, object]


def refusal(name: str, reason: str) -> TurnwireError:
    """Returns the error that refuses a ruleset. `reason` continues a sentence that begins "it"."""
    return TurnwireError(Code.UNSUPPORTED, f"ruleset {shown(name)} is not played here: it {reason}")


def require_players(name: str, players: object) -> None:
    if isinstance(players, tuple | list) and not 1 <= len(players) <= 2:
        raise refusal(name, f"has {len(players)} players, and a ruleset has one or two players")


def find_chance(start: Callable[[], Game]) -> str | None:
    """Plays random games and replays them. Returns the first difference, as a reason for `refusal`.

    Only a difference is evidence. Rules that are slow or that raise an error pass, so that their
    faults are reported by whatever meets them in a real game.
    """
    probe = _Probe(start)
    thread = threading.Thread(target=probe.run, name="probe", daemon=True)
    thread.start()
    try:
        thread.join(WAIT_SECONDS)
    finally:
        probe.wanted = False
    if thread.is_alive():  # It stops after its present call, unless that never returns.
        timer = threading.Timer(_HUNG_SECONDS, _interrupt, [thread])
        timer.daemon = True
        timer.start()
    return probe.found


def _interrupt(thread: threading.Thread) -> None:
    from turnwire.engine.support.system import raise_in_thread

    if thread.is_alive() and thread.ident:
        raise_in_thread(thread.ident, SystemExit)


class _Probe:
    def __init__(self, start: Callable[[], Game]) -> None:
        self._start = start
        self.wanted = True
        self.found: str | None = None

    def run(self) -> None:
        self._until = thread_time() + WORK_SECONDS
        with suppress(BaseException):
            self.found = next(self._differences(), None)

    def _differences(self) -> Iterator[str]:
        rng = Random(1)
        for plies in _PLIES:
            moves: list[str] = []
            seen = list(self._walk(moves, plies, rng))
            for _ in range(_REPLAYS):
                again = self._walk(moves, len(moves), None)
                for ply, (first, second) in enumerate(zip(seen, again, strict=False)):
                    if first != second:
                        yield _describe(moves[:ply], first, second)

    def _walk(self, moves: list[str], plies: int, rng: Random | None) -> Iterator[_Facts]:
        """Yields the facts of each position in one game. With `rng`, it appends random moves."""
        self._check_time()
        game = self._start()
        for ply in range(plies + 1):
            self._check_time()
            if not rng:
                game.legal()  # One more question must change nothing, even with a seeded die.
            legal = list(game.legal())
            yield (facts := _facts(game, legal))
            if ply == plies or facts["outcome"] or not legal:
                return
            if rng:
                moves.append(rng.choice(sorted(legal)))
            try:
                game.play(moves[ply])
            except TurnwireError as error:
                if error.code != Code.ILLEGAL_MOVE:
                    raise
                yield {"last move": "illegal"}
                return

    def _check_time(self) -> None:
        if not self.wanted or thread_time() > self._until:
            raise TimeoutError


def _facts(game: Game, legal: list[str]) -> _Facts:
    """Returns what a replay must repeat. That omits the order of moves, and a judge's estimate."""
    return {
        "last move": "legal",
        "position": game.position(),
        "turn": game.turn,
        "list of legal moves": " ".join(sorted(legal)),
        "outcome": game.over if game.judged else _outcome(game),
    }


def _outcome(game: Game) -> str | None:
    outcome = game.outcome()
    return outcome and f"{outcome.winner or 'a draw'} by {outcome.reason}"


def _describe(moves: Sequence[str], first: _Facts, second: _Facts) -> str:
    what = next(name for name in first if first[name] != second[name])
    when = f"after {shown(' '.join(moves), 200)}" if moves else "at the start"
    if len(moves) > _MOVES_SHOWN:
        when = f"after the same {len(moves)} moves"
    one, other = (shown(repr(facts[what]), 100) for facts in (first, second))
    return f"{CHANCE}, for {when} the {what} was {one} in one game and {other} in another"
