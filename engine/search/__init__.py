"""Searches that serve more than one game, and the pool of threads that all run on."""
