"""Running unattended: named bots behind tokens and limits, on every transport."""
