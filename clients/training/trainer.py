"""The rounds of a run: the best network plays itself, a new one is fitted, and the two duel."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import ceil
from statistics import mean
from time import monotonic

from turnwire.clients.training import games
from turnwire.clients.training.export import export
from turnwire.clients.training.folder import BEST, HISTORY, REPORT, Folder
from turnwire.clients.training.history import History, Trial
from turnwire.clients.training.inheritance import weights_in
from turnwire.clients.training.learner import BATCH, Learner
from turnwire.clients.training.model import Size, Weights
from turnwire.clients.training.report import training_report
from turnwire.clients.training.samples import Drill, Samples
from turnwire.clients.training.workers import Workers
from turnwire.engine.rules.families import Territorial
from turnwire.engine.rules.registry import new_game
from turnwire.engine.search.network.file import Network
from turnwire.engine.support.signal import Signal

_REUSE = 8
"""How often each position is learnt from."""
_ROUND_POSITIONS, _ROUND_SHARE = (5000, 25_000), 0.1
"""A round adds this share of all positions so far, within those bounds."""
_LEAST_WINDOW, _WINDOW_SHARE, _WINDOW_BYTES = 20_000, 0.4, 2**30
"""The learner draws on the latest positions."""
_WAVE_SECONDS, _LONGEST_FIT = 20.0, 240.0
"""The most that a kill loses of each."""
_GATE_PAIRS, _GATE_SHARE = (8, 60), 0.08
_TRIAL_PAIRS, _TRIAL_SHARE, _PLAYOUTS = 10, 0.05, (32, 4096)
_TEACHER_PLAYOUTS = 80
_TYPICAL_POSITIONS = 256


class Trainer:
    def __init__(
        self,
        folder: Folder,
        history: History,
        workers: Workers,
        show: Callable[[str], None],
        borrowed: Weights | None = None,
    ) -> None:
        """`show` is told what it is doing, whenever that or the history changes.

        A new learner begins with the best network's weights, or else with the `borrowed` ones.
        """
        self._folder, self._history, self._workers, self._show = folder, history, workers, show
        game = new_game(history.ruleset)
        searcher = game.searcher()(1)
        self._ruleset = game.with_settings(searcher.training_options).ruleset
        self._komi = float(game.settings["komi"]) if isinstance(game, Territorial) else None
        self._layout = searcher.encoding(game, 0, Signal(), history.vocabulary).layout
        self._best = folder.read(BEST)
        if self._best:
            Network(self._best, str(folder.path / BEST)).require(game.name)
        self._parts = folder.samples()
        self._learner = Learner(self._layout, Size(*history.size), searcher.scored)
        self._checkpoint = "learner-{}x{}.npz".format(*history.size)
        if packed := folder.read(self._checkpoint):
            with folder.decoding(self._checkpoint, "; delete it to fit the stored samples anew"):
                self._learner.restore(packed)
        else:
            earlier = weights_in(self._best) if self._best else borrowed
            if earlier:
                self._learner.inherit(earlier, _REUSE * history.head_start // BATCH)
            stored = sum(part.size for part in self._parts)
            history.unlearnt = max(history.unlearnt, (1 if earlier else _REUSE) * stored)

    def run(self, end: float) -> None:
        """Play whole rounds until about this time on `monotonic`, and one at least."""
        history = self._history
        while True:
            began = monotonic()
            playing = history.spent.get("play", 0) / history.seconds if history.rounds else 0.3
            self._play(began + playing * (end - began))
            challenger = self._fit(
                min(end - _GATE_SHARE * (end - began), monotonic() + _LONGEST_FIT)
            )
            self._gate(challenger, 2 * _GATE_SHARE * (monotonic() - began))
            if history.spent.get("trial", 0) <= _TRIAL_SHARE * history.seconds:
                self._try(min(end - monotonic(), _LONGEST_FIT))
            history.end_round()
            self._save()
            self._folder.write(REPORT, training_report(history).as_html().encode())
            if end - monotonic() < (monotonic() - began) / 3:
                return

    def _play(self, end: float) -> None:
        history = self._history
        wanted = _within(_ROUND_SHARE * history.experience, _ROUND_POSITIONS)
        while history.unlearnt < _REUSE * wanted:
            with self._part("play"):
                lacking = wanted - history.unlearnt // _REUSE
                player = self._best or _TEACHER_PLAYOUTS
                orders = self._orders(min(_WAVE_SECONDS, end - monotonic()), lacking, player)
                for harvest in self._workers.run(games.play_self, orders):
                    self._parts.append(samples := Samples.unpacked(harvest.samples))
                    self._folder.add_samples(history.files, samples.size, harvest.samples)
                    history.add(harvest, samples.size, self._komi or 0)
                    history.files += 1
                    history.unlearnt += _REUSE * samples.size
            self._save()
            if monotonic() > end:
                return

    def _fit(self, end: float) -> bytes:
        history, learner = self._history, self._learner
        with self._part("fit"):
            drill = Drill(self._window(), self._layout, learner.steps)
            first, owed = learner.steps, history.unlearnt // BATCH
            history.present.losses = learner.fit(
                drill, lambda: learner.steps < first + owed and monotonic() < end
            )
            history.unlearnt = max(history.unlearnt - BATCH * (learner.steps - first), 0)
            self._folder.write(self._checkpoint, learner.packed())
            typical = drill.draw(_TYPICAL_POSITIONS).cells
            facts = history.ruleset, history.vocabulary
            return export(learner.mean_weights, self._layout, *facts, typical)

    def _window(self) -> Samples:
        if not self._parts:  # its files were deleted
            self._history.unlearnt = 0
            self._play(monotonic())
        latest = self._parts[-1]
        room = _WINDOW_BYTES * latest.size // sum(array.nbytes for array in latest)
        wanted = min(max(round(_WINDOW_SHARE * self._history.experience), _LEAST_WINDOW), room)
        self._parts = [Samples.joined(self._parts).latest(wanted)]
        self._folder.keep_samples(wanted)
        return self._parts[0]

    def _gate(self, challenger: bytes, seconds: float) -> None:
        now = self._history.present
        if self._best:
            with self._part("gate"):
                pairs = _within(_GATE_SHARE * now.games, _GATE_PAIRS)
                now.gate = mean(self._duel(seconds, pairs, challenger, self._best))
        if now.gate is None or now.gate >= 0.5:
            self._folder.write(BEST, challenger)
            self._best, now.promoted = challenger, True

    def _try(self, seconds: float) -> None:
        """The yardstick grows with the network, so that the score says something."""
        playouts = _PLAYOUTS[0]
        for last in self._history.trials[-1:]:
            playouts = _within(last.playouts * 2 ** round(3 * (last.score - 0.5)), _PLAYOUTS)
        with self._part("trial"):
            results = self._duel(seconds, _TRIAL_PAIRS, self._best or 0, playouts)
        self._history.present.trial = Trial(playouts, len(results), mean(results))

    def _duel(self, seconds: float, pairs: int, *players: bytes | int) -> list[float]:
        orders = self._orders(seconds, pairs, *players)[:pairs]
        return [result for results in self._workers.run(games.duel, orders) for result in results]

    def _orders(
        self, seconds: float, amount: int, *players: bytes | int
    ) -> list[games.SelfPlayJob]:
        count, fair = self._workers.count, self._history.fair_komi
        terms = self._ruleset, self._history.vocabulary, self._komi if fair is None else fair
        return [
            games.SelfPlayJob(*terms, secrets.randbits(63), seconds, ceil(amount / count), players)
            for _ in range(count)
        ]

    @contextmanager
    def _part(self, name: str) -> Iterator[None]:
        self._show(name)
        began = monotonic()
        yield
        self._history.spent[name] = self._history.spent.get(name, 0) + monotonic() - began

    def _save(self) -> None:
        self._folder.write(HISTORY, self._history.dumps().encode())
        self._show("")


def _within(value: float, bounds: tuple[int, int]) -> int:
    return max(bounds[0], min(round(value), bounds[1]))
