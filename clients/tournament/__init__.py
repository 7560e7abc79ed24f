"""Matches and tournaments: how they are planned, paired, played, scored and stored."""
