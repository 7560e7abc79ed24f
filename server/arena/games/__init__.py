"""The arena's games: those in progress, those in its file, and their listings and downloads."""
