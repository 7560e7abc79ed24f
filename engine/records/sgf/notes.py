"""What a node says beside its move: clock, evaluation, judgements, marks and comment."""

from collections.abc import Iterator
from contextlib import suppress

from turnwire.engine.records.marks import AnnotationMark, read_marks, sort_marks, write_mark
from turnwire.engine.records.reading import read_evaluation, read_nags, read_number
from turnwire.engine.records.record import RecordedPly
from turnwire.engine.records.sgf import terms
from turnwire.engine.records.sgf.syntax import Node, write_property
from turnwire.engine.records.writing import decimal, evaluation_fields
from turnwire.engine.rules.families import GoLike
from turnwire.engine.rules.game import Game
from turnwire.protocol.errors import TurnwireError
from turnwire.protocol.words import write_fields

_OF_THE_MOVE = {1: "TE1", 2: "BM1", 3: "TE2", 4: "BM2", 5: "IT", 6: "DO"}
_OF_THE_POSITION = {10: "DM1", 13: "UC1", 16: "GW1", 17: "GB1", 18: "GW2", 19: "GB2"}
"""By NAG, a property and its value. A node may have one of each table."""
_NAGS = {word: nag for nag, word in (_OF_THE_MOVE | _OF_THE_POSITION).items()}
_SHAPES = {"CR": "circle", "SQ": "square", "TR": "triangle", "MA": "cross", "SL": "select"}
_PAIRS = {"LB": "label", "AR": "arrow", "LN": "line"}
_PROPERTIES = {shape: name for name, shape in (_SHAPES | _PAIRS).items()}


def write_notes(game: Game, ply: RecordedPly, colour: str) -> Iterator[str]:
    if ply.clock is not None:
        yield write_property(f"{colour}L", decimal(ply.clock))
    spent = {} if ply.seconds is None else {"seconds": ply.seconds}
    if figures := spent | evaluation_fields(ply.evaluation):
        yield write_property("XE", write_fields(figures))
    nags = list(ply.nags)
    for table in (_OF_THE_MOVE, _OF_THE_POSITION):
        if nag := next((nag for nag in nags if nag in table), None):
            nags.remove(nag)
            yield write_property(table[nag][:2], table[nag][2:])
    lists = {"XN": list(map(str, nags))} if nags else {}
    for mark in ply.marks:
        name, value = _spell(game, mark)
        lists.setdefault(name, []).append(value)
    yield from (write_property(name, *values) for name, values in lists.items())
    if ply.comment:
        yield write_property("C", ply.comment)


def _spell(game: Game, mark: AnnotationMark) -> tuple[str, str]:
    """The standard's property and value, where those read back as this mark."""
    if isinstance(game, GoLike):
        with suppress(ValueError, IndexError):
            size, name = terms.board_size(game), _PROPERTIES[mark.type]
            value = terms.write_point(mark.cell, size)
            if name in _PAIRS:
                value += f":{terms.write_point(mark.to, size) if mark.to else mark.text}"
            if list(_marks(game, name, [value])) == [mark]:
                return name, value
    return "XM", write_mark(mark)


def read_notes(game: Game, ply: RecordedPly, nodes: list[Node]) -> RecordedPly:
    """With what its own node says, and the nodes with no move that follow it."""
    said: dict[str, list[str]] = {}
    for node in nodes:
        for name, values in node.properties.items():
            if name not in ("B", "W"):
                said.setdefault(name, []).extend(values)
    if not said:
        return ply
    node = Node(0, said, [])
    colour = next(key for key, player in terms.colours(game).items() if player == ply.player)
    figures = dict(word.partition("=")[::2] for word in node.word("XE").lower().split())
    nags = (_NAGS.get(name) or _NAGS.get(name + (node.word(name) or "1")) for name in said)
    marks = read_marks(" ".join(said.get("XM", ())))
    if isinstance(game, GoLike):
        marks += (mark for name, values in said.items() for mark in _marks(game, name, values))
    comments = [ply.comment, *said.get("N", ()), *said.get("C", ())]
    return ply._replace(
        clock=read_number(node.word(f"{colour}L")),
        seconds=read_number(figures.get("seconds")),
        evaluation=read_evaluation(figures),
        comment="\n".join(filter(None, comments)),
        nags=read_nags([*nags, *said.get("XN", ())]),
        marks=sort_marks([*ply.marks, *marks]),
    )


def _marks(game: GoLike, name: str, values: list[str]) -> Iterator[AnnotationMark]:
    if name in _SHAPES:
        yield from (
            AnnotationMark(_SHAPES[name], cell) for cell in terms.sound_points(values, game)
        )
    for value in values if name in _PAIRS else ():
        point, _, rest = value.partition(":")
        with suppress(TurnwireError):
            cell = terms.read_point(point, terms.board_size(game))
            if name == "LB":
                yield AnnotationMark("label", cell, text=rest)
            else:
                yield AnnotationMark(
                    _PAIRS[name], cell, terms.read_point(rest, terms.board_size(game))
                )
