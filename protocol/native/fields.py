"""Converts typed values to the fields that native replies carry, and back."""

from collections.abc import Iterable, Mapping
from math import isfinite
from typing import Any

from turnwire.protocol.options import Option, Value
from turnwire.protocol.values import Clock, Info, Limit, Line, Outcome

Fields = dict[str, Any]

_LINE_FIGURES = "score", "mate", "winrate", "visits", "prior", "drawrate"


class Broadcast(Fields):
    """An event that goes to many clients, and so keeps its encodings. It must not be changed."""

    line = message = b""
    """The event in text and in msgpack, once a client has needed it."""


def _without_empty(record: Fields) -> Fields:
    return {key: value for key, value in record.items() if value is not None and value != []}


def info_record(info: Info, rank: int = 1) -> Fields:
    """Returns a search's totals, with its line of this rank."""
    line = info.lines[rank - 1] if info.lines else Line(())
    return _without_empty(
        {
            "nodes": info.nodes,
            "seconds": round(info.seconds, 6),
            "depth": info.depth,
            "seldepth": info.seldepth,
            "score": line.score,
            "mate": line.mate,
            "winrate": None if line.winrate is None else round(line.winrate, 4),
            "drawrate": None if line.drawrate is None else round(line.drawrate, 4),
            "visits": line.visits,
            "prior": None if line.prior is None else round(line.prior, 4),
            "pv": list(line.moves),
            "ownership": [round(share, 2) for share in info.ownership] if rank == 1 else None,
        }
    )


def line_records(info: Info, count: int) -> list[Fields]:
    """Returns a search's best lines, each with its rank and the totals."""
    ranks = range(1, min(count, len(info.lines)) + 1)
    return [{"rank": rank, **info_record(info, rank)} for rank in ranks]


def read_info(records: Iterable[Mapping[str, Any]]) -> Info:
    """Reads what `line_records` or `info_record` gave. A value of the wrong type is ignored."""
    info = Info()
    for record in records:
        numbers: Fields = {k: v for k, v in record.items() if _is_number(v)}
        get = numbers.get
        lines = info.lines
        if isinstance(pv := record.get("pv"), list) and pv:
            figures: Fields = {key: get(key) for key in _LINE_FIGURES}
            lines += (Line(tuple(map(str, pv)), **figures),)
        totals = get("nodes", 0), get("seconds", 0), get("depth"), get("seldepth")
        info = Info(*totals, lines, info.ownership or _read_ownership(record.get("ownership")))
    return info


def _is_number(value: object) -> bool:
    return isinstance(value, int) or (isinstance(value, float) and isfinite(value))


def _read_ownership(listed: object) -> tuple[float, ...]:
    shares = tuple(listed) if isinstance(listed, list) else ()
    return shares if all(isinstance(share, int | float) for share in shares) else ()


def outcome_fields(outcome: Outcome | None) -> Fields:
    """Returns the keys that an outcome has on the wire and in JSON: null while a game lasts."""
    return {"winner": outcome and outcome.winner, "reason": outcome and outcome.reason}


def outcome_record(outcome: Outcome | None) -> Fields:
    """Returns the reply to `result`."""
    return {"over": False} if outcome is None else {"over": True, **outcome_fields(outcome)}


def read_outcome(record: Mapping[str, Any]) -> Outcome | None:
    return Outcome(record["winner"], record["reason"]) if record["over"] else None


def option_record(option: Option, value: Value | None = None) -> Fields:
    return _without_empty(
        {
            "name": option.name,
            "type": option.kind,
            "value": value,
            "default": option.default,
            "min": option.minimum,
            "max": option.maximum,
            "choices": list(option.choices),
            "help": option.help or None,
        }
    )


def read_option(record: Mapping[str, Any]) -> Option:
    return Option(
        record["name"],
        record["type"],
        record.get("default"),
        record.get("help", ""),
        record.get("min"),
        record.get("max"),
        tuple(record.get("choices", ())),
    )


def bounds_record(limit: Limit) -> Fields:
    """Returns the arguments of `genmove`."""
    return _without_empty({"time": limit.time, "nodes": limit.nodes, "depth": limit.depth})


def clock_record(clock: Clock) -> Fields:
    return {
        "remaining": max(clock.remaining, 0),
        "increment": clock.increment,
        "moves-to-go": clock.moves,
        "period": clock.period,
        "period-moves": clock.period_moves,
        "periods": clock.periods,
    }
