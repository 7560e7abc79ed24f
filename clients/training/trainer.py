"""The training loop. Each round has up to four phases:

1. play: the best network plays itself, which yields samples.
2. fit: the learner is fitted to the latest samples, which yields a new network.
3. gate: the new network plays the best, and replaces it by scoring at least half.
4. trial: the best network plays the plain search, to measure its strength for the report.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import ceil
from statistics import mean
from time import monotonic

from turnwire.clients.runners.blocking import BlockingRunner
from turnwire.clients.training.common.files import decoding
from turnwire.clients.training.common.workers import play_copies
from turnwire.clients.training.network.export import export
from turnwire.clients.training.network.learner import BATCH_SIZE, Learner
from turnwire.clients.training.network.model import NetworkSize, Weights
from turnwire.clients.training.network.transfer import read_weights
from turnwire.clients.training.report import training_report
from turnwire.clients.training.selfplay.games import GamesJob, PlayerSpec, play_match, play_self
from turnwire.clients.training.selfplay.samples import BatchSampler, Samples
from turnwire.clients.training.store.folder import BEST, REPORT, TrainingFolder
from turnwire.clients.training.store.history import History, Trial
from turnwire.engine.rules.families import Territorial
from turnwire.engine.rules.registry import new_game
from turnwire.engine.search.network.file import Network
from turnwire.engine.support.signal import Signal

_REUSE = 8
"""How often the learner draws each position, on average."""
_ROUND_POSITIONS, _ROUND_SHARE = (5000, 25_000), 0.1
"""A round adds this share of all positions so far, within those bounds."""
_LEAST_WINDOW, _WINDOW_SHARE, _WINDOW_BYTES = 20_000, 0.4, 2**30
"""The learner draws from a window of the latest positions: this share, within those bounds."""
_LONGEST_JOB, _LONGEST_FIT = 20.0, 240.0
"""Seconds of self-play and of fitting between saves, and so the most that a kill loses."""
_GATE_PAIRS, _GATE_SHARE = (8, 60), 0.08
"""Gating plays a pair of games for this share of the round's games, within those bounds."""
_TRIAL_PAIRS, _TRIAL_SHARE, _TRIAL_PLAYOUTS = 10, 0.05, (32, 4096)
"""A trial is skipped while trials have taken more than this share of the run's time."""
_FIRST_ROUND_PLAYOUTS = 80
"""Until there is a network, the plain search plays itself with so many playouts."""
_CALIBRATION_POSITIONS = 256


class Trainer:
    def __init__(
        self,
        folder: TrainingFolder,
        history: History,
        runner: BlockingRunner,
        show: Callable[[str], None],
        borrowed: Weights | None = None,
    ) -> None:
        """Restores the learner, or starts it from the best network or the `borrowed` weights.

        `show` is called with the name of each phase as it begins, and with "" after each save.
        """
        self._folder, self._history, self._runner, self._show = folder, history, runner, show
        game = new_game(history.ruleset)
        searcher = game.searcher()(1)
        self._ruleset = game.with_settings(searcher.training_options).ruleset
        self._komi = float(game.settings["komi"]) if isinstance(game, Territorial) else None
        self._layout = searcher.encoding(game, 0, Signal(), history.vocabulary).layout
        self._best = folder.read(BEST)
        if self._best:
            Network(self._best, str(folder.path / BEST)).require(game.name)
        self._samples = folder.read_samples()
        self._learner = Learner(self._layout, NetworkSize(*history.size), searcher.scored)
        self._checkpoint = "learner-{}x{}.npz".format(*history.size)
        if packed := folder.read(self._checkpoint):
            advice = "; delete it to fit the stored samples anew"
            with decoding(folder.path / self._checkpoint, advice):
                self._learner.restore(packed)
        else:
            earlier = read_weights(self._best) if self._best else borrowed
            if earlier:
                self._learner.start_from(earlier, _REUSE * history.head_start // BATCH_SIZE)
            stored = sum(part.size for part in self._samples)
            history.unlearnt = max(history.unlearnt, (1 if earlier else _REUSE) * stored)

    def run(self, end: float) -> None:
        """Runs whole rounds, at least one, until `monotonic` is near `end`."""
        history = self._history
        while True:
            began = monotonic()
            play_share = history.spent.get("play", 0) / history.seconds if history.rounds else 0.3
            self._play(began + play_share * (end - began))
            fit_end = min(end - _GATE_SHARE * (end - began), monotonic() + _LONGEST_FIT)
            challenger = self._fit(fit_end)
            self._gate(challenger, 2 * _GATE_SHARE * (monotonic() - began))
            if history.spent.get("trial", 0) <= _TRIAL_SHARE * history.seconds:
                self._trial(min(end - monotonic(), _LONGEST_FIT))
            history.end_round()
            self._save()
            self._folder.write(REPORT, training_report(history).as_html().encode())
            if end - monotonic() < (monotonic() - began) / 3:
                return

    def _play(self, end: float) -> None:
        """Runs self-play until the round has enough positions, or until `end`."""
        history, runner = self._history, self._runner
        wanted = _clamp(_ROUND_SHARE * history.experience, _ROUND_POSITIONS)
        while history.unlearnt < _REUSE * wanted:
            with self._phase("play"):
                lacking = wanted - history.unlearnt // _REUSE
                player = self._best or _FIRST_ROUND_PLAYOUTS
                job = self._job(min(_LONGEST_JOB, end - monotonic()), lacking, player)
                for played in play_copies(runner, play_self, job, runner.concurrency):
                    self._samples.append(samples := Samples.unpack(played.samples))
                    self._folder.add_samples(history.files, samples.size, played.samples)
                    history.add(played, samples.size, self._komi or 0)
                    history.files += 1
                    history.unlearnt += _REUSE * samples.size
            self._save()
            if monotonic() > end:
                return

    def _fit(self, end: float) -> bytes:
        """Fits the learner until it has caught up, or until `end`. Returns the network's file."""
        history, learner = self._history, self._learner
        with self._phase("fit"):
            sampler = BatchSampler(self._window(), self._layout, learner.steps)
            first, owed = learner.steps, history.unlearnt // BATCH_SIZE
            history.present.losses = learner.fit(
                sampler, lambda: learner.steps < first + owed and monotonic() < end
            )
            history.unlearnt = max(history.unlearnt - BATCH_SIZE * (learner.steps - first), 0)
            self._folder.write(self._checkpoint, learner.checkpoint())
            cells = sampler.draw(_CALIBRATION_POSITIONS).cells
            weights = learner.mean_weights
            return export(weights, self._layout, history.ruleset, history.vocabulary, cells)

    def _window(self) -> Samples:
        """Returns the latest positions, and drops older ones from memory and from the folder."""
        if not self._samples:  # someone has deleted the files
            self._history.unlearnt = 0
            self._play(monotonic())
        latest = self._samples[-1]
        room = _WINDOW_BYTES * latest.size // sum(array.nbytes for array in latest)
        wanted = min(max(round(_WINDOW_SHARE * self._history.experience), _LEAST_WINDOW), room)
        self._samples = [Samples.concatenate(self._samples).latest(wanted)]
        self._folder.prune_samples(wanted)
        return self._samples[0]

    def _gate(self, challenger: bytes, seconds: float) -> None:
        now = self._history.present
        if self._best:
            with self._phase("gate"):
                pairs = _clamp(_GATE_SHARE * now.games, _GATE_PAIRS)
                now.gate = mean(self._match(seconds, pairs, challenger, self._best))
        if now.gate is None or now.gate >= 0.5:
            self._folder.write(BEST, challenger)
            self._best, now.promoted = challenger, True

    def _trial(self, seconds: float) -> None:
        """Plays the plain search. Its playouts follow the last score, to keep the match close."""
        playouts = _TRIAL_PLAYOUTS[0]
        if trials := self._history.trials:
            last = trials[-1]
            playouts = _clamp(last.playouts * 2 ** round(3 * (last.score - 0.5)), _TRIAL_PLAYOUTS)
        with self._phase("trial"):
            results = self._match(seconds, _TRIAL_PAIRS, self._best or 0, playouts)
        self._history.present.trial = Trial(playouts, len(results), mean(results))

    def _match(self, seconds: float, pairs: int, *players: PlayerSpec) -> list[float]:
        """Returns the first player's result in each game."""
        job, copies = self._job(seconds, pairs, *players), min(self._runner.concurrency, pairs)
        batches = play_copies(self._runner, play_match, job, copies)
        return [result for batch in batches for result in batch]

    def _job(self, seconds: float, amount: int, *players: PlayerSpec) -> GamesJob:
        """Returns a job for one worker's share of `amount`."""
        history, share = self._history, ceil(amount / self._runner.concurrency)
        komi = self._komi if history.fair_komi is None else history.fair_komi
        return GamesJob(self._ruleset, history.vocabulary, komi, seconds, share, players)

    @contextmanager
    def _phase(self, name: str) -> Iterator[None]:
        self._show(name)
        began = monotonic()
        yield
        self._history.spent[name] = self._history.spent.get(name, 0) + monotonic() - began

    def _save(self) -> None:
        self._folder.write_history(self._history)
        self._show("")


def _clamp(value: float, bounds: tuple[int, int]) -> int:
    return max(bounds[0], min(round(value), bounds[1]))
