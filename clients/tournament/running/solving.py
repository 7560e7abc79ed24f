"""One solver's attempt at one level."""

from turnwire.clients.tournament.running.board import LocalBoard
from turnwire.engine.contest.contest import Contest
from turnwire.engine.contest.terms import Phase
from turnwire.engine.driver.driver import Driver
from turnwire.engine.players.answers import checked_move
from turnwire.engine.rules.asking import ask
from turnwire.protocol.errors import Code, TurnwireError
from turnwire.protocol.values import RESIGN, Clock, Info, Outcome

UNSOLVED = "unsolved"


class SolverDriver(Driver):
    """Replays a solver's solution. An engine with no solver plays the level move by move."""

    _board: LocalBoard

    async def _play(self) -> None:
        try:
            await self._solve()
        except TurnwireError as error:
            if error.code != Code.UNSUPPORTED:
                raise
            await ask(self.contest.game, self._share_the_time)
        await super()._play()

    async def _solve(self) -> None:
        board, contest = self._board, self.contest
        game, engine = contest.game, self.engines[contest.turn]
        limit = board.limits[contest.turn]
        solution = await board.timed(engine.solve(game, limit, board.control))
        info = Info(solution.info.nodes)
        for move in solution.moves[: max(contest.terms.max_plies - contest.book, 0)]:
            if (checked := await ask(game, checked_move, engine.name, game, move)) == RESIGN:
                break
            await board.play(contest.turn, checked, info)
            info = Info()
        if contest.phase is Phase.PLAYING or not await ask(game, lambda: game.over):
            await board.act(lambda it, now: it.end(Outcome(None, UNSOLVED)))

    def _share_the_time(self) -> None:
        """The time for the whole level becomes a clock, which each move runs down."""
        board, contest = self._board, self.contest
        colour, terms = contest.turn, contest.terms
        if seconds := board.limits[colour].time:
            terms = terms._replace(clocks={colour: Clock(seconds)}, move_times={})
            board.limits = {colour: board.limits[colour]._replace(time=None)}
        board.contest = Contest(contest.game, terms, contest.players)
