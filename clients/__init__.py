"""Programs that drive engines."""
