"""The event's SQLite file, its migrations, and its games as records."""
