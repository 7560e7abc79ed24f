"""What a training run has done, as `run.json` keeps it."""

import json
from dataclasses import asdict, dataclass, field
from statistics import median
from typing import Any, Self

from turnwire.clients.training.games import Harvest, Summary

FORMAT_VERSION = 1
_KEPT_GAMES = 6


@dataclass
class Trial:
    """The best network, at a few evaluations a move, against the search with no network."""

    playouts: int
    games: int
    score: float


@dataclass
class Round:
    seconds: float = 0.0
    """Since the run began, over all its commands."""
    games: int = 0
    positions: int = 0
    plies: int = 0
    first_wins: int = 0
    """Under the ruleset's own komi, as `draws` are."""
    draws: int = 0
    margins: list[float] = field(default_factory=list)
    """The first player's leads before komi. Only their median is kept when the round ends."""
    kinds: dict[str, int] = field(default_factory=dict)
    losses: dict[str, float] = field(default_factory=dict)
    gate: float | None = None
    """The new network's score against the best before it."""
    promoted: bool = False
    trial: Trial | None = None


@dataclass
class History:
    ruleset: str
    vocabulary: Any
    size: tuple[int, int]
    """The network's blocks and channels."""
    head_start: int = 0
    """The positions that a network given at the start is taken to have learnt from."""
    rounds: list[Round] = field(default_factory=list)
    present: Round = field(default_factory=Round)
    unlearnt: int = 0
    """The draws of positions that the learner is behind with."""
    files: int = 0
    """How many files of samples there have been."""
    spent: dict[str, float] = field(default_factory=dict)
    """Seconds, by the part of a round."""
    replays: list[Summary] = field(default_factory=list)

    @property
    def games(self) -> int:
        return sum(each.games for each in [*self.rounds, self.present])

    @property
    def positions(self) -> int:
        return sum(each.positions for each in [*self.rounds, self.present])

    @property
    def experience(self) -> int:
        return self.head_start + self.positions

    @property
    def seconds(self) -> float:
        return sum(self.spent.values())

    @property
    def trials(self) -> list[Trial]:
        return [each.trial for each in self.rounds if each.trial]

    @property
    def fair_komi(self) -> float | None:
        """The median lead in the latest rounds."""
        medians = [margin for each in self.rounds[-2:] for margin in each.margins]
        return median(medians) if medians else None

    def add(self, harvest: Harvest, positions: int, komi: float) -> None:
        now = self.present
        now.positions += positions
        for game in harvest.games:
            edge = game.won - 0.5 if game.margin is None else game.margin - komi
            now.games, now.plies = now.games + 1, now.plies + len(game.moves)
            now.first_wins, now.draws = now.first_wins + (edge > 0), now.draws + (edge == 0)
            now.margins += [] if game.margin is None else [game.margin]
        for kind, count in harvest.kinds.items():
            now.kinds[kind] = now.kinds.get(kind, 0) + count
        self.replays = [*self.replays, *harvest.games][-_KEPT_GAMES:]

    def end_round(self) -> None:
        now = self.present
        now.seconds, now.margins = round(self.seconds, 1), now.margins and [median(now.margins)]
        self.rounds.append(now)
        self.present = Round()

    def dumps(self) -> str:
        return json.dumps({"version": FORMAT_VERSION, **asdict(self)})

    @classmethod
    def of(cls, terms: Any) -> Self:
        def round_of(facts: Any) -> Round:
            return Round(**facts | {"trial": facts["trial"] and Trial(**facts["trial"])})

        blocks, channels = map(int, terms["size"])
        parts = {
            "size": (blocks, channels),
            "rounds": list(map(round_of, terms["rounds"])),
            "present": round_of(terms["present"]),
            "replays": [Summary(*game) for game in terms["replays"]],
        }
        return cls(**{key: value for key, value in (terms | parts).items() if key != "version"})
