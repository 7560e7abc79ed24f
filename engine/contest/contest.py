# cython: annotation_typing=False, boundscheck=True, wraparound=True
"""One game between its players, from the first move to the result."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import pairwise
from math import inf

import cython

from turnwire.engine.contest.clock import Clocks, run_down, time_shown, time_to_flag
from turnwire.engine.contest.counting import Marking, Ruling, judge
from turnwire.engine.contest.terms import Fate, Offer, Phase, State, Terms
from turnwire.engine.records.record import (
    VOID,
    Evaluation,
    Record,
    RecordedPly,
    plies_of,
    rounded,
    timed_ply,
)
from turnwire.engine.rules.declaration import DECLARATION, can_declare, is_declaration
from turnwire.engine.rules.families import Markable
from turnwire.engine.rules.faults import RulesError, blaming_the_rules, check_move
from turnwire.engine.rules.game import Game
from turnwire.engine.rules.scoring import DRAW_ODDS, Scoring
from turnwire.protocol.errors import Code, TurnwireError, illegal, shown
from turnwire.protocol.values import PASS, RESIGN, Clock, Outcome

TIME, ABANDONED, ILLEGAL = "time", "abandoned", "illegal"
AGREED = Outcome(None, "agreement")
ABORTED = Outcome(None, "aborted")
"""The outcome of a game that counts for nobody. Its record has no outcome."""

_PLAYING, _JUDGING, _MARKING, _OVER = Phase  # Globals are quicker to look up than an enum.
_NOT_NOW = {
    _PLAYING: (Code.FORBIDDEN, "the game is still being played"),
    _JUDGING: (Code.GAME_OVER, "the game is being counted"),
    _MARKING: (Code.GAME_OVER, "the dead stones are being marked: agree, or play on"),
    _OVER: (Code.GAME_OVER, "the game is over"),
}


@cython.final
@cython.cclass
class Contest:
    """Decides one game: its moves, clocks, offers and count. It does no I/O and reads no clock.

    Each input comes with `now`, in seconds on any steady scale. The caller has three duties. It
    calls `start` to run the time. It calls `tick` at the `deadline`. While the phase is `judging`,
    it passes the result of `judge` to `rule`.

    An input that comes after the deadline first causes that `tick`. Apart from this, an input that
    is refused changes nothing.
    """

    def __init__(self, game: Game, terms: Terms, players: Mapping[str, str] | None = None) -> None:
        """The moves that `game` already has are its opening. `players` are names, by colour."""
        self.game = game
        """Callers only read it. It is replaced by another when Go players play on after passing."""
        self.terms, self.players = terms, dict(players or {})
        self.plies = list(plies_of(game))
        self.book = len(self.plies)
        self.clocks = Clocks(terms.clocks)
        """The clocks as they stood after the last move."""
        self.outcome: Outcome | None = None
        self.ruling: Ruling | None = None
        """The result by the rules. During marking, it follows the present marks."""
        self.offers: list[tuple[str, Offer]] = []
        self.closed_offers: list[tuple[str, Offer, Fate]] = []
        """What became of offers. Each is kept until its maker next moves or makes an offer."""
        self.has_played_on = False
        """Whether play has gone on after two passes, so that dead stones must be captured."""
        self._marking: Marking | None = None
        self._absent: dict[str, float] = {}
        self._since: float | None = None  # This is None while time stands still.
        self._longest = {p: terms.move_times.get(p, inf) + terms.margin for p in game.players}
        self.turn = game.turn
        """The player to move, while the phase is `playing`."""
        self.deadline = inf
        """The moment after which `tick` ends the game. It is infinite if there is no limit."""
        self._enter(self._phase_of_board(), 0.0)

    # Storing.

    def record(self) -> Record:
        game, outcome = self.game, None if self.outcome == ABORTED else self.outcome
        record = Record(game.ruleset, game.start, tuple(self.plies), self.players, book=self.book)
        if self.ruling is None:
            return replace(record, outcome=outcome)
        return replace(record, dead=self.ruling.dead).counted(outcome, self.ruling.score)

    def state(self, now: float) -> State:
        offers, closed = tuple(self.offers), tuple(self.closed_offers)
        return State(self.phase, self._elapsed(now), offers, tuple(self.agreed), closed)

    @staticmethod
    def restore(record: Record, terms: Terms, state: State) -> "Contest":
        """Rebuilds a stored contest. Everyone counts as present, and no time runs until `start`.

        This may be slow: it replays the game, and runs Go's judge if stones were being marked.
        """
        self = Contest(record.game(), terms, record.players)
        self.plies, self.book = list(record.plies), record.book
        self.offers = [(who, what) for who, what in state.offers]
        self.closed_offers = [(who, what, fate) for who, what, fate in state.closed]
        has_two_passes = (PASS, PASS) in pairwise(record.moves[:-1])
        self.has_played_on = isinstance(self.game, Markable) and has_two_passes
        self.clocks = Clocks.after(terms.clocks, self.plies)
        if state.phase == _OVER:
            if record.dead is not None:
                self._markable.mark(record.dead)
            self.outcome = record.outcome or ABORTED
            self.ruling = Ruling(self.outcome, record.score, record.dead) if record.score else None
        elif state.phase == _MARKING:
            self._markable.mark(None)
            self._marking = Marking(self._markable, self.judge())
            self._marking.restore(record.dead, state.agreed)
            self.ruling = self._marking.ruling
        elif state.phase == _PLAYING and self.game.over:
            self._resume()
        self._enter(Phase(state.phase), 0.0)
        self._used = state.used
        return self

    # Time.

    def start(self, now: float) -> None:
        """Runs the time from now. Nobody is charged for the time since the last input."""
        if self._absent:
            self._absent = dict.fromkeys(self._absent, now)
        self._since, self.deadline = now, now + self._allowed - self._used

    def pause(self, now: float) -> None:
        """Stops the time until `start`. A move made meanwhile costs only the time used so far."""
        self._used, self._since, self.deadline = self._elapsed(now), None, inf

    def refund_time(self, seconds: float, now: float) -> None:
        """Gives the mover back seconds that the caller lost, but no more than were charged."""
        if self._since is not None:
            self._since = min(self._since + seconds, max(now, self._since))
            self.deadline = self._since + self._allowed - self._used
            self._absent = {who: min(left + seconds, now) for who, left in self._absent.items()}

    def tick(self, now: float) -> None:
        """Acts on a deadline that has passed: the mover's flag falls, or the marking ends."""
        if now <= self.deadline:
            return
        if self.phase is not _MARKING:
            has_lapsed = self._allowed == self.terms.first_move_time and not self.begun
            self.forfeit(self.game.turn, ABANDONED if has_lapsed else TIME)
        elif not self._end_by_proposal():
            self._play_on(now)

    def clocks_at(self, now: float) -> dict[str, Clock]:
        """Returns the clocks to display, with the mover's run down to this moment."""
        clocks = dict(self.clocks.now)
        has_flagged = self.outcome is not None and self.outcome.reason == TIME
        if (has_flagged or self.phase is _PLAYING) and (turn := self.game.turn) in clocks:
            clocks[turn] = run_down(clocks[turn], inf if has_flagged else self._elapsed(now))
        return clocks

    # Playing.

    def play(
        self,
        player: str,
        move: str,
        now: float,
        evaluation: Evaluation | None = None,
        *,
        ply: int | None = None,
        lag: float = 0.0,
    ) -> RecordedPly | None:
        """Makes a move and charges its time. A declaration ends the game instead, with no ply.

        `ply` is the number that the move is meant to have, so that a move which is sent twice is
        refused. `lag` is time on the network, which is not charged, up to the margin.
        """
        game, plies, terms = self.game, self.plies, self.terms
        if player != self.turn or now > self.deadline or self.phase is not _PLAYING:
            self._require_phase(player, now, _PLAYING)
        if ply is not None and ply != len(plies) + 1:
            raise illegal(move, f"it is meant as ply {ply}, and the next is {len(plies) + 1}")
        if player != self.turn:
            raise illegal(move, f"it is {self.turn}'s turn")
        if is_declaration(game, move):
            self._judge_declaration()
            return None
        move = check_move(game, move)
        try:
            game.play(move)
        except Exception as error:
            raise RulesError.of(error) from error
        seconds = shown_clock = None
        if self._since is not None or self._used:
            seconds = self._elapsed(now)
            if lag > 0:
                seconds -= min(lag, terms.margin, seconds)
            seconds = rounded(seconds)
            if self.clocks.now and (clock := self.clocks.charge(player, seconds)):
                shown_clock = rounded(time_shown(clock))
        plies.append(entry := timed_ply(player, move, shown_clock, seconds, evaluation))
        if self.offers or self.closed_offers:
            self._forget_closed_offers(player)
            self._lapse_offers(but=(player, "draw"))
        self._enter(self._phase_of_board(), now)
        for adjudicator in terms.adjudicators:
            if self.phase is _PLAYING and (outcome := adjudicator(game, plies)):
                self.end(outcome)
        return entry

    def resign(self, player: str, now: float) -> None:
        self._require_phase(player, now, _PLAYING, _MARKING)
        self.forfeit(player, RESIGN)

    def abort(self, player: str, now: float) -> None:
        self._require_phase(player, now, _PLAYING)
        if self.begun:
            raise TurnwireError(Code.FORBIDDEN, "play has begun, so the game cannot be aborted")
        self.end(ABORTED)

    @property
    def begun(self) -> bool:
        """Whether each player has had a move since the opening."""
        return len(self.plies) - self.book >= len(self.game.players)

    # Offers.

    def offer(self, player: str, offer: Offer, now: float) -> None:
        """Offers a draw, or asks to take back the player's last move and any reply to it.

        If both players offer a draw, the game is drawn.
        """
        self._require_phase(player, now, _PLAYING)
        if offer not in ("draw", "take-back") or len(self.game.players) < 2:
            raise TurnwireError(Code.BAD_ARGUMENT, f"{shown(offer)} cannot be offered")
        if offer == "take-back":
            self._before_move_of(player)
        if offer == "draw" and (self.game.opponent(player), offer) in self.offers:
            self.end(AGREED)
        elif (player, offer) not in self.offers:
            self._forget_closed_offers(player)
            self.offers.append((player, offer))

    def answer(self, player: str, offer: Offer, now: float, *, accept: bool) -> None:
        self._require_phase(player, now, _PLAYING)
        maker = self.game.opponent(player)
        if (maker, offer) not in self.offers:
            raise TurnwireError(Code.NOT_FOUND, f"{maker} offers no {shown(offer)}")
        self.offers.remove((maker, offer))
        self.closed_offers.append((maker, offer, "accepted" if accept else "declined"))
        if accept and offer == "draw":
            self.end(AGREED)
        elif accept:
            self.rewind(self._before_move_of(maker), now)

    def _lapse_offers(self, but: tuple[str, Offer] | None = None) -> None:
        self.closed_offers += [(*offer, "lapsed") for offer in self.offers if offer != but]
        self.offers = [offer for offer in self.offers if offer == but]

    def _forget_closed_offers(self, maker: str) -> None:
        self.closed_offers = [closed for closed in self.closed_offers if closed[0] != maker]

    # Leaving.

    def leave(self, player: str, now: float) -> None:
        self._absent.setdefault(player, now)

    def come_back(self, player: str) -> None:
        self._absent.pop(player, None)

    def claimable_at(self, player: str) -> float:
        """Returns when a player may `claim` the game. That is never while the other is present."""
        left = self._absent.get(self.game.opponent(player), inf)
        return inf if self._since is None else left + self.terms.absence

    def claim(self, player: str, now: float) -> None:
        """Wins against a player who has left, as if on time.

        During marking, our judge's count decides instead, if it is safe or play cannot go on.
        """
        self._require_phase(player, now, _PLAYING, _MARKING)
        leaver = self.game.opponent(player)
        if now < self.claimable_at(player):
            raise TurnwireError(Code.FORBIDDEN, f"{leaver} has not been away for long enough")
        if not (self.phase is _MARKING and self._end_by_proposal()):
            self.forfeit(leaver, ABANDONED)

    # Counting.

    def judge(self) -> Ruling:
        """Returns the result by the rules, which may be slow if the game is `judged`.

        It changes nothing, and no player's input touches the game meanwhile, so it can run off the
        event loop.
        """
        return judge(self.game)

    def rule(self, ruling: Ruling, now: float) -> None:
        """Applies the result of `judge`, unless the game has ended since."""
        if self.phase is not _JUDGING:
            return
        if self.terms.marking is None or ruling.dead is None:
            self.ruling = ruling
            return self._end_by_ruling()
        self._marking = Marking(self._markable, ruling)
        if self.terms.marks_only_doubts and not self._marking.is_in_doubt:
            self._end_by_proposal()
        else:
            self._enter(_MARKING, now)
            self._note_marks()

    @property
    def agreed(self) -> list[str]:
        """The players who have accepted the marks."""
        return self._marking.agreed if self._marking else []

    @property
    def is_proposal_final(self) -> bool:
        """Whether our judge's count ends the game if the players do not agree on the marks.

        It does if that is safe, or if more play cannot settle the game.
        """
        return bool(
            self._marking and (self._marking.is_proposal_safe or self._why_play_has_ended())
        )

    def mark(self, player: str, cell: str, now: float, *, dead: bool | None = None) -> None:
        """Marks the group at a cell dead or alive, or toggles it. Both players must agree again."""
        if self._require_marking(player, now).mark(cell, dead):
            self._enter(_MARKING, now)
            self._note_marks()

    def agree(self, player: str, now: float, dead: Iterable[str] | None = None) -> None:
        """Accepts the marks. If `dead` lists those the player saw, they must still stand."""
        self._require_marking(player, now).agree(player, dead)
        self._note_marks()

    def declare(self, player: str, dead: Iterable[str] | None, now: float) -> None:
        """Names all the dead stones at once, as an engine does. None declines to name them.

        The first list becomes the marks. Play goes on unless the other player accepts that list.
        """
        marking = self._require_marking(player, now)
        if dead is not None and marking.declare(player, dead):
            self._note_marks()
        elif self._why_play_has_ended():
            self._end_by_proposal()
        else:
            self._play_on(now)

    def play_on(self, player: str, now: float) -> None:
        """Resumes play to settle a dispute, with the turn where the passes left it."""
        marking, other = self._require_marking(player, now), self.game.opponent(player)
        if cause := self._why_play_has_ended():
            raise TurnwireError(Code.LIMIT, cause)
        if other in self._absent and self.terms.absence < inf and not marking.is_in_doubt:
            raise TurnwireError(Code.FORBIDDEN, f"{other} has left, and the count is not in doubt")
        self._play_on(now)

    # The caller may do these without any player's consent.

    def forfeit(self, player: str, reason: str) -> None:
        """Ends the game as a loss. A loss by time or absence is a draw if the other cannot win."""
        if self._backs_out(player, reason):
            return self.end(ABORTED)
        winner = self.game.opponent(player)
        drawn = winner == player or (reason in (TIME, ABANDONED) and not self.game.can_win(winner))
        self.end(Outcome(None if drawn else winner, reason))

    def end(self, outcome: Outcome) -> None:
        """Ends the game with this outcome and no count, unless it is over already."""
        if self.phase is not _OVER:
            self._forget_count()
            self._close(outcome)

    def rewind(self, plies: int, now: float) -> None:
        """Goes back to so many plies, with the clocks as they then stood, even after the end."""
        self._forget_count()
        while len(self.plies) > plies:
            self.game.undo()
            self.plies.pop()
        self.book, self.outcome = min(self.book, plies), None
        self._lapse_offers()
        self.clocks = Clocks.after(self.terms.clocks, self.plies)
        if self.game.over and self.phase is _PLAYING:  # The players had played on from here.
            self._resume()
        self._enter(self._phase_of_board(), now)

    def _require_phase(self, player: str, now: float, *phases: Phase) -> None:
        """Raises an error unless this player may act now, in one of these phases."""
        if player not in self.game.players:
            raise TurnwireError(Code.BAD_ARGUMENT, f"{shown(player)} is no player of this game")
        if now > self.deadline:
            self.tick(now)
        if self.phase not in phases:
            raise TurnwireError(*_NOT_NOW[self.phase])

    def _require_marking(self, player: str, now: float) -> Marking:
        self._require_phase(player, now, _MARKING)
        assert self._marking
        return self._marking

    def _judge_declaration(self) -> None:
        with blaming_the_rules():
            is_true = can_declare(self.game)
        if is_true:
            self.end(Outcome(self.turn, DECLARATION))
        else:
            self.forfeit(self.turn, ILLEGAL)

    def _backs_out(self, player: str, reason: str) -> bool:
        """Tells whether this way of losing only aborts the game, because it has not begun."""
        terms = self.terms
        if self.begun or not terms.may_abort:
            return False
        if player in terms.may_abort:
            return terms.is_rated or reason == ABANDONED
        return terms.is_rated and reason == RESIGN and not self.plies

    def _phase_of_board(self) -> Phase:
        return _JUDGING if self.game.over or len(self.plies) >= self.terms.max_plies else _PLAYING

    def _enter(self, phase: Phase, now: float) -> None:
        """Enters a phase, and starts the wait for the next input.

        The wait may last `_allowed` seconds, of which `_used` had passed before `_since`.
        """
        allowed = inf
        if phase is _PLAYING:
            self.turn = turn = self.game.turn
            allowed = self._longest[turn]
            if turn in self.clocks.now:
                allowed = min(allowed, time_to_flag(self.clocks.now[turn]) + self.terms.margin)
            if self.terms.first_move_time < allowed and not self.begun:
                allowed = self.terms.first_move_time
        elif phase is _MARKING and self.terms.marking is not None:
            allowed = self.terms.marking
        self.phase, self._allowed, self._used = phase, allowed, 0.0
        if self._since is not None:
            self._since, self.deadline = now, now + allowed

    def _elapsed(self, now: float) -> float:
        if self._since is None or now < self._since:
            return self._used
        return now - self._since + self._used

    def _before_move_of(self, player: str) -> int:
        for index in reversed(range(self.book, len(self.plies))):
            if self.plies[index].player == player:
                return index
        raise TurnwireError(Code.CANNOT_UNDO, f"{player} has no move to take back")

    def _resume(self) -> None:
        self.game, self.has_played_on = self.game.facing(self.game.turn), True

    @property
    def _markable(self) -> Markable:
        assert isinstance(self.game, Markable)
        return self.game

    def _why_play_has_ended(self) -> str | None:
        """Returns why a count can no longer be settled by playing on, or None if it can."""
        if len(self.plies) >= self.terms.max_plies:
            return "the game has reached its greatest length"
        if self.terms.marking != inf and [ply.move for ply in self.plies[-6:]] == [PASS] * 6:
            return "play has gone on twice, and both players have only passed"
        return None

    def _end_by_proposal(self) -> bool:
        """Ends the game by our judge's count if that is final, and returns whether it did."""
        marking = self._marking
        assert marking
        if not self.is_proposal_final:
            return False
        marking.return_to_proposal()
        self.ruling = marking.ruling
        self._end_by_ruling()
        return True

    def _play_on(self, now: float) -> None:
        self._forget_count()
        self._resume()
        self._enter(_PLAYING, now)

    def _note_marks(self) -> None:
        """Adopts the count under the present marks, and ends the game if both have agreed."""
        assert self._marking
        self.ruling = self._marking.ruling
        if self._marking.is_agreed:
            self._end_by_ruling()

    def _forget_count(self) -> None:
        self.ruling = self._marking = None
        if isinstance(self.game, Markable):
            self.game.mark(None)

    def _end_by_ruling(self) -> None:
        assert self.ruling
        self._close(self.ruling.outcome)

    def _close(self, outcome: Outcome) -> None:
        is_draw = outcome.winner is None and outcome not in (ABORTED, VOID)
        if is_draw and (favoured := Scoring.of(self.game).draw_odds()):
            outcome = Outcome(favoured, DRAW_ODDS)
        self.outcome, self.offers, self.closed_offers = outcome, [], []
        self._enter(_OVER, self._since or 0.0)
