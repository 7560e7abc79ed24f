"""Judges life and death at the end of a game. The entry point is `verdict.judge`."""
