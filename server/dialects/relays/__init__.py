"""Front ends that pass a program's own output on to a client that speaks the same dialect."""
