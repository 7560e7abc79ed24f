"""Asymmetric Chess, and chess as its pairing of two human armies.

The rules are `attacks`, `position`, `moves` and `board`, with `game` as their Python face.
The engine is in `search`, and what it knows of positions is in `evaluation`.
"""
