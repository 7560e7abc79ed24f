"""JSON lines: one object a game, with nothing lost."""

import json
import re
from collections.abc import Iterator
from typing import Any, TypeVar

from turnwire.engine.records.marks import COLOURS, SHAPES, AnnotationMark, in_order
from turnwire.engine.records.reading import (
    TextSource,
    check_version,
    number,
    play_written,
    read_dead,
    read_evaluation,
    read_nags,
    refusal,
)
from turnwire.engine.records.record import UNKNOWN, VERSION, Record, RecordedPly
from turnwire.engine.records.variations import aside, check_nesting, with_variations
from turnwire.engine.records.writing import known
from turnwire.engine.rules.game import Game
from turnwire.engine.rules.registry import new_game
from turnwire.protocol.errors import TurnwireError
from turnwire.protocol.native.fields import outcome_fields
from turnwire.protocol.values import Outcome

T = TypeVar("T")

# Objects may also be spread over lines, or gathered in an array, as JSON tools leave them.
_BETWEEN = re.compile(r"[\s,\[\]]*")
_KINDS: dict[type, str] = {str: "a string", list: "a list", dict: "an object"}


def write(record: Record) -> str:
    fields: dict[str, object] = {
        "version": VERSION,
        "ruleset": record.ruleset,
        "start": record.start,
        "players": dict(record.players),
        "moves": record.moves,
        **outcome_fields(record.outcome),
    }
    fields |= _present({"margin": record.margin, "tags": dict(record.tags)})
    fields |= _present({"unstated": record.unstated}) | _notes(record.head(""))
    fields |= {} if record.dead is None else {"dead": record.dead}
    return json.dumps(fields | _present({"plies": list(map(_notes, record.plies))})) + "\n"


def _notes(ply: RecordedPly) -> dict[str, object]:
    notes = {"player": ply.player, "clock": ply.clock, "seconds": ply.seconds}
    annotations = {
        "comment": ply.comment,
        "nags": ply.nags,
        "marks": [_present(mark._asdict()) for mark in ply.marks],
        "variations": list(map(_variation, ply.variations)),
    }
    return _present({**notes, **known(ply.evaluation), **annotations})


def _variation(plies: tuple[RecordedPly, ...]) -> dict[str, object]:
    moves = [ply.move for ply in plies]
    return _present({"moves": moves, "comment": plies[0].preface, "plies": [*map(_notes, plies)]})


def _present(fields: dict[str, Any]) -> dict[str, object]:
    return {key: value for key, value in fields.items() if value or value == 0}


def read(source: TextSource, offset: int) -> Iterator[Record]:
    decoder = json.JSONDecoder()
    end = offset
    while (gap := _BETWEEN.match(source.text, end)) and (offset := gap.end()) < len(source.text):
        try:
            fields, end = decoder.raw_decode(source.text, offset)
            record = _record(source, fields)
        except json.JSONDecodeError as error:
            raise source.error(error.pos, f"not JSON: {error.msg.lower()}") from None
        except (RecursionError, ValueError):
            raise source.error(offset, "JSON nested too deeply, or a number too long") from None
        except TurnwireError as error:
            raise source.error(offset, error) from None
        yield record


def _record(source: TextSource, fields: object) -> Record:
    fields = {key.lower(): value for key, value in _typed(fields, dict, "a game").items()}
    check_version(fields.get("version", VERSION))
    ruleset = _typed(fields.get("ruleset"), str, "ruleset") or source.ruleset
    if not ruleset or "moves" not in fields:
        raise refusal(f"the game has no {'moves' if ruleset else 'ruleset'}")
    game = new_game(ruleset, position=_typed(fields.get("start"), str, "start") or None)
    plies = _play(source, game, fields, 0)
    is_whole = len(plies) == len(_typed(fields["moves"], list, "moves"))
    has_dead = is_whole and fields.get("dead") is not None
    return Record(
        game.ruleset,
        game.start,
        tuple(plies),
        {game.find_player(key): name for key, name in _strings(fields, "players").items()},
        _outcome(game, fields) if is_whole else None,
        number(fields.get("margin")) if is_whole else None,
        _strings(fields, "tags"),
        dead=read_dead(game, _list(fields, "dead", str)) if has_dead else None,
        unstated=tuple(_list(fields, "unstated", str)),
    ).headed(_entry("", "", fields))


def _play(source: TextSource, game: Game, line: dict[str, object], depth: int) -> list[RecordedPly]:
    """The plies of a game or a variation."""
    check_nesting(depth)
    moves = _typed(line.get("moves"), list, "moves")
    all_notes = _typed(line.get("plies"), list, "plies") or [{}] * len(moves)
    if len(all_notes) != len(moves):
        raise refusal(f"there are {len(moves)} moves, but {len(all_notes)} plies")
    plies = []
    for move, given in zip(moves[: None if depth else source.max_plies], all_notes, strict=False):
        notes = _typed(given, dict, "a ply")
        others = []
        for other in _list(notes, "variations", dict) if source.variations else ():
            with aside(game) as board:
                others.append((_entry("", "", other), _play(source, board, other, depth + 1)))
        player = _typed(notes.get("player"), str, "player")
        player = game.find_player(player) if player else game.turn
        ply = _entry(player, play_written(game, _typed(move, str, "a move"), player), notes)
        plies.append(with_variations(ply, others))
    return plies


def _entry(player: str, move: str, notes: dict[str, object]) -> RecordedPly:
    return RecordedPly(
        player,
        move,
        number(notes.get("clock")),
        number(notes.get("seconds")),
        read_evaluation(notes),
        _typed(notes.get("comment"), str, "comment"),
        read_nags(_typed(notes.get("nags"), list, "nags")),
        in_order(map(_mark, _list(notes, "marks", dict))),
    )


def _mark(fields: dict[str, object]) -> AnnotationMark:
    mark = AnnotationMark(
        *(_typed(fields.get(key), str, f"a mark's {key}") for key in AnnotationMark._fields)
    )
    mark = mark._replace(colour="") if mark.colour == "green" else mark
    if not mark.is_sound:
        kinds = f"a type ({', '.join(SHAPES)}), perhaps a colour (green{', '.join(COLOURS)})"
        raise refusal(f'a mark has a cell, {kinds}, and "to" if it is an arrow or a line')
    return mark


def _outcome(game: Game, fields: dict[str, object]) -> Outcome | None:
    winner, reason = (_typed(fields.get(key), str, key).strip() for key in ("winner", "reason"))
    if not winner and not reason:
        return None
    return Outcome(game.find_player(winner) if winner else None, reason or UNKNOWN)


def _list(fields: dict[str, object], key: str, kind: type[T]) -> list[T]:
    return [_typed(value, kind, f"each of {key}") for value in _typed(fields.get(key), list, key)]


def _strings(fields: dict[str, object], key: str) -> dict[str, str]:
    pairs = _typed(fields.get(key), dict, key).items()
    return {name: _typed(value, str, f"each of {key}") for name, value in pairs}


def _typed(value: object, kind: type[T], what: str) -> T:
    """The value, if it is of that kind; an empty one for null."""
    if value is None:
        return kind()
    if not isinstance(value, kind):
        raise refusal(f"{what} must be {_KINDS[kind]}")
    if isinstance(value, str) and value.encode(errors="replace").decode() != value:
        raise refusal(f"{what} holds half of a surrogate pair")
    return value
