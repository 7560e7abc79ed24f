"""Referees the built-in variants with our own kernels, from the tables in `games.toml`."""
