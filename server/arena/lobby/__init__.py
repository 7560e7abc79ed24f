"""Seeks and challenges: games that have been asked for and have not begun."""
