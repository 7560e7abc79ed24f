"""Lists, checks and generates Five Elements levels."""

import re
from collections.abc import Callable, Mapping

from turnwire.engine.games.five_elements.game import FiveElements
from turnwire.engine.games.five_elements.levels import generator, quality, reader
from turnwire.engine.games.five_elements.rules.position import MAX_SIDE, read_position
from turnwire.engine.rules.families import Level
from turnwire.engine.rules.level_tools import Assessment, LevelTools
from turnwire.engine.support.signal import Signal
from turnwire.protocol.errors import Code, TurnwireError, shown
from turnwire.protocol.options import Option
from turnwire.protocol.view import View


class ElementsLevelTools(LevelTools):
    position_form = "ROWS HAND GOAL DRAIN"
    changing_notes = ("Hand",)
    recipe = (
        Option("size", "text", "6", "N, or WIDTHxHEIGHT."),
        Option("goal", "text", None, "clear, clear:, only, yin-yang, harmony or make, with "
               "elements left to chance; or a whole goal, such as make:F2.  [default: any]"),
        Option("kind", "choice", None, "[default: either]", choices=("keeper", "hand")),
        Option("difficulty", "choice", "medium", choices=tuple(generator.DIFFICULTIES)),
        Option("idea", "choice", None, "What the shortest solution must use.",
               choices=quality.IDEAS),
    )  # fmt: skip
    file_header = f"format: {reader.FORMAT}"

    def describe(self, level: Level) -> dict[str, str]:
        position = read_position(level.position)
        return {
            "Kind": "keeper" if position.keeper else "hand",
            "Size": f"{position.width}x{position.height}",
            "Goal": str(position.goal),
        }

    def draw(self, level: Level) -> View:
        view = FiveElements(position=level.position).view()
        notes = {key: text for key, text in view["notes"].items() if key not in ("Level", "Lesson")}
        view["notes"] = notes | ({} if level.par is None else {"Par": str(level.par)})
        return view

    def check(self, level: Level, signal: Signal) -> Assessment:
        return quality.check(level, signal)

    def generator(self, recipe: Mapping[str, str], seed: int) -> Callable[[Signal], Level]:
        width, height = _read_size(recipe["size"])
        keeper = recipe["kind"] == "keeper" if "kind" in recipe else None
        terms = recipe.get("goal"), keeper, recipe["difficulty"], recipe.get("idea")
        return generator.Generator(generator.Recipe(width, height, *terms), seed).next

    def write(self, level: Level) -> str:
        return reader.write_level(level)


def _read_size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"([0-9]{1,2})(?:[x×]([0-9]{1,2}))?", text.lower())
    width, height = (int(match[1]), int(match[2] or match[1])) if match else (0, 0)
    if min(width, height) < generator.MIN_SIDE or max(width, height) > MAX_SIDE:
        sides = f"each from {generator.MIN_SIDE} to {MAX_SIDE}"
        message = f"the size {shown(text)} is not N or WIDTHxHEIGHT, {sides}"
        raise TurnwireError(Code.BAD_OPTION, message)
    return width, height
