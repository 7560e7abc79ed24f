"""A rating list, fitted to the games of any number of files."""
