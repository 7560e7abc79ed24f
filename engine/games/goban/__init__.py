"""What Go and Belife share: a square board on which chains without liberties are captured."""
