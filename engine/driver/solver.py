"""The driver of one solver's attempt at one level of a puzzle."""

from turnwire.engine.contest.contest import Contest
from turnwire.engine.contest.terms import Phase
from turnwire.engine.driver.local import LocalDriver
from turnwire.engine.players.checks import checked_move
from turnwire.engine.rules.asking import ask, is_over
from turnwire.protocol.errors import Code, TurnwireError
from turnwire.protocol.values import RESIGN, Clock, Info, Outcome

UNSOLVED = "unsolved"


class SolverDriver(LocalDriver):
    """Replays a solver's solution. An engine with no solver plays the level move by move."""

    async def _play(self) -> None:
        try:
            await self._solve()
        except TurnwireError as error:
            if error.code != Code.UNSUPPORTED:
                raise
            await ask(self.contest.game, self._switch_to_a_clock)
        await super()._play()

    async def _solve(self) -> None:
        contest = self.contest
        game, engine = contest.game, self.engines[contest.turn]
        solution = await self._timed(engine.solve(game, self._limits[contest.turn], self.control))
        info = Info(solution.info.nodes)
        for move in solution.moves[: max(contest.terms.max_plies - contest.book, 0)]:
            if (checked := await ask(game, checked_move, engine.name, game, move)) == RESIGN:
                break
            await self._make_move(contest.turn, checked, info)
            info = Info()
        if contest.phase is Phase.PLAYING or not await is_over(game):
            await self._change(lambda contest, now: contest.end(Outcome(None, UNSOLVED)))

    def _switch_to_a_clock(self) -> None:
        """Turns the time for the whole level into a clock, which each move runs down."""
        contest = self.contest
        colour, terms = contest.turn, contest.terms
        if seconds := self._limits[colour].time:
            terms = terms._replace(clocks={colour: Clock(seconds)}, move_times={})
            self._limits = {colour: self._limits[colour]._replace(time=None)}
        self.contest = Contest(contest.game, terms, contest.players)
