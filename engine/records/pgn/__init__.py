"""PGN: standard for games like chess, and with a `Ruleset` tag for the others."""

from turnwire.engine.records.pgn.reader import read
from turnwire.engine.records.pgn.writer import write

__all__ = ["read", "write"]
