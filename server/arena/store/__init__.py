"""The arena's SQLite file, and the ratings in it."""
