"""Playing an event, from the manager down to one move of one game."""

GAMES_PER_PROCESS = 8
"""A process that plays fewer games than this saves less time than it takes to start."""
