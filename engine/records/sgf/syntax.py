"""Parses SGF into trees of nodes, and writes properties with their escapes."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from turnwire.engine.records.reading import TextSource
from turnwire.engine.records.variations import MAX_NODES, too_many_nodes
from turnwire.engine.records.writing import one_line, printable
from turnwire.protocol.errors import shown

_TREE = re.compile(r"\(\s*+(?:;|[A-Z]{2}\[)")
_TOKEN = re.compile(r"\s*+(?:([();])|([A-Za-z]++)|\[((?:[^\\\]]++|\\.)*+)\]|(.|\Z))", re.DOTALL)
GAP_BETWEEN_GAMES = re.compile(r"(?s).(?=\(\s*+;[^;()]{0,2000}?\b(?:GM|FF|SZ|PB)\s*+\[)")
"""The character before a game, which differs from a variation by the properties of its root."""
_NAME, _VALUE = 2, 3
_ESCAPE = re.compile(r"\\(?:\n|(.))")


class Node(NamedTuple):
    offset: int
    properties: dict[str, list[str]]
    children: list["Node"]

    def word(self, name: str) -> str:
        """Returns a property's first value on one line and stripped, or "" if the node lacks it."""
        return one_line(self.properties.get(name, ("",))[0]).strip()


def main_line(node: Node) -> Iterator[Node]:
    """Yields the nodes from this node on, taking the first branch at every fork."""
    yield node
    while node.children:
        yield (node := node.children[0])


def write_property(name: str, *values: str) -> str:
    text = name
    for value in values:
        text += "[" + printable(value).replace("\\", "\\\\").replace("]", "\\]") + "]"
    return text


def trees(source: TextSource, offset: int) -> Iterator[Node]:
    """Yields the root of each game. Text between games is skipped."""
    while tree := _TREE.search(source.text, offset):
        root, offset = _parse_tree(source, tree.start())
        yield root


def branch_text(source: TextSource, first: Node) -> str:
    """Returns the text between the brackets of the variation that begins at a node."""
    start = source.text.rindex("(", 0, first.offset)
    return source.text[start + 1 : _parse_tree(source, start)[1] - 1].strip()


def _parse_tree(source: TextSource, start: int) -> tuple[Node, int]:
    """Returns the root of the tree that begins at `start`, and the offset of its end."""
    above = last = Node(start, {}, [])
    forks: list[Node] = []
    count, is_in_node = 0, False
    name, name_offset, has_value = "", 0, True
    for token in _TOKEN.finditer(source.text, start):
        kind = token.lastindex or 0
        word, offset = token[kind], token.start(kind)
        if kind == _VALUE and name:
            has_value = True
            value = _ESCAPE.sub(r"\1", word) if "\\" in word else word
            last.properties.setdefault(name, []).append(value)
            continue
        if kind > _NAME:
            raise source.error(offset if word else start, _syntax_error(kind, word))
        if not has_value:
            raise source.error(name_offset, f"{shown(name)} has no [value]")
        if word == ";" or (kind == _NAME and not is_in_node):  # some programs leave out a first ;
            last.children.append(last := Node(offset, {}, []))
            if (count := count + 1) > MAX_NODES:
                raise source.error(offset, too_many_nodes())
        name, is_in_node = "", word not in "()"
        if kind == _NAME:
            name, name_offset, has_value = _identifier(word), offset, False
        elif word == "(":
            forks.append(last)
        elif word == ")":
            last = forks.pop()
            if not forks:
                return above.children[0], token.end()
    raise AssertionError("the end of the text is a token")


def _identifier(word: str) -> str:
    """Returns a property's name. FF[3] may write `AddBlack`, of which only the capitals count."""
    if word.isupper() or len(word) <= 2 or word.islower():
        return word.upper()
    return "".join(filter(str.isupper, word))


def _syntax_error(kind: int, word: str) -> str:
    if kind == _VALUE:
        return f"[{shown(word)}] belongs to no property"
    if word == "[":
        return "a [ is never closed"
    return f"unexpected {shown(word)}" if word else "the game's ( is never closed"
