"""Belife: a game of territory in which five kinds of piece join into enterprises."""
