"""Each form of a record keeps its released keys, and a new field is added in one place."""

import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import fields, replace

from tests.support import ROOT, SAMPLES
from turnwire.clients.tournament.store.event_store import EventStore
from turnwire.engine.records import codec
from turnwire.engine.records.formats import read_file, write_record
from turnwire.engine.records.marks import AnnotationMark
from turnwire.engine.records.record import Evaluation, Record, RecordedPly
from turnwire.protocol.values import Outcome

PLY = RecordedPly("white", "e2e4", 9.5, 0.0, Evaluation(31, depth=4))
RECORD = Record("chess", None, (PLY,), {"white": "a", "black": "b"}, Outcome("white", "time"))


def test_an_event_is_written_as_the_sample_was():
    path = SAMPLES / "event/version-3.db"
    with closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as sql:
        stored = sql.execute("SELECT record, times FROM games ORDER BY number").fetchall()
        packed = [game.packed() for game in EventStore(path, sql).games()]
    assert [(game.record, game.times) for game in packed] == stored != []


def test_an_arena_is_written_as_the_sample_was():
    with closing(sqlite3.connect(":memory:")) as sql:
        sql.executescript((SAMPLES / "arena/version-2.sql").read_text())
        [[text]] = sql.execute("SELECT record FROM games")
    assert codec.encode_for_arena(codec.decode_from_arena(text)) == text


def test_json_lines_are_written_as_the_samples_were():
    for name in ("version-1.jsonl", "version-1-tree.jsonl"):
        path = SAMPLES / "records" / name
        assert "".join(write_record(game, "jsonl") for game in read_file(path)) == path.read_text()


def test_the_keys_on_the_wire():
    ply = {"player": "white", "clock": 9.5, "seconds": 0.0}
    assert codec.encode_last_move(PLY) == ply | {"move": "e2e4"}
    watched = {"start": None, "moves": ["e2e4"], "plies": [ply], "tags": {}}
    assert codec.encode_for_watchers(RECORD) == watched
    note = '{"seconds": 0.0, "clock": 9.5, "score": 31, "depth": 4}'
    assert json.dumps(codec.encode_ply_for_page(PLY)) == note
    assert json.dumps(codec.encode_for_page(RECORD)["notes"]) == f"[{note}]"


def test_both_files_keep_notes_that_have_no_fixed_place():
    marks = (AnnotationMark("arrow", "a1", "h8", colour="red"),)
    plies = (PLY._replace(evaluation=None, comment="Best.", nags=(1,), marks=marks),)
    record = replace(RECORD, plies=plies, comment="Hm.", evaluation=Evaluation(5), marks=marks)
    text = codec.encode_for_event(record)
    assert codec.decode_from_event(text, record.players, record.outcome) == record
    assert codec.decode_from_arena(codec.encode_for_arena(record)) == replace(record, outcome=None)


def test_no_field_is_unknown_to_the_codec():
    placed = {"ruleset", "start", "plies", "players", "outcome", "book", "began", "score", "claims"}
    placed.add("verbatim")  # It goes only into the format that it came from.
    assert {field.name for field in fields(Record)} - placed == set(codec.RECORD_NOTES)
    placed = {"player", "move", "variations", "preface", "verbatim"}
    assert set(RecordedPly._fields) - placed == set(codec.PLY_NOTES)


NEW_FIELDS = '''
import importlib.util
import sys

def load_with(name, *insertions):
    """Imports a module with lines added to its source, each before the text that is given."""
    spec = importlib.util.find_spec(f"turnwire.engine.records.{name}")
    source = spec.loader.get_source(spec.name)
    for line, before in insertions:
        assert source.count(before) == 1
        source = source.replace(before, line + before)
    module = sys.modules[spec.name]
    exec(source, vars(module))
    return module

import turnwire.engine.records.codec
record = load_with(
    "record",
    ('    mood: str = ""\\n', "\\n\\n@dataclass"),
    ('    hall: str = ""\\n', "\\n    @classmethod\\n    def of(\\n"),
)
codec = load_with(
    "codec", ('"hall": get_text,', "}\\nPLY_NOTES"), ('"mood": get_text,', "}\\n_BLANK_RECORD")
)
jsonl = importlib.reload(importlib.import_module("turnwire.engine.records.jsonl"))

plies = (record.RecordedPly("white", "e2e4", mood="calm"),)
game = record.Record("chess", None, plies, {"white": "a", "black": "b"}, hall="east")
assert next(jsonl.read(jsonl.TextSource(jsonl.write(game)), 0)) == game
assert codec.decode_from_event(codec.encode_for_event(game), game.players, None) == game
assert codec.decode_from_arena(codec.encode_for_arena(game)) == game
print(codec.encode_for_watchers(game), codec.encode_for_page(game))
'''


def test_a_new_field_needs_one_line_of_the_codec_and_stays_off_the_wire():
    printed = subprocess.check_output([sys.executable, "-c", NEW_FIELDS], text=True, cwd=ROOT)
    assert "e2e4" in printed and "calm" not in printed and "east" not in printed
