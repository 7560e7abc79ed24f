"""Turnwire's own dialect, as text and as msgpack."""
