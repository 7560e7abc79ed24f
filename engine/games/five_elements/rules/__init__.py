"""Positions, moves, and the reactions that a move sets off."""
