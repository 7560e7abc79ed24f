"""The numbers by which the search prunes, reduces and extends. A change needs an SPRT."""

MARGINS = {
    # How much a late move is reduced, in 1024ths of a ply: to begin with, and by its lateness
    "late-quiet": 1052,
    "late-quiet-slope": 526,
    "late-noisy": 100,
    "late-noisy-slope": 411,
    # More: off the best line, at a likely cut, if worsening, after cutoffs, behind a capture
    "reduce-non-pv": 839,
    "reduce-cut": 1108,
    "reduce-worsening": 653,
    "reduce-cutoffs": 700,
    "reduce-behind-capture": 800,
    # Less: on a former best line, for a check, for the killer, by history
    "spare-pv": 1050,
    "spare-check": 1441,
    "spare-killer": 900,
    "spare-merit": 154,
    # The rest are hundredths of a pawn, and a slope is for each ply. To amend a reduction:
    "hindsight": 110,
    "deeper": 40,
    "shallower": 8,
    # To prune a node
    "reverse-futility-slope": 64,
    "razor": 100,
    "razor-slope": 115,
    "null": 125,
    "null-slope": 15,
    "null-step": 224,
    "prob-cut": 184,
    "prob-cut-improving": 50,
    # To prune a move
    "spent": 60,
    "spent-slope": 111,
    "quiet-futility": 21,
    "quiet-futility-slope": 56,
    "quiet-exchange": 28,
    "quiet-merit-slope": 3500,
    "noisy-futility": 150,
    "noisy-futility-slope": 184,
    "noisy-exchange-slope": 84,
    "quiescent-futility": 71,
    "quiescent-exchange": 44,
    # To extend a singular move further, and the root's first window
    "double-extension": 8,
    "triple-extension": 90,
    "aspiration": 15,
}
