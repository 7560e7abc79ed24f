"""What each command of the table does."""

from turnwire.server.handlers import about, access, diagram, files, game, gogui, gtp, search
from turnwire.server.handlers.registry import HANDLERS

__all__ = ["HANDLERS", "about", "access", "diagram", "files", "game", "gogui", "gtp", "search"]
