"""`turnwire train`, which trains a network for any two-player game. Begin with `trainer.py`.

`armies/` is a separate trainer, for the network of Asymmetric Chess.
"""
