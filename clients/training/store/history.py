"""What a training run has done. The names of these classes' fields are the keys of `run.json`."""

from dataclasses import dataclass, field
from statistics import median
from typing import Any

from turnwire.clients.training.selfplay.games import GameSummary, SelfPlayResult

FORMAT_VERSION = 1
_KEPT_REPLAYS = 6


@dataclass
class Trial:
    """A match of the best network, at a few evaluations a move, against the plain search."""

    playouts: int
    """The plain search's playouts for each move."""
    games: int
    score: float
    """The network's share of the points."""


@dataclass
class Round:
    """The figures of one round of self-play, fitting and gating."""

    seconds: float = 0.0
    """The run's total time when the round ended, counting earlier commands too."""
    games: int = 0
    positions: int = 0
    plies: int = 0
    first_wins: int = 0
    """The first player's wins. These and `draws` are counted at the ruleset's own komi."""
    draws: int = 0
    margins: list[float] = field(default_factory=list)
    """The first player's leads before komi. Only their median is kept when the round ends."""
    kinds: dict[str, int] = field(default_factory=dict)
    """How often each kind of move was played, in a sample of the games."""
    losses: dict[str, float] = field(default_factory=dict)
    gate: float | None = None
    """The new network's score against the previous best."""
    promoted: bool = False
    """Whether the new network became the best."""
    trial: Trial | None = None


@dataclass
class History:
    """The state of a run, apart from its networks and its samples."""

    ruleset: str
    vocabulary: Any
    size: tuple[int, int]
    """The network's blocks and channels."""
    head_start: int = 0
    """How many positions the network of `--start` is assumed to have learnt from."""
    rounds: list[Round] = field(default_factory=list)
    """The finished rounds."""
    present: Round = field(default_factory=Round)
    """The round in progress."""
    unlearnt: int = 0
    """How many more positions the learner has to draw to catch up with self-play."""
    files: int = 0
    """How many files of samples have ever been written."""
    spent: dict[str, float] = field(default_factory=dict)
    """The seconds spent in each phase of a round, over the whole run."""
    replays: list[GameSummary] = field(default_factory=list)
    """The latest games, which the report replays."""

    @property
    def games(self) -> int:
        return sum(each.games for each in [*self.rounds, self.present])

    @property
    def experience(self) -> int:
        """The positions that self-play has yielded, plus the head start."""
        return self.head_start + sum(each.positions for each in [*self.rounds, self.present])

    @property
    def seconds(self) -> float:
        return sum(self.spent.values())

    @property
    def trials(self) -> list[Trial]:
        return [each.trial for each in self.rounds if each.trial]

    @property
    def fair_komi(self) -> float | None:
        """The first player's median lead in the last two rounds."""
        medians = [margin for each in self.rounds[-2:] for margin in each.margins]
        return median(medians) if medians else None

    def add(self, played: SelfPlayResult, positions: int, komi: float) -> None:
        """Counts a batch of self-play games in the present round."""
        now = self.present
        now.positions += positions
        for game in played.games:
            advantage = game.won - 0.5 if game.margin is None else game.margin - komi
            now.games += 1
            now.plies += len(game.moves)
            now.first_wins += advantage > 0
            now.draws += advantage == 0
            if game.margin is not None:
                now.margins.append(game.margin)
        for kind, count in played.kinds.items():
            now.kinds[kind] = now.kinds.get(kind, 0) + count
        self.replays = [*self.replays, *played.games][-_KEPT_REPLAYS:]

    def end_round(self) -> None:
        now = self.present
        now.seconds = round(self.seconds, 1)
        now.margins = [median(now.margins)] if now.margins else []
        self.rounds.append(now)
        self.present = Round()
