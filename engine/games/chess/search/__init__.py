"""A principal variation search on a table that all its threads share."""
