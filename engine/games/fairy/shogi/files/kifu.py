"""A kifu is a game as KIF or CSA writes it. This module checks one by the rules, or scans it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from turnwire.engine.games.fairy.shogi.files import RULESET
from turnwire.engine.games.fairy.shogi.files.diagram import Diagram
from turnwire.engine.records.reading import TextSource
from turnwire.engine.records.record import UNKNOWN, VOID, Evaluation, Record, RecordedPly
from turnwire.engine.records.scan import GameResult, count_half_points, hash_moves
from turnwire.engine.records.variations import Variation, add_variations, branch, note_cut
from turnwire.engine.records.writing import one_line
from turnwire.engine.rules.families import ChessLike
from turnwire.engine.rules.game import Game
from turnwire.engine.rules.notation import MoveReader
from turnwire.engine.rules.registry import new_game
from turnwire.protocol.errors import Code, TurnwireError
from turnwire.protocol.values import Outcome

PLAYERS = ChessLike.players
"""The rules' names for sente and gote."""
REASON = "Turnwire reason:"
"""It begins the comment that gives a result's reason, if the format's own ending cannot."""
ILLEGAL = "illegal"
MAX_KEYWORD = 40
_DATE = re.compile(r"(\d{4})/(\d\d)/(\d\d)(?:\(.\))?(?:\s(\d\d:\d\d(?::\d\d)?))?")

Winner = Literal["mover", "opponent", "sente", "gote", "nobody"]


class KifuEnding(NamedTuple):
    winner: Winner
    reason: str

    def outcome(self, side: int) -> Outcome:
        """Returns the outcome if the ending stands where this side would move."""
        winner = {"mover": side, "opponent": 1 - side, "sente": 0, "gote": 1}.get(self.winner)
        return Outcome(None if winner is None else PLAYERS[winner], self.reason)


@dataclass(slots=True)
class KifuMove:
    offset: int
    text: str = ""
    seconds: float | None = None
    score: int | None = None
    """An engine's evaluation, from sente's side."""
    comments: list[str] = field(default_factory=list)
    variations: list[list["KifuMove"]] = field(default_factory=list)

    def add_comment(self, line: str) -> None:
        self.comments.append(line[1:] if re.match(r" +\*", line) else line)


@dataclass
class Kifu:
    head: KifuMove
    """The comments that stand before the first move."""
    names: list[str] = field(default_factory=lambda: ["", ""])
    tags: dict[str, str] = field(default_factory=dict)
    diagram: Diagram = field(default_factory=Diagram)
    moves: list[KifuMove] = field(default_factory=list)
    ending: KifuEnding | None = None
    reason: str = ""
    """The reason that follows `REASON`."""
    error: TurnwireError | None = None
    """The first mistake in the text."""

    def outcome(self) -> Outcome | None:
        if not self.ending:
            return VOID if self.reason == VOID.reason else None
        outcome = self.ending.outcome((self.diagram.side + len(self.moves)) % 2)
        return outcome._replace(reason=self.reason or outcome.reason)

    def add_tag(self, name: str, text: str) -> None:
        if name == "Date" and (date := _DATE.fullmatch(text)):
            text = ".".join(date.group(1, 2, 3))
            self.tags |= {"Time": date[4]} if date[4] else {}
        self.tags |= {name: text} if text else {}


def records(
    source: TextSource, kifus: Iterable[Kifu], read: MoveReader
) -> Iterator[Record | TurnwireError]:
    """Yields each game's record, or the error that kept it from being read."""
    for kifu in kifus:
        try:
            yield kifu.error or _record(source, kifu, read)
        except TurnwireError as error:
            yield error


def results(source: TextSource, kifus: Iterable[Kifu], read: MoveReader) -> Iterator[GameResult]:
    """Yields who won each game. Only a game that ended in a foul is replayed, to find whose."""
    for kifu in kifus:
        if kifu.error:
            raise kifu.error
        outcome = kifu.outcome()
        if kifu.ending == KifuEnding("opponent", ILLEGAL):
            outcome = _record(source, kifu, read).outcome
        half_points = count_half_points(PLAYERS, *outcome) if outcome else None
        moves_hash = hash_moves(kifu.diagram.fen(), tuple(move.text for move in kifu.moves))
        names = tuple(map(one_line, kifu.names))
        is_even = not kifu.diagram.handicap()
        yield GameResult(PLAYERS, names, half_points, moves_hash, RULESET, is_even)


def _record(source: TextSource, kifu: Kifu, read: MoveReader) -> Record:
    outcome, move = kifu.outcome(), kifu.head
    try:
        game = new_game(RULESET, position=kifu.diagram.fen())
        game.is_replay = bool(kifu.reason)  # Other programs' endings blame the mover for a foul.
        plies = [_notes(game, kifu.head)]
        for move in kifu.moves[: source.max_plies]:
            plies.append(_play(source, game, move, read))
    except TurnwireError as error:
        is_last = kifu.moves and move is kifu.moves[-1] and error.code == Code.ILLEGAL_MOVE
        if not (is_last and outcome and outcome.reason == ILLEGAL):
            raise source.error(move.offset, error) from None
        comments = [plies[-1].comment, f"({move.text} was played, and is illegal.)", *move.comments]
        plies[-1] = plies[-1]._replace(comment="\n".join(filter(None, comments)))
        outcome = Outcome(game.opponent(game.turn), ILLEGAL)
    if source.is_at_limit(len(kifu.moves) - 1):
        outcome = None
    elif not outcome or outcome.reason == UNKNOWN:
        by_rules = game.outcome()
        if by_rules and (not outcome or by_rules.winner == outcome.winner):
            outcome = by_rules
    names = {player: name for player, name in zip(PLAYERS, kifu.names, strict=True) if name}
    record = Record(game.ruleset, game.start, tuple(plies[1:]), names, outcome, tags=kifu.tags)
    return record.with_head(plies[0])


def _notes(game: Game, move: KifuMove) -> RecordedPly:
    evaluation = None if move.score is None else Evaluation(_sign(game.turn) * move.score)
    return RecordedPly(game.turn, "", None, move.seconds, evaluation, "\n".join(move.comments))


def _play(source: TextSource, game: Game, move: KifuMove, read: MoveReader) -> RecordedPly:
    lines = move.variations if source.variations else []
    variations = [_variation(source, game, line, read) for line in lines]
    ply = _notes(game, move)._replace(move=game.play(read(game, move.text)))
    return add_variations(ply, variations)


def _variation(source: TextSource, game: Game, line: list[KifuMove], read: MoveReader) -> Variation:
    """Reads a variation as far as it is legal."""
    plies = [RecordedPly("", "")]
    with branch(game) as board:
        try:
            for move in line:
                plies.append(_play(source, board, move, read))
        except TurnwireError as error:
            plies[-1] = note_cut(plies[-1], error)
    return plies[0], plies[1:]


def _sign(player: str) -> int:
    return 1 if player == PLAYERS[0] else -1


def score_for_sente(ply: RecordedPly) -> int | None:
    score = ply.evaluation.score if ply.evaluation else None
    return score and _sign(ply.player) * score


def comment_lines(ply: RecordedPly) -> list[str]:
    """Returns a ply's comment, with a space before any `*` that could pass for an evaluation."""
    text = "\n".join(filter(None, (ply.preface, ply.comment)))
    lines = map(one_line, text.split("\n") if text else ())
    return [f" {line}" if re.match(r" *\*", line) else line for line in lines]


def written_tags(record: Record, keywords: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Yields the keyword and the text of each tag. `keywords` has the tag for each keyword."""
    tags = {name: one_line(text).strip() for name, text in record.tags.items()}
    if re.fullmatch(r"\d{4}\.\d\d\.\d\d", tags.get("Date", "")):
        tags["Date"] = tags["Date"].replace(".", "/")
        if _DATE.fullmatch(timed := f"{tags['Date']} {tags.get('Time')}"):
            tags["Date"] = timed
            del tags["Time"]
    for name, text in tags.items():
        own = re.sub(r"[^\w+-]|^(?![^\W\d])", "_", name)[:MAX_KEYWORD]
        yield next((keyword for keyword, tag in keywords.items() if tag == name), own), text


def ending_word(
    outcome: Outcome, side: int, endings: Mapping[str, KifuEnding], otherwise: str
) -> tuple[str, bool]:
    """Returns the word for an outcome, and whether that also tells its reason."""
    word = next((word for word, ending in endings.items() if ending.outcome(side) == outcome), None)
    return word or otherwise, word is not None
