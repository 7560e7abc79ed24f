"""The parts that Go and Belife share: a square board where chains with no liberty are captured."""
