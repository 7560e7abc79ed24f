"""The pack of levels, the level file format, and the generation and checking of new levels."""
