"""Records of games, and the readers and writers of PGN, SGF, JSON lines and EPD."""
