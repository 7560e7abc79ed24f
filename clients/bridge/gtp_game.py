"""What a GTP or native session has been told, as the fewest commands that tell it again."""

from __future__ import annotations

import re
from typing import NamedTuple

from turnwire.clients.bridge.route import BridgeError
from turnwire.clients.bridge.transcript import Step, Steps

_MOST_STEPS = 200_000
_TERMS = ("set-ruleset", "load-record", "boardsize", "komi")
_RULES = ("kata-set-rules", "kgs-rules", "kata-set-rule")
_PLAYS = ("play", "play-last")
_STARTS = ("clear_board", "set-position", "set_position")
_STONES = ("set_free_handicap", "gogui-setup", "gogui-setup_player")
_TIME_CONTROLS = ("time_settings", "kgs-time_settings", "kata-time_settings")
_CLOCKS = ("time_left", "set-clock")
_CHANGES_NOTHING = {"stop", "quit", "gogui-interrupt", "kgs-game_over", "clear_cache", "legal"}
_CHANGES_NOTHING |= {"history", "clocks", "last-error", "final_status_list", "levels", "echo"}
_OPTION_NAME = re.compile(r'"[^"]*"|\S*')


class LoggedMove(NamedTuple):
    mover: str
    """The initial of the colour, if the command gave it."""
    is_one_ply: bool
    """Whether `undo` is sure to take back all that the command did."""


class GtpGame:
    def __init__(self) -> None:
        self._has_clock = False
        self._settings = Steps()
        self._terms = Steps()
        self._play = Steps(_MOST_STEPS)
        self._moves: list[LoggedMove] = []
        self._obstacle = ""
        """The command, if any, whose effects live only in the server."""

    def take(self, name: str, words: list[str], reply: str) -> None:
        """Notes a command that has succeeded, unless it is one that generates a move."""
        line = " ".join([name, *words])
        if name in (*_PLAYS, "pass", "gogui-place"):
            has_colour = name in _PLAYS and len(words) == 2 and not words[0].startswith('"')
            self.play(words[0] if has_colour else "", line)
        elif name == "play-moves":
            for move in re.findall(r'"(?:[^"\\]|\\.)*"|\S+', " ".join(words)):
                self.play("", f"play {move}")
        elif name == "undo":
            self._undo()
        elif name in ("fixed_handicap", "place_free_handicap"):
            self._add(f"set_free_handicap {reply}", LoggedMove("b", is_one_ply=False))
        elif name in _STONES:
            self._add(line, LoggedMove("", is_one_ply=False))
        elif name in (*_TERMS, *_RULES, *_STARTS):
            self._set_up(name, line)
        elif name in (*_TIME_CONTROLS, *_CLOCKS, "use-time"):
            self._set_clock(name, words, line)
        elif name in ("resume", "contest-start") or name.startswith("arena-"):
            self._obstacle = name
        elif not (reply or name in _CHANGES_NOTHING):
            self._set(name, line)

    def play(self, colour: str, line: str, seconds: float | None = None) -> None:
        """Notes a move. `seconds` is what the engine's own move took from its clock."""
        if seconds is not None and self._has_clock:
            use = f"use-time {colour} {seconds:.3f} moved=true"
            self._play.put(("time", len(self._moves)), use)
        # Outside Go, the server puts a forced pass between two moves of one colour.
        mover, last = colour[:1].lower(), self._moves[-1].mover if self._moves else None
        is_one_ply = not mover or last not in ("", mover) or "komi" in self._terms
        self._add(line, LoggedMove(mover, is_one_ply))

    def _add(self, line: str, move: LoggedMove) -> None:
        self._play.put(len(self._moves), line, is_vital=True)
        if len(self._moves) <= _MOST_STEPS:
            self._moves.append(move)

    def _undo(self) -> None:
        if self._moves and self._moves[-1].is_one_ply:
            self._moves.pop()
            self._play.drop(len(self._moves), ("time", len(self._moves)))
        else:
            self._add("undo", LoggedMove("", is_one_ply=False))

    def _set_up(self, name: str, line: str) -> None:
        if name == "set-ruleset":
            self._terms.clear()
        if name not in _STARTS:
            self._terms.put(line if name in _RULES else name, line, is_vital=True)
        if name not in ("komi", *_RULES):
            self._play.clear(keep=["control"])
            self._moves.clear()
            self._obstacle = "" if self._obstacle == "contest-start" else self._obstacle
        if name in _STARTS:
            self._add(line, LoggedMove("" if name == "set-position" else "w", is_one_ply=False))

    def _set_clock(self, name: str, words: list[str], line: str) -> None:
        self._has_clock = True
        if name in _TIME_CONTROLS:
            self._play.put("control", line)
        elif name in _CLOCKS:
            self._play.put((name, words[0].lower()), line)
        else:
            self._play.put(object(), line)

    def _set(self, name: str, line: str) -> None:
        """Notes an option, or another command with an empty reply, which may have set something."""
        if name == "bot":
            self._settings.clear(keep=["auth"])
            self._terms.clear()
            self._play.clear()
            self._moves.clear()
            self._obstacle = ""
        key = line
        if name in ("set-option", "kata-set-param"):
            key = "".join(_OPTION_NAME.findall(line[len(name) + 1 :])[:1]).lower()
        elif name in ("auth", "bot", "level", "kata-set-params"):
            key = " ".join([name, *re.findall(r'"(\w+)" *:', line)])
        self._settings.put(key, line, is_vital=name in ("auth", "bot"))

    def replay(self) -> list[Step]:
        if self._obstacle:
            raise BridgeError(f"cannot restore a session that has used {self._obstacle}")
        return [*self._settings.replay(), *self._terms.replay(), *self._play.replay()]
