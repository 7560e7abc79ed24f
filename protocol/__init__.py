"""Bytes to typed messages and back, for each dialect and both ends. No I/O, no games."""

VERSION = "0.1.0"
