"""Sessions, the front end of each dialect, transports and hosting."""
