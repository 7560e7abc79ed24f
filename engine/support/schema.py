"""The types that declare the tables of a settings file. `toml.Table.read` fills them in."""

from typing import Annotated

from msgspec import Meta, Struct

Count = Annotated[int, Meta(ge=1, le=10**9)]
Port = Annotated[int, Meta(ge=0, le=65535)]


class TableModel(Struct, frozen=True, rename="kebab"):
    """A table's values. Each field that has a default is a key, written with `-` for `_`."""
