"""SGF's trees, nodes and escapes."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from turnwire.engine.records.reading import Source
from turnwire.engine.records.writing import one_line, printable
from turnwire.protocol.errors import shown

_TREE = re.compile(r"\(\s*+;")
_TOKEN = re.compile(r"\s*+(?:([();])|([A-Za-z]++)|\[((?:[^\\\]]++|\\.)*+)\]|(.|\Z))", re.DOTALL)
_NAME, _VALUE = 2, 3
_ESCAPE = re.compile(r"\\(?:\n|(.))")
_CHARSET = re.compile(rb"(?<![A-Za-z])CA\s*+\[\s*+([\w-]{1,40})\s*+\]", re.IGNORECASE)
# Programs name the older set, and write the larger one that grew from it.
_SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "euc-kr": "cp949", "big5": "cp950"}
_SUPERSETS |= {"shift_jis": "cp932", "shift-jis": "cp932", "sjis": "cp932", "iso-8859-1": "cp1252"}


class Node(NamedTuple):
    offset: int
    properties: dict[str, list[str]]

    def text(self, name: str) -> str:
        """A property's first value; empty if it is absent."""
        return self.properties.get(name, ("",))[0]

    def word(self, name: str) -> str:
        return one_line(self.text(name)).strip()


def charset(data: bytes) -> str | None:
    """The encoding that a file's first `CA` names."""
    found = _CHARSET.search(data, 0, 2**16)
    name = found[1].decode().lower() if found else ""
    return None if not name or name.startswith(("utf", "ucs")) else _SUPERSETS.get(name, name)


def write_property(name: str, *values: str) -> str:
    escaped = (printable(value).replace("\\", "\\\\").replace("]", "\\]") for value in values)
    return name + "".join(f"[{value}]" for value in escaped)


class Collection:
    """The games of a text, each as the nodes of its main line. Text between games is skipped."""

    def __init__(self, source: Source, offset: int) -> None:
        self._source, self._offset = source, offset

    def __iter__(self) -> Iterator[Iterator[Node]]:
        while tree := _TREE.search(self._source.text, self._offset):
            nodes = self._main_line(tree.start())
            yield nodes
            for _ in nodes:
                pass

    def _main_line(self, start: int) -> Iterator[Node]:
        """The main line takes each first variation, so it ends at the first `)`."""
        depth, on_main_line = 0, True
        node: Node | None = None
        name, name_offset, has_value = "", 0, True
        for token in _TOKEN.finditer(self._source.text, start):
            kind = token.lastindex or 0
            word, offset = token[kind], token.start(kind)
            if kind == _VALUE and name:
                has_value = True
                if node:
                    value = _ESCAPE.sub(r"\1", word) if "\\" in word else word
                    node.properties.setdefault(name, []).append(value)
            elif kind > _NAME:
                raise self._source.error(offset if word else start, _surprise(kind, word))
            elif not has_value:
                raise self._source.error(name_offset, f"{shown(name)} has no [value]")
            elif kind == _NAME:
                if on_main_line and not node:
                    raise self._source.error(offset, f"a ; is missing before {shown(word)}")
                name, name_offset, has_value = _identifier(word), offset, False
            else:
                if node:
                    yield node
                depth += (word == "(") - (word == ")")
                on_main_line = on_main_line and word != ")"
                node, name = Node(offset, {}) if word == ";" and on_main_line else None, ""
                if not depth:
                    self._offset = token.end()
                    return


def _identifier(word: str) -> str:
    """FF[3] spells names out, as `AddBlack`. Only the capitals count, if there are any."""
    if word.isupper() or len(word) <= 2 or word.islower():
        return word.upper()
    return "".join(filter(str.isupper, word))


def _surprise(kind: int, word: str) -> str:
    if kind == _VALUE:
        return f"[{shown(word)}] belongs to no property"
    if word == "[":
        return "a [ is never closed"
    return f"unexpected {shown(word)}" if word else "the game's ( is never closed"
