"""Each way of failing at each step, in each dialect, and the reason that the game must end for."""

import os
import shlex
import sys
from pathlib import Path
from typing import NamedTuple

from tests.support import ROOT

RULESETS = {"usi": "fairy:shogi", "ucci": "fairy:xiangqi", "gtp": "go size=9"}
DIALECTS = ("uci", "ugi", "usi", "ucci", "cecp", "gtp", "turnwire", "python")
STEPS = ("start", "options", "new-game", "told", "asked", "pondering", "quitting")
PLIES = 4
UNHARMED = "length"

_PONDERERS = ("uci", "usi", "ucci", "cecp")
_SPELT = {
    # UCI and its kin have no word for a refusal, so what they answer is no move.
    **{(dialect, "asked", "refuse"): "illegal" for dialect in ("uci", "ugi", "usi", "ucci")},
    **{("cecp", step, "refuse"): "refusal" for step in ("new-game", "told", "asked")},
    ("cecp", "told", "error"): "refusal",
    **{
        (dialect, step, "refuse"): "refusal"
        for dialect in ("gtp", "turnwire", "python")
        for step in ("options", "new-game", "told", "asked")
    },
    **{("python", "asked", way): "crash" for way in ("raise", "forge", "bad-score")},
    ("python", "asked", "freeze"): "time",
    **{(dialect, "asked", "nonsense"): "illegal" for dialect in DIALECTS},
    **{
        (dialect, step, way): UNHARMED if step == "quitting" else reason
        for dialect in DIALECTS
        for step in STEPS
        for way, reason in (("exit", "crash"), ("hang", "time"))
        if step != "pondering" or dialect in _PONDERERS
    },
}


class Fault(NamedTuple):
    dialect: str
    step: str
    way: str
    reason: str

    @property
    def name(self):
        return f"{self.dialect}-{self.step}-{self.way}"

    @property
    def ruleset(self):
        return RULESETS.get(self.dialect, "chess")

    @property
    def option(self):
        return "level" if self.dialect == "gtp" else "Knob"

    def spec(self, folder):
        if self.dialect == "python":
            name = f"Saboteur__{self.step}__{self.way}".replace("-", "_")
            return f"python:tests.engine.driver.plugins:{name}"
        words = [sys.executable, "-S", Path(__file__).with_name("saboteur.py"), *self[:3]]
        return f"{self.dialect}:{shlex.join(map(str, [*words, folder / self.name]))}"


FAULTS = [
    Fault(*case, reason)
    for case, reason in _SPELT.items()
    if case[:2] != ("python", "told")  # a plug-in is handed the game, and told nothing
]


def environment(folder):
    """For a manager or an arena. It keeps one process for shogi's rules, since each is large."""
    (folder / "sitecustomize.py").write_text(
        "import sys\n"
        "if sys.argv[0].endswith('turnwire'):\n"
        "    from turnwire.engine.support.processes import sidecar\n"
        "    sidecar.MOST_AT_ONCE = 1\n"
    )
    path = os.pathsep.join(map(str, [folder, ROOT]))
    return os.environ | {"SABOTAGE": str(folder), "PYTHONPATH": path}
