"""Plumbing that knows no game: the operating system, threads, processes, files and networks."""
