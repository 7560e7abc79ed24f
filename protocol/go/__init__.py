"""Go's extensions to GTP, and the protocol of the Computer Go Server."""
