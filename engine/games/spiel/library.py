"""Loads OpenSpiel's games safely.

The library runs in this process, so it gets only bounded parameters that have passed a trial in
another process, and only the actions that it has listed itself.
"""

import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from functools import lru_cache
from pathlib import Path
from typing import Any

from turnwire.engine.games.spiel.catalogue import GAMES
from turnwire.engine.support.processes.sidecar import ANSWER_SECONDS
from turnwire.engine.support.system import describe_exit
from turnwire.protocol.errors import Code, TurnwireError, shown
from turnwire.protocol.options import Value, read_settings

MAX_CELLS = 1000
_TRIAL = [sys.executable, "-P", str(Path(__file__).with_name("trial.py"))]
_TRIALS = ThreadPoolExecutor(2, "trial")
"""Each trial is a process that loads the library, so only two run at once."""
_POLL_SECONDS = 0.25


@lru_cache(256)
def load_game(name: str, settings: tuple[tuple[str, Value], ...]) -> Any:
    import pyspiel

    parameters = dict(settings)
    usual = parameters == read_settings(GAMES[name].options, {})
    objection = "" if usual else _check_bounds(name, parameters) or _queue_trial(name, parameters)
    if objection:
        message = f"spiel:{name} cannot take these options: {shown(objection, 200)}"
        raise TurnwireError(Code.BAD_OPTION, message)
    if name == "twixt":
        parameters["ansi_color_output"] = False
    return pyspiel.load_game(name, parameters)


def _check_bounds(name: str, parameters: dict[str, Any]) -> str:
    """Checks the bounds that no single option can state, and returns an error message or ''."""
    if not re.fullmatch("[0-9]{1,2}(;[0-9]{1,2}){0,11}", parameters.get("pile_sizes", "1")):
        return "pile_sizes is up to 12 numbers below 100, such as 1;3;5;7"
    if parameters.get("size", 1) ** parameters.get("dims", 1) > MAX_CELLS:
        return f"a board has at most {MAX_CELLS} cells"
    if parameters.get("handicap", 0) > 1 and parameters["board_size"] != 19:
        return "its handicap stones are for a board_size of 19"
    side = parameters.get("board_size")
    if name == "hex" and parameters.get("num_rows", side) != parameters.get("num_cols", side):
        unsound = parameters["swap"] or parameters["plain_obs_tensor"]  # they write out of bounds
        return "swap and plain_obs_tensor need a square board" if unsound else ""
    if name == "checkers" and parameters["rows"] != parameters["columns"]:
        return "its jumps need a square board"
    return ""


def _queue_trial(name: str, parameters: dict[str, Value]) -> str:
    """Queues a trial and polls for its result, so that an interrupted caller leaves the queue."""
    trial = _TRIALS.submit(_try, name, parameters)
    try:
        while not trial.done():
            wait([trial], _POLL_SECONDS)
        return trial.result()
    finally:
        trial.cancel()


def _try(name: str, parameters: dict[str, Value]) -> str:
    words = [*_TRIAL, name, json.dumps(parameters)]
    try:
        trial = subprocess.run(
            words, input="", capture_output=True, errors="replace", timeout=ANSWER_SECONDS
        )
    except subprocess.TimeoutExpired:
        return "a trial of them did not end"
    if trial.returncode:
        return f"a trial of them {describe_exit(trial.returncode)}"
    return " ".join(trial.stdout.split())
