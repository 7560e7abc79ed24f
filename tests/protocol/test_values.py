"""The shared values can gain a field, because the source reads them by name."""

import json
import subprocess
import sys
from pathlib import Path

from tests.clients.tournament.helpers import turnwire
from tests.server.arena.store.test_ratings import new_file
from tests.support import ROOT
from turnwire.engine.contest.contest import Contest
from turnwire.engine.contest.summary import summary
from turnwire.engine.contest.terms import Terms
from turnwire.engine.records.formats import read_records, write_record
from turnwire.engine.records.record import Record
from turnwire.engine.rules.registry import new_game
from turnwire.protocol.native.fields import outcome_record
from turnwire.protocol.values import Outcome
from turnwire.server.arena.games import stored_games
from turnwire.server.arena.games.stored_games import GameHeader
from turnwire.server.arena.plan import Timing

# Each value gains a field and stops being a tuple, so any use by position raises an error.
WIDEN = """
from dataclasses import make_dataclass
from turnwire.protocol import values

for name in ("Outcome", "Decision", "Solution"):
    old = getattr(values, name)
    defaults = old._field_defaults | {"added": "a new field"}
    fields = [(f, object, defaults[f]) if f in defaults else f for f in (*old._fields, "added")]
    setattr(values, name, make_dataclass(name, fields, frozen=True))
"""


def use_outcomes(folder):
    """Runs in the process whose values have been widened."""
    event, arena = (Path(folder, name) for name in ("event.db", "arena.db"))
    outcome, names = Outcome("black", "resign"), {"white": "Ann", "black": "Bob"}
    assert outcome.added

    match = ["--ruleset", "go size=5", "--games", 2, "--concurrency", 1, "--out", event]
    turnwire("match", "random", "random", *match)
    turnwire("report", event)
    for kind in ("sgf", "pgn", "jsonl"):
        for record in read_records(turnwire("export", event, "--format", kind)):
            assert record.outcome and write_record(record, "sgf")

    sql = new_file(arena)
    profiles = {colour: {"name": name, "kind": "person"} for colour, name in names.items()}
    for game in "12":
        header = GameHeader(game, "chess", "chess", True, Timing("600"), profiles, {})
        stored_games.finish(
            sql, header, Record("chess", players=names, tags={"GameId": game}), outcome
        )
    stored_games.void(sql, "2")
    sql.commit()
    assert "Ann,Bob,black,resign,0" in turnwire("export", arena, "--format", "csv")

    contest = Contest(new_game("chess"), Terms(), names)
    contest.end(outcome)
    print(json.dumps([summary(contest, 0)["result"], outcome_record(outcome)]))


def run_widened(script, **how):
    command = [sys.executable, "-c", WIDEN + script]
    done = subprocess.run(command, capture_output=True, text=True, cwd=ROOT, **how)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_a_new_field_breaks_no_match_file_or_arena_and_stays_off_the_wire(tmp_path):
    result = {"winner": "black", "reason": "resign"}
    script = f"from tests.protocol.test_values import use_outcomes; use_outcomes({str(tmp_path)!r})"
    printed = json.loads(run_widened(script))
    assert printed == [result | {"margin": None}, {"over": True} | result]


def test_a_new_field_breaks_no_search():
    script = "from turnwire.cli import main; main(['engine', '--ruleset', 'chess'])"
    printed = run_widened(script, input="genmove nodes=100\nsearch-info\nresult\n")
    assert [reply[0] for reply in printed.split("\n\n") if reply] == ["="] * 3
    assert "move=" in printed
