"""The numbers by which the search prunes, reduces and extends. A change needs an SPRT."""

MARGINS = {
    # The late move reduction, in 1024ths of a ply: a base, and a slope by depth and move number.
    "late-quiet": 1052,
    "late-quiet-slope": 526,
    "late-noisy": 100,
    "late-noisy-slope": 411,
    # Reduce more: off the PV, at a cut node, if worsening, after cutoffs, if a capture was best.
    "reduce-non-pv": 839,
    "reduce-cut": 1108,
    "reduce-worsening": 653,
    "reduce-cutoffs": 700,
    "reduce-behind-capture": 800,
    # Reduce less: on a former PV, for a check, for the killer move, and by history.
    "spare-pv": 1050,
    "spare-check": 1441,
    "spare-killer": 900,
    "spare-merit": 154,
    # The rest are in centipawns, and a slope is per ply. These three correct a reduction.
    "hindsight": 110,
    "deeper": 40,
    "shallower": 8,
    # These prune a node.
    "reverse-futility-slope": 64,
    "razor": 100,
    "razor-slope": 115,
    "null": 125,
    "null-slope": 15,
    "null-step": 224,
    "prob-cut": 184,
    "prob-cut-improving": 50,
    # These prune a move.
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
    # These extend a singular move further, and set the first aspiration window.
    "double-extension": 8,
    "triple-extension": 90,
    "aspiration": 15,
}
