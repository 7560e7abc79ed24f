"""Reviews games in their order, while the engines search stretches of them several at once."""

import asyncio
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from math import inf
from pathlib import Path
from typing import Any

from turnwire.clients.annotating import formats
from turnwire.clients.annotating.inputs import InputGame, Inputs
from turnwire.clients.annotating.journal import Journal
from turnwire.clients.annotating.output import Output, OutputPaths
from turnwire.clients.annotating.worker import NO_EVALUATIONS, Findings, ReviewWorker, Stretch
from turnwire.clients.reports.formatting import plural
from turnwire.clients.runners import Runner, open_runner
from turnwire.clients.searching import runner_config
from turnwire.clients.tournament.config.settings import DEFAULT_TIMEOUT
from turnwire.clients.tournament.fingerprints.files import digest_of_text
from turnwire.clients.tournament.fingerprints.rules import RulesFingerprinter
from turnwire.clients.tournament.plan import Player
from turnwire.engine.records.record import Record
from turnwire.engine.review.annotation import Advice, review
from turnwire.engine.rules.faults import RulesError, blaming_the_rules
from turnwire.engine.support.system import usable_cores
from turnwire.engine.support.threads.background import run_in_thread
from turnwire.protocol import VERSION
from turnwire.protocol.errors import Code, TurnwireError
from turnwire.protocol.words import read_ruleset

MOVE_TIME = 0.25
STRETCH = 16
"""The positions of one job. The number is fixed, so that no result depends on the concurrency."""


@dataclass(frozen=True)
class ReviewRequest:
    files: Sequence[Path]
    inputs: Inputs
    paths: OutputPaths
    format_name: str
    player: Player
    values: dict[str, Any]
    """The settings of `match` that were given."""
    advance: Callable[[int], None]
    """Is told of positions that are done."""
    say: Callable[[str], None]


async def annotate(request: ReviewRequest) -> None:
    """Reviews the games and saves them. If it is cancelled or fails, it saves those so far."""
    samples, values = list(request.inputs.samples.values()), request.values
    is_quick = all(game.record.first_position().quick for game in samples)
    config = runner_config({"concurrency": _usual_concurrency(request)} | values, is_quick=is_quick)
    make_worker = partial(ReviewWorker, request.player, values.get("timeout", DEFAULT_TIMEOUT))
    async with open_runner(config, make_worker) as runner:
        engine = await runner.call_all(ReviewWorker.start, None, "the engine's start")
        await _try_engine(runner, request.player, samples)
        at_once = engine.searches_at_once or runner.concurrency
        at_once = min(at_once, values.get("concurrency", at_once))
        names = sorted({read_ruleset(game.record.ruleset)[0] for game in samples})
        rules = [await RulesFingerprinter(name, "").fingerprint() for name in names]
        terms = repr((VERSION, engine.fingerprint, request.player.control, rules))
        command = digest_of_text(repr((terms, [file.absolute() for file in request.files])))
        frame = formats.frame(request.format_name, request.paths.out.stem, samples)
        with ExitStack() as stack:
            journal = stack.enter_context(closing(Journal(request.paths.journal)))
            output = stack.enter_context(closing(Output(request.paths, frame, journal, command)))
            run = _ReviewRun(request, runner, journal, output, engine.name, terms, at_once)
            try:
                await run.review_all()
            except BaseException:
                if output.count:
                    output.save()
                    request.say(f"Kept {plural(output.count, 'game')} in {output.interim}.")
                raise
            if output.count:
                output.finish()
            journal.remove()
    if not output.count:
        raise TurnwireError(Code.BAD_FILE, "no game could be reviewed, so nothing was written")
    skipped = f", and skipped {request.inputs.skipped:,}" if request.inputs.skipped else ""
    request.say(f"Wrote {plural(output.count, 'game')} to {request.paths.out}{skipped}.")


def _usual_concurrency(request: ReviewRequest) -> int:
    """Returns as many searches as fill the cores, given the engine's option `threads`."""
    options = {name.lower(): str(value) for name, value in request.player.options.items()}
    threads = int(given) if (given := options.get("threads", "")).isdecimal() else 1
    return max(len(request.values.get("cores") or usable_cores()) // max(threads, 1), 1)


async def _try_engine(runner: Runner[ReviewWorker], player: Player, games: list[InputGame]) -> None:
    """Refuses an engine that can evaluate none of these games. A crash proves nothing."""
    refusals = []
    for game in games:
        refusal, last = "", len(game.record.plies)
        for ply in dict.fromkeys([last // 2, last * 3 // 4, last]):  # A book gives no evaluation.
            found = await _search(runner, Stretch(game.place, game.record, [ply]))
            if found.is_unsupported:
                refusal = found.failure
                break
            if found.failure or any(advice.evaluation for advice in found.advice.values()):
                return
            refusal = player.blame(NO_EVALUATIONS) if found.searched else refusal
        refusals.append(refusal)
    if all(refusals):
        raise TurnwireError(Code.UNSUPPORTED, refusals[0])


async def _search(runner: Runner[ReviewWorker], stretch: Stretch) -> Findings:
    try:
        return await runner.call(ReviewWorker.search, stretch, stretch.label)
    except TurnwireError as error:
        if error.code != Code.ENGINE_CRASH:
            raise
        return Findings({}, failure=error.message)  # It has taken its whole process with it.


@dataclass
class _ReviewRun:
    request: ReviewRequest
    runner: Runner[ReviewWorker]
    journal: Journal
    output: Output
    engine_name: str
    terms: str
    """All that decides what a search finds, other than the game."""
    at_once: int

    def __post_init__(self) -> None:
        self._turns = asyncio.Semaphore(self.at_once)

    async def review_all(self) -> None:
        """Keeps only a few games under way, so that their number does not matter to memory."""
        under_way: deque[tuple[InputGame, asyncio.Task[list[Advice] | str]]] = deque()

        async def finish_first() -> None:
            game, task = under_way[0]
            await self._finish(game, await task)
            under_way.popleft()

        try:
            for game in self.request.inputs:
                under_way.append((game, asyncio.create_task(self._search_game(game))))
                if len(under_way) > 2 * self.at_once:
                    await finish_first()
            while under_way:
                await finish_first()
        finally:
            for _, task in under_way:
                task.cancel()
            await asyncio.gather(*(task for _, task in under_way), return_exceptions=True)

    async def _search_game(self, game: InputGame) -> list[Advice] | str:
        """Returns the advice on each position of a game, or else why there is none."""

        async def search(plies: list[int]) -> None:
            async with self._turns:
                if not failures:
                    found = await _search(self.runner, Stretch(game.place, game.record, plies))
                    if found.failure:
                        failures.append(found.failure)
                    else:
                        self.journal.add(key, found.advice)
                        known.update(found.advice)
            self.request.advance(len(plies))
            self.output.save_if_due()

        key, count = self._key(game.record), len(game.record.plies) + 1
        known, failures = self.journal.advice(key), list[str]()
        self.request.advance(len(known))
        wanted = [ply for ply in range(count) if ply not in known]
        jobs = [search(wanted[first : first + STRETCH]) for first in range(0, len(wanted), STRETCH)]
        for ending in await asyncio.gather(*jobs, return_exceptions=True):
            if ending:
                raise ending
        advice = known.values()
        if any(found.line for found in advice) and not any(found.evaluation for found in advice):
            failures.append(self.request.player.blame(NO_EVALUATIONS))
        return failures[0] if failures else [known[ply] for ply in range(count)]

    def _key(self, record: Record) -> str:
        plies = [(ply.player, ply.move) for ply in record.plies]
        return digest_of_text(repr((self.terms, record.ruleset, record.start, plies)))

    async def _finish(self, game: InputGame, advice: list[Advice] | str) -> None:
        """Adds a game to the output, or names it as skipped."""

        def write(advice: list[Advice]) -> tuple[str, str]:
            with blaming_the_rules():
                done = review(game.record, advice, self.engine_name)
                number = self.output.count + 1
                text = formats.game_text(self.request.format_name, number, game, done)
            return text, done.summary

        if isinstance(advice, str):
            return self.request.inputs.skip(f"{game}: {advice}")
        try:
            text, verdict = await run_in_thread(partial(write, advice), "the review", inf)
        except RulesError as error:
            return self.request.inputs.skip(f"{game}: {error}")
        self.output.add(text)
        self.output.save_if_due()
        self.request.say(f"{game}. {verdict}".rstrip())
