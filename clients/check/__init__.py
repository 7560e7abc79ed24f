"""The conformance check: where an engine breaks its dialect, seen on the wire."""
