"""The games that workers play, and the samples that they yield. None of it needs JAX."""
