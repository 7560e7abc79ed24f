"""The rulesets `fairy:NAME`: the variants of Fabian Fichter's Fairy-Stockfish.

Our `kernels` referee its built-in variants, and its library pyffish referees a user's own. That
library trusts its input and is under the GPL, so only `worker`, a separate program, imports it.
"""
