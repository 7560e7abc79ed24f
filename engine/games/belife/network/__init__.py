"""What a network is shown of Belife, and the simulation in which it searches."""
