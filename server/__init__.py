"""The server: sessions, a front end for each dialect, transports, hosting and the arena."""
