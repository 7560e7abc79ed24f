"""Spall's simultaneous perturbation stochastic approximation, on fishtest's schedules.

For each pair of games, one side plays with every value perturbed up or down at random, and the
other side with the opposite perturbations. Each win moves all the values towards the winner's.
"""

import re
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from turnwire.protocol.errors import Code, TurnwireError, shown
from turnwire.protocol.options import Option

FORM = "NAME=START,MIN,MAX[,C_END[,R_END]]"
_ALPHA, _GAMMA = 0.602, 0.101
"""The exponents with which the gain and the perturbation decay."""
_STABILITY = 0.1
"""Spall's constant A, as a share of the pairs. It keeps the first steps from dwarfing the rest."""
_DEFAULT_C_DIVISOR = 20
"""The default `c_end` is the parameter's range divided by this."""
_DEFAULT_R_END = 0.002
_LARGEST = 1e15


class Parameter(NamedTuple):
    """An option to tune. An event's plan stores these fields by position."""

    name: str
    start: float
    minimum: float
    maximum: float
    c_end: float
    """The size of the perturbation in the last pair."""
    r_end: float
    """A win in the last pair moves the value by this share of `c_end`."""

    def clip(self, value: float) -> float:
        return min(max(value, self.minimum), self.maximum)


def read_parameter(text: str) -> Parameter:
    name, _, rest = (part.strip() for part in text.partition("="))
    words = re.findall(r"[^\s,;()[\]]+", rest)
    if not name or not 3 <= len(words) <= 5:
        raise TurnwireError(Code.BAD_ARGUMENT, f"--param is written {FORM}, not {shown(text)}")
    parts = zip(("START", "MIN", "MAX", "C_END", "R_END"), words, strict=False)
    start, least, most, *given = (
        float(Option(f"{name}'s {part}", "float", None, "", -_LARGEST, _LARGEST).read(word))
        for part, word in parts
    )
    defaults = [(most - least) / _DEFAULT_C_DIVISOR, _DEFAULT_R_END]
    c_end, r_end = given + defaults[len(given) :]
    if not (least <= start <= most and least < most):
        cause = "MIN must be below its MAX, and its START from one to the other"
    elif min(c_end, r_end) <= 0:
        cause = "C_END and R_END must be above 0"
    else:
        return Parameter(name, start, least, most, c_end, r_end)
    raise TurnwireError(Code.BAD_ARGUMENT, f"{shown(name)}'s {cause}")


class Spsa:
    """The current values. They follow from the results in order, so only the games are stored."""

    def __init__(self, parameters: Sequence[Parameter], pairs: int, seed: int) -> None:
        """Sets up schedules that reach `c_end` and `r_end` after `pairs`, and go on beyond."""
        self.parameters = parameters
        self.values = [parameter.start for parameter in parameters]
        self._pairs = pairs
        self._seed = seed

    def perturb(self, pair: int, sign: int) -> list[float]:
        """Returns the values for one side of a pair. Pairs count from 0, and `sign` is 1 or -1."""
        growth = (self._pairs / (pair + 1)) ** _GAMMA
        return [
            parameter.clip(value + sign * flip * parameter.c_end * growth)
            for parameter, value, flip in self._directions(pair)
        ]

    def learn(self, pair: int, sign: int) -> None:
        """Updates the values after the side with this `sign` has won a game of the pair."""
        stability = _STABILITY * self._pairs
        gain = ((stability + self._pairs) / (stability + pair + 1)) ** _ALPHA
        step = sign * gain / (self._pairs / (pair + 1)) ** _GAMMA
        self.values = [
            parameter.clip(value + step * flip * parameter.r_end * parameter.c_end)
            for parameter, value, flip in self._directions(pair)
        ]

    def _directions(self, pair: int) -> list[tuple[Parameter, float, int]]:
        """Returns each parameter with its value, and its direction in this pair: 1 or -1."""
        flips = Random(f"{self._seed} flips {pair}").choices((1, -1), k=len(self.values))
        return list(zip(self.parameters, self.values, flips, strict=True))
