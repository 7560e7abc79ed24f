# cython: annotation_typing=False
"""Turns a network's logits into the priors of a node's children."""

from typing import Any

import cython

if not cython.compiled:
    from turnwire.engine.search.nodes import Node
    from turnwire.engine.support.intrinsics.libc import expf, memset

_FAMILY_SHARE: float = cython.declare(cython.float, 0.2)
"""A move keeps this share of its prior, and gives the rest to the likeliest of its family."""
_LEAST_LOGIT: float = cython.declare(cython.float, -30)


def softmax(choices: Any, count: int, area: int) -> None:
    """Sets the priors. Each family's best move gets most of its weight, to keep visits together."""
    bests = cython.declare("float[1025]")
    totals = cython.declare("float[1025]")
    memset(bests, 0, (area + 1) * cython.sizeof(cython.float))
    memset(totals, 0, (area + 1) * cython.sizeof(cython.float))
    top = choices[0].logit
    for index in range(count):
        top = max(top, choices[index].logit)
    total: float = cython.declare(cython.float, 0)
    for index in range(count):
        choice = choices + index
        choice.prior = expf(max(choice.logit - top, _LEAST_LOGIT))
        bests[choice.family] = max(bests[choice.family], choice.prior)
        totals[choice.family] += choice.prior
        total += choice.prior
    for index in range(count):
        choice = choices + index
        if choice.family:  # multiplies, because a branch would be mispredicted in each family
            is_best: int = cython.declare(cython.int, choice.prior == bests[choice.family])
            choice.prior *= _FAMILY_SHARE
            choice.prior += (1 - _FAMILY_SHARE) * is_best * totals[choice.family]
            totals[choice.family] *= 1 - is_best
        choice.prior /= total


def likeliest(choices: Any, count: int, nodes: Any, most: int) -> int:
    """Makes nodes for at most `most` of the likeliest choices, and returns their count."""
    least: float = cython.declare(cython.float, 0)
    left = count
    while left > most:
        higher: float = cython.declare(cython.float, 2 * least if least else 0.0005)
        above: int = cython.declare(cython.int, 0)
        for index in range(count):
            above += choices[index].prior >= higher
        if not above:
            break
        least, left = higher, above
    made: int = cython.declare(cython.int, 0)
    for index in range(count):
        if choices[index].prior >= least and made < most:
            init_node(nodes + made, choices + index)
            made += 1
    return made


def init_node(node: Any, choice: Any) -> None:
    memset(node, 0, cython.sizeof(Node))
    node.move, node.prior = choice.move, choice.prior
