"""The ways that bytes reach a connection."""
