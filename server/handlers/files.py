"""Commands that load and save games."""
