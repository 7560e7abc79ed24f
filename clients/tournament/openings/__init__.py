"""Where games begin: in a book, after random moves, or at a puzzle's level."""
