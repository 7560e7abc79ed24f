"""Hosts named bots unattended, behind tokens and limits, on every transport."""
