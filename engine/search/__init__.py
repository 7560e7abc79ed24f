"""The searches that serve more than one game, and the thread pool that all searches run on."""
