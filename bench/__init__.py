"""Benchmarks: each compares us with a peer in the same run."""
