"""Matches and tournaments: a plan, its referee, its store, and the reports made from that."""
