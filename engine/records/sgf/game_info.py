"""Converts between a record's tags and SGF's game-info properties."""

import re
from collections.abc import Iterator, Mapping

from turnwire.engine.records.sgf.syntax import Node, main_line, write_property
from turnwire.engine.records.writing import one_line

TAGS = {
    "EV": "Event",
    "PC": "Site",
    "DT": "Date",
    "RO": "Round",
    "GN": "Name",
    "ON": "Opening",
    "BR": "BlackRank",
    "WR": "WhiteRank",
    "BT": "BlackTeam",
    "WT": "WhiteTeam",
    "TM": "MainTime",
    "OT": "Overtime",
    "AN": "Annotator",
    "SO": "Source",
    "CP": "Copyright",
    "GC": "Summary",
}
RULES, RESULT = "Rules", "ResultText"
"""The tags that keep a file's own `RU` and `RE`, if these say more than we would write."""
_PROPERTIES = {tag: name for name, tag in TAGS.items()}
_GAME_INFO = {*TAGS, "GM", "SZ", "AP", "KM", "HA", "RU", "PB", "PW", "RE", "XO", "XT"}
_ISO_DATE = re.compile(r"\d{4}(-\d\d){0,2}")
_PGN_DATE = re.compile(r"\d{4}(\.\d\d){0,2}")
_SECONDS = r"(\d++(?:\.\d++)?)"
_TIME_CONTROL = re.compile(rf"{_SECONDS}(?:\+{_SECONDS})?")
_FISCHER = re.compile(rf"{_SECONDS} fischer", re.IGNORECASE)


def gather_game_info(root: Node) -> Node:
    """Returns a copy of the root node with the game-info properties of the whole main line.

    SGF lets them stand in any node, and some programs use the second or the last. If a property is
    given twice, the first that is not blank counts.
    """
    info = Node(root.offset, dict(root.properties), [])
    for node in main_line(root):
        for name in _GAME_INFO.intersection(node.properties):
            if not info.word(name):
                info.properties[name] = node.properties[name]
    return info


def write_tags(given: Mapping[str, str]) -> Iterator[str]:
    """Yields the properties for a record's tags. Tags that SGF lacks go into our own `XT`."""
    tags = {tag: one_line(text) for tag, text in given.items()}
    if date := _PGN_DATE.fullmatch(tags.get("Date", "").replace(".??", "")):
        tags["Date"] = date[0].replace(".", "-")
    control = _TIME_CONTROL.fullmatch(tags.get("TimeControl", ""))
    if control and "MainTime" not in tags and not (control[2] and "Overtime" in tags):
        tags["MainTime"] = control[1]
        tags |= {"Overtime": f"{control[2]} fischer"} if control[2] else {}
        del tags["TimeControl"]
    for tag, text in tags.items():
        if text and tag in _PROPERTIES:
            yield write_property(_PROPERTIES[tag], text)
    others = [one_line(f"{tag}:{text}") for tag, text in tags.items() if tag not in _PROPERTIES]
    if others:
        yield write_property("XT", *others)


def read_tags(node: Node) -> dict[str, str]:
    tags = {tag: text for name, tag in TAGS.items() if (text := node.word(name))}
    if _ISO_DATE.fullmatch(tags.get("Date", "")):
        tags["Date"] = ".".join([*tags["Date"].split("-"), "??", "??"][:3])
    tags |= dict(tag.partition(":")[::2] for tag in node.properties.get("XT", ()))
    if re.fullmatch(_SECONDS, tags.get("MainTime", "")) and "TimeControl" not in tags:
        tags["TimeControl"] = tags.pop("MainTime")
        if fischer := _FISCHER.fullmatch(tags.get("Overtime", "")):
            tags["TimeControl"] += f"+{fischer[1]}"
            del tags["Overtime"]
    return tags
