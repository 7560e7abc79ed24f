"""`turnwire check`: finds where an engine breaks its dialect, or a ruleset its contract."""
