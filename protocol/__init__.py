"""Converts between bytes and typed messages, for every dialect. It does no I/O."""

VERSION = "0.17.0"
"""Lizzie reads GTP's `version` as Leela Zero's, and warns if the second number is below 15.
LizzieYzy disables some features if it is below 17."""
