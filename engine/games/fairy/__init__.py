"""The rulesets `fairy:NAME`: the variants of Fabian Fichter's Fairy-Stockfish, through pyffish.

That library trusts its input and is under the GPL, so only `worker`, a separate program, imports
it.
"""
