"""Converts a game's record to JSON values and back, for every place that stores or sends one.

There are four forms: JSON lines, the event's file, the arena's file, and the wire. Their keys
cannot change, since released files and programs depend on them.

To add a field to `Record` or `RecordedPly`, give it a default there and a line in `RECORD_NOTES`
or `PLY_NOTES` here. JSON lines and both kinds of file then keep it whenever it differs from its
default. The wire sends only the fields that the functions at the end of this file name.
"""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from operator import countOf, itemgetter
from typing import Any, TypeVar

import msgspec

from turnwire.engine.records.marks import COLOURS, SHAPES, AnnotationMark, sort_marks
from turnwire.engine.records.reading import bad_file, read_evaluation, read_nags, read_number
from turnwire.engine.records.record import VERSION, Evaluation, Record, RecordedPly, timed_ply
from turnwire.engine.records.writing import evaluation_fields
from turnwire.engine.rules.registry import new_game
from turnwire.protocol.errors import TurnwireError
from turnwire.protocol.native.fields import Fields, outcome_fields
from turnwire.protocol.values import Outcome

T = TypeVar("T")

_TYPE_NAMES: dict[type, str] = {str: "a string", list: "a list", dict: "an object"}

compact_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


# Checked reading of one key. JSON lines may have been written by anyone.


def expect(value: object, kind: type[T], what: str) -> T:
    """Returns a value if it has that type, or an empty value for null. Refuses anything else."""
    if value is None:
        return kind()
    if not isinstance(value, kind):
        raise bad_file(f"{what} must be {_TYPE_NAMES[kind]}")
    if isinstance(value, str) and value.encode(errors="replace").decode() != value:
        raise bad_file(f"{what} holds half of a surrogate pair")
    return value


def get_text(fields: Fields, key: str) -> str:
    return expect(fields.get(key), str, key)


def get_list(fields: Fields, key: str, kind: type[T]) -> list[T]:
    return [expect(value, kind, f"each of {key}") for value in expect(fields.get(key), list, key)]


def get_text_map(fields: Fields, key: str) -> dict[str, str]:
    pairs = expect(fields.get(key), dict, key).items()
    return {name: expect(value, str, f"each of {key}") for name, value in pairs}


def _get_number(fields: Fields, key: str) -> float | None:
    return read_number(fields[key])


def _get_words(fields: Fields, key: str) -> tuple[str, ...]:
    return tuple(get_list(fields, key, str))


def _get_nags(fields: Fields, key: str) -> tuple[int, ...]:
    return read_nags(expect(fields[key], list, key))


def _get_marks(fields: Fields, key: str) -> tuple[AnnotationMark, ...]:
    return sort_marks(map(_decode_mark, get_list(fields, key, dict)))


def _decode_mark(fields: Fields) -> AnnotationMark:
    texts = {key: expect(fields.get(key), str, f"a mark's {key}") for key in AnnotationMark._fields}
    mark = AnnotationMark(**texts | ({"colour": ""} if texts["colour"] == "green" else {}))
    if not mark.is_valid:
        kinds = f"a type ({', '.join(SHAPES)}), perhaps a colour (green{', '.join(COLOURS)})"
        raise bad_file(f'a mark has a cell, {kinds}, and "to" if it is an arrow or a line')
    return mark


def _get_evaluation(fields: Fields, _: str) -> Evaluation | None:
    return read_evaluation(fields)


# Notes: the optional fields of a record or a ply.

_Notes = Mapping[str, Callable[[Fields, str], object]]
"""The name of each note, in the order of writing, and the function that reads it."""

RECORD_NOTES: _Notes = {
    "margin": _get_number,
    "tags": get_text_map,
    "unstated": _get_words,
    "evaluation": _get_evaluation,
    "comment": get_text,
    "marks": _get_marks,
    "dead": _get_words,
}
PLY_NOTES: _Notes = {
    "clock": _get_number,
    "seconds": _get_number,
    "evaluation": _get_evaluation,
    "comment": get_text,
    "nags": _get_nags,
    "marks": _get_marks,
}
_BLANK_RECORD, _BLANK_PLY = Record(""), RecordedPly("", "")


def _encode_notes(source: Record | RecordedPly, names: Iterable[str]) -> Fields:
    """Returns the named fields that differ from their defaults. An evaluation has several keys."""
    blank = _BLANK_RECORD if isinstance(source, Record) else _BLANK_PLY
    fields: Fields = {}
    for name in names:
        if (value := getattr(source, name)) == getattr(blank, name):
            continue
        if name == "evaluation":
            fields |= evaluation_fields(value)
        elif name == "marks":
            fields[name] = [{k: text for k, text in m._asdict().items() if text} for m in value]
        else:
            fields[name] = value
    return fields


def decode_notes(fields: Fields, notes: _Notes) -> dict[str, Any]:
    """Returns the notes in an object, as arguments for `Record` or `RecordedPly`."""
    return {
        name: get(fields, name)
        for name, get in notes.items()
        if fields.get(name) is not None or name == "evaluation"
    }


# JSON lines. Reading one needs the game's rules, and is done in `jsonl.py`.


def encode_json_line(record: Record) -> Fields:
    return {
        "version": VERSION,
        "ruleset": record.ruleset,
        "start": record.start,
        "players": dict(record.players),
        "moves": record.moves,
        **outcome_fields(record.outcome),
        **_encode_notes(record, RECORD_NOTES),
        **({"plies": list(map(_encode_ply, record.plies))} if record.plies else {}),
    }


def _encode_ply(ply: RecordedPly) -> Fields:
    fields: Fields = {"player": ply.player} if ply.player else {}
    if ply.clock is not None:
        fields["clock"] = ply.clock
    if ply.seconds is not None:
        fields["seconds"] = ply.seconds
    if ply.evaluation:
        fields |= evaluation_fields(ply.evaluation)
    if _extra_fields(ply) == _NO_EXTRAS:
        return fields
    fields |= _encode_notes(ply, _EXTRA_PLY_NOTES)
    if ply.variations:
        fields["variations"] = list(map(_encode_variation, ply.variations))
    return fields


def _encode_variation(plies: Sequence[RecordedPly]) -> Fields:
    preface = {"comment": plies[0].preface} if plies[0].preface else {}
    return {"moves": [ply.move for ply in plies], **preface, "plies": list(map(_encode_ply, plies))}


# What both kinds of file share. Each has fixed keys, and a ply is a short list of values. Any
# other note goes into an object: under the key `extra` for a record, and last in a ply's list.

_EXTRA_RECORD_NOTES = [name for name in RECORD_NOTES if name not in ("margin", "tags", "dead")]
_EXTRA_PLY_NOTES = [name for name in PLY_NOTES if name not in ("clock", "seconds", "evaluation")]
_extra_fields = itemgetter(slice(RecordedPly._fields.index("evaluation") + 1, None))
_NO_EXTRAS = _extra_fields(_BLANK_PLY)

_Row = tuple[object, ...]


def _record_extras(record: Record) -> Fields:
    return {"extra": extras} if (extras := _encode_notes(record, _EXTRA_RECORD_NOTES)) else {}


def _add_extras(rows: list[_Row], plies: Sequence[RecordedPly]) -> list[_Row]:
    # This runs between a match's games, and few plies have extras, so all are checked at once.
    if countOf(map(_extra_fields, plies), _NO_EXTRAS) == len(plies):
        return rows
    extras = (_encode_notes(ply, _EXTRA_PLY_NOTES) for ply in plies)
    return [(*row, more) if more else row for row, more in zip(rows, extras, strict=True)]


def _decode_extras(extras: Fields) -> dict[str, Any]:
    return {name: PLY_NOTES[name](extras, name) for name in extras}


# The event's file. The names of the players and the outcome have columns of their own.


def encode_for_event(record: Record) -> str:
    """Returns a game's text. `notes` skips the opening, and `movers` has a digit for each ply."""
    digits = {colour: str(place) for place, colour in enumerate(record.players)}
    played = record.plies[record.book :]
    # Adding tuples is quicker than unpacking one into another.
    rows: list[_Row] = [(p.seconds, p.clock) + (p.evaluation or ()) for p in played]
    movers = "".join([digits[ply.player] for ply in record.plies])
    fields = _event_fields(record, _add_extras(rows, played))
    return msgspec.json.encode(fields | {"movers": movers} | _record_extras(record)).decode()


def _event_fields(record: Record, notes: Sequence[object]) -> Fields:
    return {
        "ruleset": record.ruleset,
        "start": record.start,
        "moves": record.moves,
        "book": record.book,
        "notes": notes,
        "began": record.began,
        "score": record.score,
        "claims": record.claims,
    }


def decode_from_event(text: str, players: Mapping[str, str], outcome: Outcome) -> Record:
    fields = json.loads(text)
    rows = [[None, None]] * fields["book"] + fields["notes"]
    plies = []
    for mover, move, row in zip(_movers(fields, list(players)), fields["moves"], rows, strict=True):
        extras = _decode_extras(row.pop()) if type(row[-1]) is dict else {}
        seconds, clock, *figures = row
        evaluation = Evaluation(*figures) if figures.count(None) < len(figures) else None
        ply = timed_ply(mover, move, clock, seconds, evaluation)
        plies.append(ply._replace(**extras) if extras else ply)
    plain = {key: fields[key] for key in ("ruleset", "start", "book", "began", "claims")}
    extras = decode_notes(fields.get("extra", {}), RECORD_NOTES)
    record = Record(plies=tuple(plies), players=players, **plain, **extras)
    return record.counted(outcome, fields["score"])


def _movers(fields: Fields, colours: Sequence[str]) -> list[str]:
    """Returns who made each move. Version 1 does not say, so its games are replayed if possible."""
    if "movers" in fields:
        return [colours[int(digit)] for digit in fields["movers"]]
    try:
        game = new_game(fields["ruleset"], position=fields["start"])
        for move in fields["moves"]:
            game.play(move)
    except TurnwireError:
        return [""] * len(fields["moves"])
    return [ply.player for ply in game.history]


# The arena's file. The outcome has columns of its own, and evaluations are not kept.

_ARENA_KEYS = ("ruleset", "start", "players", "margin", "tags", "dead", "book", "began", "score")


def encode_for_arena(record: Record) -> str:
    fields = {key: getattr(record, key) for key in _ARENA_KEYS}
    return compact_json(fields | {"plies": encode_plies(record.plies)} | _record_extras(record))


def decode_from_arena(text: str) -> Record:
    try:
        fields = json.loads(text)
        if "extra" in fields:
            fields |= decode_notes(fields.pop("extra"), RECORD_NOTES)
        dead = None if fields["dead"] is None else tuple(fields["dead"])
        return Record(**fields | {"plies": decode_plies(fields["plies"]), "dead": dead})
    except (ValueError, TypeError, LookupError, AttributeError):
        raise bad_file("a game in the arena's file is damaged") from None


def encode_plies(plies: Sequence[RecordedPly]) -> list[_Row]:
    return _add_extras([(p.player, p.move, p.clock, p.seconds) for p in plies], plies)


def decode_plies(rows: Iterable[list[Any]]) -> tuple[RecordedPly, ...]:
    plies = [
        RecordedPly(*row) if len(row) == 4 else RecordedPly(*row[:4], **_decode_extras(row[4]))
        for row in rows
    ]
    return tuple(plies)


# The wire. SPEC.md and the manual explain these keys.


def encode_last_move(ply: RecordedPly) -> Fields:
    """Returns `last` in the state of a contest."""
    return {"player": ply.player, "move": ply.move, "clock": ply.clock, "seconds": ply.seconds}


def encode_for_watchers(record: Record) -> Fields:
    """Returns an arena's game as `arena-watch` gives it."""
    plies = [{"player": p.player, "clock": p.clock, "seconds": p.seconds} for p in record.plies]
    return {"start": record.start, "moves": record.moves, "plies": plies, "tags": record.tags}


def encode_ply_for_page(ply: RecordedPly) -> Fields:
    """Returns the times and the evaluation of a ply, under the keys of the feed's `move`."""
    return _encode_notes(ply, ("seconds", "clock", "evaluation"))


def encode_for_page(record: Record) -> Fields:
    """Returns an event's game as its live page fetches it."""
    played = record.plies[record.book :]
    return _event_fields(record, list(map(encode_ply_for_page, played)))
