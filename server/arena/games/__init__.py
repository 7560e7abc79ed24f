"""Games in progress, and finished games in the store."""
