"""`turnwire tune`: a match of an engine against itself, whose results adjust its options."""
