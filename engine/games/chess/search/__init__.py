"""A principal variation search, whose threads share one transposition table (lazy SMP)."""
