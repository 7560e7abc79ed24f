"""The arena's SQLite file: its tables, the threads that use it, and the ratings in it."""
