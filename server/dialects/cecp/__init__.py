"""The front end of CECP 2, for XBoard and the GUIs that speak its protocol."""
