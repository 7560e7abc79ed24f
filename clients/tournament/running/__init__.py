"""Playing an event, from the manager down to one move of one game."""
