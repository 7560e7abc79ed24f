"""The rulesets `spiel:NAME`: OpenSpiel's deterministic two-player games of perfect information."""
