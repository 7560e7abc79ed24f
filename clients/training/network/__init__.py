"""The network in JAX: its layers, its fitting and its export. It needs the extra `train`."""
