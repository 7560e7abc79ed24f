"""An event's settings, from flags or a TOML file, and how they become a plan."""
