"""What both trainers use: their workers, and their ways of reading and writing files."""
