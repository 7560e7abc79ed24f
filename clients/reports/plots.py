"""Plots as inline SVG, coloured by the page's style sheet."""

import math
from collections.abc import Iterable, Sequence
from html import escape

_WIDTH, _HEIGHT = 400, 230
"""Little more than a phone's width, at which the labels must still be read."""
_LEFT, _RIGHT, _TOP, _BOTTOM = 48, 36, 14, 44
_ROW, _LONGEST_NAME = 36, 50


class _Scale:
    """Maps values onto pixels, with a little room at both ends."""

    def __init__(
        self, values: Iterable[float], near: float, far: float, room: float = 0.06
    ) -> None:
        values = list(values)
        spare = (max(values) - min(values)) * room if max(values) > min(values) else 1.0
        self._low, self._high = min(values) - spare, max(values) + spare
        self._near, self._far = near, far

    def __call__(self, value: float) -> float:
        share = (value - self._low) / (self._high - self._low)
        return round(self._near + share * (self._far - self._near), 1)

    def ticks(self, least_step: float = 0.0) -> list[float]:
        rough = max((self._high - self._low) / 6, least_step)
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
        first, last = math.ceil(self._low / step), math.floor(self._high / step)
        return [step * count for count in range(first, last + 1)]


def rating_plot(ratings: Sequence[tuple[str, float, float]]) -> str:
    """A dot and an error bar for each name, Elo and error."""
    floor = _TOP + _ROW * len(ratings)
    ends = (elo + sign * error for _, elo, error in ratings for sign in (-1, 1))
    x = _Scale(ends, _TOP, _WIDTH - _TOP)
    parts = _x_axis(x, floor, "Elo")
    for place, (name, elo, error) in enumerate(ratings):
        y = _TOP + _ROW * (place + 0.7)
        label = name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…"
        parts += [
            _text(_TOP, y - 10, label, "start"),
            _line(x(elo - error), y, x(elo + error), y, "data"),
            f'<circle cx="{x(elo)}" cy="{y}" r="4.5"/>',
        ]
    return _svg(parts, floor + _BOTTOM, "Ratings with their error bars")


def course_plot(
    title: str,
    points: Sequence[tuple[int, float, float]],
    marks: dict[str, float],
    *,
    from_zero: bool = True,
) -> str:
    """A value and its error by games played, with labelled levels."""
    floor = _HEIGHT - _BOTTOM
    x = _Scale([0, points[-1][0]], _LEFT, _WIDTH - _RIGHT, room=0)
    upper = [(games, value + error) for games, value, error in points]
    lower = [(games, value - error) for games, value, error in reversed(points)]
    levels = [*marks.values(), 0] if from_zero else marks.values()
    y = _Scale([*levels, *(value for _, value in upper + lower)], floor, _TOP)
    parts = _x_axis(x, floor, "Games")
    for tick in y.ticks():
        parts.append(_line(_LEFT, y(tick), _WIDTH - _RIGHT, y(tick), "grid" if tick else "zero"))
        parts.append(_text(_LEFT - 8, y(tick) + 4, f"{tick:g}", "end"))
    for label, level in marks.items():
        parts.append(_line(_LEFT, y(level), _WIDTH - _RIGHT, y(level), "mark"))
        parts.append(_text(_WIDTH - _RIGHT + 6, y(level) + 4, label, "start"))
    band = " ".join(f"{x(games)},{y(value)}" for games, value in upper + lower)
    course = " ".join(f"{x(games)},{y(value)}" for games, value, _ in points)
    parts += [f'<polygon points="{band}"/>', f'<polyline class="data" points="{course}"/>']
    return _svg(parts, _HEIGHT, title)


def _x_axis(x: _Scale, floor: float, title: str) -> list[str]:
    parts = [_text(_WIDTH / 2, floor + 38, title, "middle")]
    for tick in x.ticks(least_step=1):
        parts.append(_line(x(tick), _TOP, x(tick), floor, "grid" if tick else "zero"))
        parts.append(_text(x(tick), floor + 18, f"{tick:.0f}", "middle"))
    return parts


def _line(x1: float, y1: float, x2: float, y2: float, kind: str) -> str:
    return f'<line class="{kind}" x1="{x1}" y1="{y1}" x2="{x2}" y2="{y2}"/>'


def _text(x: float, y: float, text: str, anchor: str) -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(text)}</text>'


def _svg(parts: list[str], height: float, title: str) -> str:
    frame = f'viewBox="0 0 {_WIDTH} {height}" role="img" aria-label="{escape(title)}"'
    return f"<svg {frame}>{''.join(parts)}</svg>"
