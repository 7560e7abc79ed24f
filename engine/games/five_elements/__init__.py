"""Five Elements, caveman's puzzle: its rules, an optimal solver and the levels."""
