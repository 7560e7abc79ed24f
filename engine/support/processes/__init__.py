"""Starting other processes: our own modules (`child`), and programs that keep rules (`sidecar`)."""
