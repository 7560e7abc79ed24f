"""SGF, FF[4]: standard for games like Go, and with private properties for the others."""

from turnwire.engine.records.sgf.charset import declared_charset
from turnwire.engine.records.sgf.reader import read
from turnwire.engine.records.sgf.writer import write

__all__ = ["declared_charset", "read", "write"]
