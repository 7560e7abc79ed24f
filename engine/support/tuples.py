"""A quick way to make the named tuples that a match needs for every move."""

from collections.abc import Callable
from typing import Any, Protocol, TypeVar, cast

T = TypeVar("T")


class _NewTuple(Protocol):
    def __call__(self, kind: Callable[..., T], fields: tuple[Any, ...], /) -> T: ...


new_tuple = cast(_NewTuple, tuple.__new__)
"""Makes a named tuple in a quarter of its constructor's time. It must be given every field."""
