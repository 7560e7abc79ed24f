"""The judge of life and death. `verdict.judge` is the way in."""
