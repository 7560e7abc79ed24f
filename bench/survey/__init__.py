"""Times every command, page and interface, on a usual input and on one ten times as large."""
