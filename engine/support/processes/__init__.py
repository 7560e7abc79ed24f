"""Child processes that Turnwire starts to do its own work."""
