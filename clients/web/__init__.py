"""The browser board and the tournament page: static assets, and the routes that serve them."""

from turnwire.clients.web.pages import add_arena, add_board

__all__ = ["add_arena", "add_board"]
