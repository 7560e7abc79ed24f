"""What a user says about an event, in flags or in TOML, and how that becomes a plan."""
