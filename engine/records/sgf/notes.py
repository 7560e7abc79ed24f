"""What a node holds beside its move: the clock, an evaluation, annotations, marks and a comment."""

from collections.abc import Iterator
from contextlib import suppress

from turnwire.engine.records.marks import AnnotationMark, read_marks, sort_marks, write_mark
from turnwire.engine.records.reading import read_evaluation, read_nags, read_number
from turnwire.engine.records.record import Evaluation, RecordedPly, for_opponent
from turnwire.engine.records.sgf import values
from turnwire.engine.records.sgf.syntax import Node, write_property
from turnwire.engine.records.writing import decimal, evaluation_fields
from turnwire.engine.rules.families import GoLike, Territorial
from turnwire.engine.rules.game import Game
from turnwire.protocol.errors import TurnwireError
from turnwire.protocol.words import write_fields

_MOVE_NAGS = {1: "TE1", 2: "BM1", 3: "TE2", 4: "BM2", 5: "IT", 6: "DO"}
_POSITION_NAGS = {10: "DM1", 13: "UC1", 16: "GW1", 17: "GB1", 18: "GW2", 19: "GB2"}
"""The property and value for each NAG. A node may have one from each of these two tables."""
_NAGS = {word: nag for nag, word in (_MOVE_NAGS | _POSITION_NAGS).items()}
_SHAPES = {"CR": "circle", "SQ": "square", "TR": "triangle", "MA": "cross", "SL": "select"}
_PAIRS = {"LB": "label", "AR": "arrow", "LN": "line"}
_PROPERTIES = {shape: name for name, shape in (_SHAPES | _PAIRS).items()}
_SABAKI = {"winrate": ("SBKV", 100), "score": ("SBKS", 0.01)}
"""Sabaki's property for a field of Black's evaluation, and the factor that gives its unit."""


def write_notes(game: Game, ply: RecordedPly, colour: str) -> Iterator[str]:
    if ply.clock is not None:
        yield write_property(f"{colour}L", decimal(ply.clock))
    spent = {} if ply.seconds is None else {"seconds": ply.seconds}
    if figures := spent | evaluation_fields(ply.evaluation):
        yield write_property("XE", write_fields(figures))
    if ply.evaluation and isinstance(game, Territorial):
        blacks = ply.evaluation if colour == "B" else for_opponent(ply.evaluation)
        for field, (name, factor) in _SABAKI.items():
            if (figure := getattr(blacks, field)) is not None:
                yield write_property(name, decimal(round(figure * factor, 2)))
    nags = list(ply.nags)
    for table in (_MOVE_NAGS, _POSITION_NAGS) if nags else ():
        if nag := next((nag for nag in nags if nag in table), None):
            nags.remove(nag)
            yield write_property(table[nag][:2], table[nag][2:])
    lists = {"XN": list(map(str, nags))} if nags else {}
    for mark in ply.marks:
        name, value = _write_mark(game, mark)
        lists.setdefault(name, []).append(value)
    for name, texts in lists.items():
        yield write_property(name, *texts)
    if ply.comment:
        yield write_property("C", ply.comment)


def _write_mark(game: Game, mark: AnnotationMark) -> tuple[str, str]:
    """Returns a mark's property and value: standard ones if they read back alike, or our `XM`."""
    if isinstance(game, GoLike):
        with suppress(ValueError, IndexError):
            size, name = values.board_size(game), _PROPERTIES[mark.type]
            value = values.write_point(mark.cell, size)
            if name in _PAIRS:
                value += f":{values.write_point(mark.to, size) if mark.to else mark.text}"
            if list(_read_marks(game, name, [value])) == [mark]:
                return name, value
    return "XM", write_mark(mark)


def properties_read(game: Game, ply: RecordedPly) -> set[str]:
    """Returns the names of the properties that `write_notes` gives back after `read_notes`."""
    names = {f"{_colour_of(game, ply)}L", "C", "XE", "XN", "XM", *(word[:2] for word in _NAGS)}
    names |= {name for name, _ in _SABAKI.values()}
    return names | set(_PROPERTIES.values()) if isinstance(game, GoLike) else names


def read_notes(game: Game, ply: RecordedPly, nodes: list[Node]) -> RecordedPly:
    """Returns a ply with the notes of its own node and of the nodes without a move that follow."""
    properties: dict[str, list[str]] = {}
    for node in nodes:
        for name, texts in node.properties.items():
            if name not in ("B", "W"):
                properties.setdefault(name, []).extend(texts)
    if not properties:
        return ply
    node = Node(0, properties, [])
    colour = _colour_of(game, ply)
    figures = dict(word.partition("=")[::2] for word in node.word("XE").lower().split())
    nags = (_NAGS.get(name) or _NAGS.get(name + (node.word(name) or "1")) for name in properties)
    marks = read_marks(" ".join(properties.get("XM", ())))
    if isinstance(game, GoLike):
        for name, texts in properties.items():
            marks += _read_marks(game, name, texts)
    comments = [ply.comment, *properties.get("N", ()), *properties.get("C", ())]
    return ply._replace(
        clock=read_number(node.word(f"{colour}L")),
        seconds=read_number(figures.get("seconds")),
        evaluation=read_evaluation(figures) or _read_sabaki(node, colour),
        comment="\n".join(filter(None, comments)),
        nags=read_nags([*nags, *properties.get("XN", ())]),
        marks=sort_marks([*ply.marks, *marks]),
    )


def _colour_of(game: Game, ply: RecordedPly) -> str:
    return next(key for key, player in values.colours(game).items() if player == ply.player)


def _read_sabaki(node: Node, colour: str) -> Evaluation | None:
    """Returns the evaluation that Sabaki has saved in a node, from the side of a colour."""
    figures = {
        field: round(number / factor, 4)
        for field, (name, factor) in _SABAKI.items()
        if name in node.properties and (number := read_number(node.word(name))) is not None
    }
    blacks = read_evaluation(figures)
    return blacks if colour == "B" else for_opponent(blacks)


def _read_marks(game: GoLike, name: str, texts: list[str]) -> Iterator[AnnotationMark]:
    size = values.board_size(game)
    if name in _SHAPES:
        for cell in values.valid_points(texts, game):
            yield AnnotationMark(_SHAPES[name], cell)
    for value in texts if name in _PAIRS else ():
        point, _, rest = value.partition(":")
        with suppress(TurnwireError):
            cell = values.read_point(point, size)
            if name == "LB":
                yield AnnotationMark("label", cell, text=rest)
            else:
                yield AnnotationMark(_PAIRS[name], cell, values.read_point(rest, size))
