"""Asymmetric Chess, Chess960, and chess, which is Asymmetric Chess with two human armies.

The rules are in `attacks`, `position`, `moves` and `board`, and `game` wraps them as a `Game`. The
engine is in `search`, and its network is in `evaluation`. A slot is a piece type, such as N, which
each army fills with a unit of its own. An officer is any unit but a pawn or a king.
"""
