"""Identifies what played each game: the builds of the players and the rules, and the machine."""
